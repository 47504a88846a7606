"""The three ways in which a check cannot give its verdict."""


class InputError(Exception):
    """The user's input is wrong, so the run cannot be made. The message names place and cause."""


class SubjectError(Exception):
    """The parser, backend or engine under test broke. That costs one `error` result."""


class UnsupportedError(Exception):
    """This check cannot be made here. The message says why, and the result is `skip`."""
