"""A grammar backend that treats the stop token as vLLM did before vllm-project/vllm#52805.

It feeds the matcher whatever follows the stop token in a batch, and reports a failure when it is
advanced again after the stop, which an engine turns into HTTP 500.
"""

from importlib.metadata import entry_points

Llguidance = entry_points(group="thinkcheck.grammars")["llguidance"].load()


class Backend(Llguidance):
    def compile(self, grammar):
        return UnguardedMatcher(super().compile(grammar))


class UnguardedMatcher:
    def __init__(self, matcher):
        self.matcher = matcher

    def accept(self, token_ids):
        # The fault: a token that reaches a stopped matcher is refused, where it should be ignored.
        return all(not self.stopped and self.matcher.accept([token]) for token in token_ids)

    def __getattr__(self, name):
        return getattr(self.matcher, name)
