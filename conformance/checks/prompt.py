"""The parser must read the rendered prompt as the model will."""

from ..judging.check import Check
from ..judging.prompts import judge_prompt

Check(
    "prompt",
    "is_reasoning_end reads the rendered prompt as the model will",
    needs="prompt",
    rank=10,
    applies=lambda entry: not entry.forces_a_call,  # no request has a schema as well
)(judge_prompt)
