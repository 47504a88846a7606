"""MarkerParser, set up for each family."""

from .markers import MarkerParser


class Qwen3Parser(MarkerParser):
    families = ("qwen3",)
    tool_call = "<tool_call>"


class Qwen3Thinking2507Parser(MarkerParser):
    families = ("qwen3-thinking-2507",)
    tool_call = "<tool_call>"
    switch = None


class Qwen35Parser(Qwen3Parser):
    families = ("qwen3.5",)


class Qwen38Parser(Qwen3Parser):
    families = ("qwen3.8",)


class NemotronV3Parser(Qwen3Parser):
    families = ("nemotron-v3",)


class SmolLM3Parser(Qwen3Parser):
    families = ("smollm3",)


class NemotronNanoV2Parser(MarkerParser):
    families = ("nemotron-nano-v2",)
    tool_call = "<TOOLCALL>"
    turn_starts = ("<SPECIAL_11>",)
    role = "Assistant"
    switch = None  # it is a word in the prompt, which then always ends in a marker


class Gemma4Parser(MarkerParser):
    families = ("gemma4",)
    opener, label, closer = "<|channel>", "thought\n", "<channel|>"
    tool_call = "<|tool_call>"
    turn_starts = ("<|turn>", "<tool_response|>")  # the model's turn goes on after a tool result
    role = "model"
    thinks_by_default = False


class Gemma4LargeParser(Gemma4Parser):
    families = ("gemma4-31b",)


class DeepSeekR1Parser(MarkerParser):
    families = ("deepseek-r1",)
    tool_call = "<｜tool▁calls▁begin｜>"
    turn_starts = ("<｜Assistant｜>", "<｜tool▁outputs▁end｜>")
    role = ""
    switch = None


class DeepSeekV31Parser(MarkerParser):
    families = ("deepseek-v3.1",)
    tool_call = "<｜tool▁calls▁begin｜>"
    turn_starts = ("<｜Assistant｜>", "<｜tool▁output▁end｜>")
    role = ""
    switch = "thinking"
    thinks_by_default = False


class Ministral3Parser(MarkerParser):
    families = ("ministral-3",)
    opener, closer = "[THINK]", "[/THINK]"
    tool_call = "[TOOL_CALLS]"
    turn_starts = ("[/INST]", "[/TOOL_RESULTS]")
    role = ""
    switch = None
