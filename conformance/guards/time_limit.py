"""Stopping code that is not ours when it does not return."""

import signal
import threading


class TimeLimitExceeded(BaseException):
    """Not an Exception, so that an `except Exception` in the stopped code cannot swallow it."""


def _interrupt(*_: object) -> None:
    raise TimeLimitExceeded


class TimeLimit:
    """A context that raises TimeLimitExceeded. 0 seconds is no limit.

    The outermost one installs the signal handler, which is slow, so nested ones are cheap.
    Signals reach only the main thread, and Windows has no timer: there the code runs on.
    """

    _depth = 0

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        on_main_thread = threading.current_thread() is threading.main_thread()
        self._works = on_main_thread and hasattr(signal, "SIGALRM")

    def __enter__(self) -> None:
        if self._works:
            if TimeLimit._depth == 0:
                self._handler = signal.signal(signal.SIGALRM, _interrupt)
            TimeLimit._depth += 1
            self._timer = signal.setitimer(signal.ITIMER_REAL, self._seconds, 1)

    def __exit__(self, *_: object) -> None:
        if self._works:
            signal.setitimer(signal.ITIMER_REAL, *self._timer)
            TimeLimit._depth -= 1
            if TimeLimit._depth == 0:
                signal.signal(signal.SIGALRM, self._handler)
