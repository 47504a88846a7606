"""The ways in which a check cannot give its verdict."""


class InputError(Exception):
    """The user's input is wrong, so the run cannot be made. The message names place and cause."""


class SchemaError(InputError):
    """A backend cannot compile a schema. The runner adds the case that it came from."""


class SubjectError(Exception):
    """The parser, backend or engine under test broke. That costs one `error` result."""


class UnsupportedError(Exception):
    """This check cannot be made here. The message says why, and the result is `skip`."""


class HangError(SubjectError):
    """It never answered. Asking again would cost as long, so its other checks are skipped."""


class BreakdownError(SubjectError):
    """A parser command hung, ended or left its protocol. Its other checks are skipped too."""


class OwnError(InputError):
    """thinkcheck itself failed. That is never a finding, and always ends in exit status 2."""


class DriverError(OwnError):
    """thinkcheck cannot drive this engine: a hook, a flag or a log line that it needs is gone."""
