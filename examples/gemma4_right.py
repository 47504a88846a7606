"""A right gate for Gemma 4: it reads the thinking switch, and only the model's current turn.

It has the two predicates alone, so the `split` and `stream` checks are skipped.
"""


class Parser:
    families = ("gemma4",)

    def __init__(self, tokenizer, *, chat_template_kwargs):
        ids = tokenizer.convert_tokens_to_ids
        self.opener, self.decode = ids("<|channel>"), tokenizer.decode
        self.ends = set(ids(["<channel|>", "<|tool_call>"]))
        self.turn, self.tool_result = ids(["<|turn>", "<tool_response|>"])
        self.header_length = len(tokenizer.encode("model\n", add_special_tokens=False))
        # The template reads a switch that is absent, or null, as off.
        self.thinking = bool(chat_template_kwargs.get("enable_thinking"))

    def is_reasoning_end(self, input_ids):
        turn = self.current_turn(input_ids)
        if not self.ends.isdisjoint(turn):
            return True
        if self.opener in turn:
            return False
        # No marker. Only a model that may think, and has said nothing yet, can still open.
        has_header = len(turn) < len(input_ids)
        return not self.thinking or (has_header and bool(self.decode(turn).strip()))

    def is_reasoning_end_streaming(self, input_ids, delta_ids):
        if not self.ends.isdisjoint(delta_ids):  # the closer need not be last in its step
            return True
        recent = input_ids[-len(delta_ids) - self.header_length - 1 :]
        return self.turn in recent and self.is_reasoning_end(recent)  # it skipped thinking

    def current_turn(self, ids):
        for index in reversed(range(len(ids))):
            if ids[index] == self.turn:
                return ids[index + 1 + self.header_length :]
            if ids[index] == self.tool_result:  # the model's turn goes on after a tool result
                return ids[index + 1 :]
        return ids
