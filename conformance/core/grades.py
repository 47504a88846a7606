"""Why a violation is a failure, or only a warning."""

from enum import Enum
from typing import Literal


class Grade(str, Enum):
    """The value is stored in results files, and `explanation` is shown to people."""

    REQUIRED_CASE = "required-case"
    WRONG_EITHER_WAY = "wrong-either-way"
    TEMPLATE_MISMATCH = "template-mismatch"
    ADVISORY_CASE = "advisory-case"
    AMBIGUOUS_PROMPT = "ambiguous-prompt"
    ARTIFICIAL_PROMPT = "artificial-prompt"
    FORMAT_UNCONFIRMED = "format-unconfirmed"
    INTENDED = "intended"
    ONLY_MARKERS_LOST = "only-markers-lost"
    OPTIONAL_FEATURE = "optional-feature"
    PERFORMANCE_ONLY = "performance-only"
    REASONING_NOT_REQUESTED = "reasoning-not-requested"
    REASONING_OPTIONAL = "reasoning-optional"
    TEMPLATE_OMITS_IT = "template-omits-it"
    TOKEN_DETAILS_DIFFER = "token-details-differ"

    @property
    def status(self) -> Literal["fail", "warn"]:
        return "fail" if self in _FAILURES else "warn"

    @property
    def explanation(self) -> str:
        return (_FAILURES | _WARNINGS)[self]


_FAILURES = {
    Grade.REQUIRED_CASE: "The case is required.",
    Grade.WRONG_EITHER_WAY: "This is wrong however the engine splits the output.",
    Grade.TEMPLATE_MISMATCH: "The template does not fit the family, so no parser can be checked.",
}
_WARNINGS = {
    Grade.ADVISORY_CASE: "The case is advisory: reasonable engines differ here.",
    Grade.AMBIGUOUS_PROMPT: "The engine's own prompt does not say whether the model reasons.",
    Grade.ARTIFICIAL_PROMPT: "The template never renders this prompt, so no client sends it.",
    Grade.FORMAT_UNCONFIRMED: "The format is not from the publisher, so it may be wrong.",
    Grade.INTENDED: "The engine does this on purpose, and says so in its source or its docs.",
    Grade.ONLY_MARKERS_LOST: "The client still receives the same reasoning and answer.",
    Grade.OPTIONAL_FEATURE: "An engine does not have to offer this feature.",
    Grade.PERFORMANCE_ONLY: "The replies are right, and only take longer.",
    Grade.REASONING_NOT_REQUESTED: "The request has `include_reasoning: false`.",
    Grade.REASONING_OPTIONAL: "This model may answer without reasoning first.",
    Grade.TEMPLATE_OMITS_IT: "The model's own template leaves it out too.",
    Grade.TOKEN_DETAILS_DIFFER: "A parser should look its markers up, so the checks still apply.",
}
