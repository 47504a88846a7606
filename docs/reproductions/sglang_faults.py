"""The faults that thinkcheck finds in SGLang 1.0.1. Each test fails while its fault is there.

    python sglang_faults.py [-k NAME]

This needs SGLang alone: no thinkcheck, no GPU, no weights and no tokenizer.
"""

import unittest
from types import SimpleNamespace
from unittest.mock import MagicMock

from sglang.srt.constrained.reasoner_grammar_backend import ReasonerGrammarObject
from sglang.srt.entrypoints.openai.protocol import ChatCompletionRequest, CompletionRequest
from sglang.srt.entrypoints.openai.serving_chat import OpenAIServingChat
from sglang.srt.entrypoints.openai.serving_completions import OpenAIServingCompletion
from sglang.srt.managers.incremental_detokenize import DetokenizeState
from sglang.srt.parser.reasoning_parser import ReasoningParser
from sglang.srt.parser.template_detection import ReasoningToggleConfig

QUESTION = {"role": "user", "content": "Name a city."}
ANSWER = '{"city": "Oslo"}'
ANALYSIS = "<|channel|>analysis<|message|>"
FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"


def waits_for_a_closer(parser, messages=(QUESTION,), **fields):
    """For a template whose `enable_thinking` is on by default, as Qwen3's and Nemotron 3's are."""
    switch = ReasoningToggleConfig(toggle_param="enable_thinking", default_enabled=True)
    server = SimpleNamespace(
        reasoning_parser=parser,
        chat_encoding_spec=None,
        template_manager=SimpleNamespace(reasoning_config=switch),
    )
    request = ChatCompletionRequest(messages=list(messages), **fields)
    return OpenAIServingChat._get_reasoning_from_request(server, request)


def tokens_under_the_schema(output):
    """Which of GPT-OSS's tokens reach the schema's grammar. Each token's text is its id here."""
    closer = ReasoningParser("gpt-oss").detector.think_end_token
    schema = MagicMock()
    grammar = ReasonerGrammarObject(schema, think_end_ids=[closer])
    grammar.maybe_init_reasoning(True)
    for token in output.split():
        grammar.accept_token(token)
    return [call.args[0] for call in schema.accept_token.call_args_list]


def streamed(parser, *deltas, **options):
    detector = ReasoningParser(parser, **options).detector
    parts = [*map(detector.parse_streaming_increment, deltas), detector.finish()]
    return "".join(p.reasoning_text for p in parts), "".join(p.normal_text for p in parts)


class Gate(unittest.TestCase):
    def test_continued_answer(self):
        begun = {"role": "assistant", "content": "<think>\nAny.\n</think>\n\nHere it is:"}
        waits = waits_for_a_closer("qwen3", [QUESTION, begun], continue_final_message=True)
        self.assertFalse(waits, "the prompt already holds the closer")

    def test_null_switch(self):
        waits = waits_for_a_closer("nemotron_3", chat_template_kwargs={"enable_thinking": None})
        self.assertFalse(waits, "Nemotron 3's template reads null as off, and closes reasoning")

    def test_raw_prompt_inside_reasoning(self):
        server = MagicMock(**{"template_manager.completion_template_name": None})
        request = CompletionRequest(prompt="<|im_start|>assistant\n<think>\nAny city")
        sent, _ = OpenAIServingCompletion._convert_to_internal_request(server, request)
        self.assertTrue(sent.require_reasoning, "the prompt ends inside reasoning")

    def test_final_message_alone(self):
        self.assertEqual(tokens_under_the_schema("<|channel|> final <|message|> {}"), ["{}"])

    def test_second_analysis_message(self):
        first = "<|channel|> analysis <|message|> Any. <|end|>"
        second = "<|start|> assistant <|channel|> analysis <|message|> More."
        self.assertEqual(tokens_under_the_schema(f"{first} {second}"), [])


class Text(unittest.TestCase):
    def test_opener_in_the_answer(self):
        answer = '{"tag": "<think>"}'
        with self.subTest("thinking off"):
            self.assertEqual(ReasoningParser("qwen3").parse_non_stream(answer), ("", answer))
        with self.subTest("streamed, after a prompt that opened reasoning"):
            deltas = "Any.", "</think>", '{"tag": "', "<think>", '"}'
            self.assertEqual(streamed("deepseek-r1", *deltas), ("Any.", answer))

    def test_opener_without_its_label(self):
        split = ReasoningParser("gemma4").parse_non_stream(f"<|channel><channel|>{ANSWER}")
        self.assertEqual(split, ("", ANSWER))

    def test_reasoning_like_a_harmony_marker(self):
        split = ReasoningParser("gpt-oss").parse_non_stream(f"{ANALYSIS}a <|b{FINAL}{ANSWER}")
        self.assertEqual(split, ("a <|b", ANSWER))

    def test_harmony_markers_in_the_answer(self):
        deltas = ANALYSIS, "Any.", FINAL, '{"tag": "', ANALYSIS, '"}'
        self.assertEqual(streamed("gpt-oss", *deltas), ("Any.", "".join(deltas[3:])))

    def test_harmony_stream_that_ends_in_a_bracket(self):
        deltas = ANALYSIS, "Any.", FINAL, "Oslo", " <"
        self.assertEqual(streamed("gpt-oss", *deltas), ("Any.", "Oslo <"))

    def test_character_split_across_steps(self):
        # With byte fallback, as in Gemma 4, each byte of an unfinished character is one U+FFFD.
        state = DetokenizeState(decode_ids=[], surr_offset=0, read_offset=0, header=None)
        sent = [
            state.step(read_text=text, surr_text="", finished_reason=None, trim_matched_stop=None)
            for text in ("城市\ufffd", "城市\ufffd\ufffd\ufffd", "城市𠮷")
        ]
        self.assertEqual("".join(sent), "城市𠮷")


if __name__ == "__main__":
    unittest.main()
