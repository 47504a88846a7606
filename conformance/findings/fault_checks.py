"""Which checks look for each kind of fault."""

from __future__ import annotations

from ..core.faults import Fault
from .order import CHECK_ORDER

_OF_THE_GATE = (Fault.BYPASS, Fault.TOO_LATE, Fault.TOO_EARLY, Fault.UNFORCED)
_CHECKS = {
    **dict.fromkeys(_OF_THE_GATE, ("prompt", "no-delimiter", "boundary", "gate", "forced")),
    Fault.ANSWER_REFUSED: ("gate", "forced", "termination"),
    Fault.CALL_LOST: ("calls",),
    Fault.CALL_WRONG: ("calls",),
    Fault.NOT_SHOWN: ("rendering",),
    Fault.PROTOCOL: ("protocol",),
    Fault.HELD_BACK: ("buffering",),
    Fault.SHARED_STATE: ("isolation",),
    Fault.TERMINATION: ("termination",),
    Fault.COST: ("cost",),
    Fault.TEMPLATE: ("template",),
}
_OF_A_SUBJECT = tuple(check for check in CHECK_ORDER if check != "template")


def checks_for(fault: Fault) -> tuple[str, ...]:
    """If all of these are skipped, a run cannot show that the fault is gone."""
    return _CHECKS.get(fault, _OF_A_SUBJECT)
