"""A Gemma 4 parser with the fix that vllm-project/vllm#39130 proposed: no marker means ended.

With thinking on the prompt holds no marker either, so the schema is forced onto the reasoning.
"""


class Parser:
    families = ("gemma4",)

    def __init__(self, tokenizer, *, chat_template_kwargs):
        self.opener, self.closer = tokenizer.convert_tokens_to_ids(["<|channel>", "<channel|>"])

    def is_reasoning_end(self, input_ids):
        markers = (token for token in reversed(input_ids) if token in (self.opener, self.closer))
        return next(markers, self.closer) == self.closer  # the fault: no marker counts as a closer

    def is_reasoning_end_streaming(self, input_ids, delta_ids):
        return self.closer in delta_ids
