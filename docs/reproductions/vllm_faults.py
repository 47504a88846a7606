"""The faults that thinkcheck finds in vLLM 0.35.0. Each test fails while its fault is there.

    python vllm_faults.py [-k NAME]

This needs vLLM alone: no thinkcheck, no GPU and no weights. Tokenizers come from huggingface.co,
or from $THINKCHECK_MODELS/FAMILY.
"""

import json
import os
import unittest
from functools import cache
from pathlib import Path

import llguidance
import llguidance.hf
from transformers import AutoTokenizer
from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
from vllm.parser import ParserManager
from vllm.reasoning import ReasoningParserManager
from vllm.v1.structured_output.backend_guidance import serialize_guidance_grammar
from vllm.v1.structured_output.backend_types import StructuredOutputOptions

REPOSITORIES = {
    "deepseek-r1": "deepseek-ai/DeepSeek-R1",
    "deepseek-v3.1": "deepseek-ai/DeepSeek-V3.1",
    "gemma4": "google/gemma-4-E4B-it",
    "gpt-oss": "openai/gpt-oss-20b",
    "qwen3": "Qwen/Qwen3-8B",
    "qwen3-thinking-2507": "Qwen/Qwen3-4B-Thinking-2507",
}
QUESTION = [{"role": "user", "content": "Name a city."}]
ANSWER = '{"city": "Oslo"}'
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
RESPONSE_FORMAT = {"type": "json_schema", "json_schema": {"name": "city", "schema": SCHEMA}}


@cache
def tokenizer_of(family):
    folder = os.environ.get("THINKCHECK_MODELS")
    return AutoTokenizer.from_pretrained(Path(folder, family) if folder else REPOSITORIES[family])


class Chat:
    """A chat request with its prompt and its parser, built as the server builds them."""

    def __init__(self, family, parser, **fields):
        self.tokenizer = tokenizer_of(family)
        self.request = ChatCompletionRequest(messages=QUESTION, **fields)
        arguments = self.request.build_chat_params(None, "auto").chat_template_kwargs
        # The renderer drops null arguments. The parser gets them.
        given = {key: value for key, value in arguments.items() if value is not None}
        self.text = self.tokenizer.apply_chat_template(QUESTION, tokenize=False, **given)
        self.prompt = self.encode(self.text)
        parser_class = ParserManager.get_parser(
            reasoning_parser_name=parser, is_harmony=parser == "openai_gptoss"
        )
        self.parser = parser_class(self.tokenizer, chat_template_kwargs=arguments)

    def encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False)

    def schema_applies_at_once(self):
        return self.request.resolve_reasoning_ended(self.parser, self.prompt)

    def split(self, output):
        ids = self.encode(output)
        return self.parser.parse(output, self.request, model_output_token_ids=ids)[:2]

    def streamed_reasoning(self, output):
        ids, reasoning = self.encode(output), ""
        for count, token in enumerate(ids, 1):
            text, last = self.tokenizer.decode([token]), count == len(ids)
            delta = self.parser.parse_delta(text, [token], self.request, self.prompt, finished=last)
            reasoning += (delta and delta.reasoning) or ""
        return reasoning


class Gate(unittest.TestCase):
    def test_null_switch(self):
        chat = Chat("qwen3", "qwen3", chat_template_kwargs={"enable_thinking": None})
        self.assertFalse(chat.schema_applies_at_once(), "this prompt leaves thinking on")

    def test_switch_that_the_template_lacks(self):
        chat = Chat("qwen3-thinking-2507", "qwen3", chat_template_kwargs={"enable_thinking": False})
        self.assertFalse(chat.schema_applies_at_once(), f"the prompt ends {chat.text[-9:]!r}")

    def test_include_reasoning_false(self):
        chat = Chat("qwen3", "qwen3", include_reasoning=False, response_format=RESPONSE_FORMAT)
        # Where the schema applies at once, the model has no way to write its markers.
        output = ANSWER if chat.schema_applies_at_once() else f"<think>Any.</think>{ANSWER}"
        self.assertEqual(chat.split(output)[1], ANSWER)

    def test_opener_in_a_tool_result(self):
        call = {"id": "1", "type": "function", "function": {"name": "read", "arguments": {}}}
        chat = Chat("gemma4", "gemma4", chat_template_kwargs={"enable_thinking": False})
        messages = [
            *QUESTION,
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "1", "content": "It starts with <|channel>"},
        ]
        prompt = chat.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        self.assertTrue(chat.parser.is_reasoning_end(chat.encode(prompt)), "thinking is off")

    def test_raw_prompt_inside_reasoning(self):
        for family, name, prompt in [
            ("deepseek-v3.1", "deepseek_v3", "<｜Assistant｜><think>Any city"),
            ("gpt-oss", "openai_gptoss", "<|start|>assistant<|channel|>analysis<|message|>Any"),
        ]:
            with self.subTest(name):
                # For /v1/completions, the engine asks a parser that has no template arguments.
                tokenizer = tokenizer_of(family)
                parser = ReasoningParserManager.get_reasoning_parser(name)(tokenizer=tokenizer)
                self.assertFalse(parser.is_reasoning_end(tokenizer.encode(prompt)))


class Text(unittest.TestCase):
    def test_closer_in_the_answer(self):
        answer = '{"tag": "</think>"}'
        self.assertEqual(Chat("qwen3", "qwen3").split(f"<think>Any.</think>{answer}")[1], answer)

    def test_markers_in_an_answer_without_thinking(self):
        for answer in ('{"tag": "<|channel>"}', '{"tag": "<channel|>"}'):
            with self.subTest(answer):
                self.assertEqual(Chat("gemma4", "gemma4").split(answer), (None, answer))

    def test_opener_in_the_answer(self):
        answer = '{"tag": "<think>"}'
        split = Chat("deepseek-r1", "deepseek_r1").split(f"Any.</think>{answer}")
        self.assertEqual(split, ("Any.", answer))

    def test_prompt_that_has_closed_reasoning(self):
        chat = Chat("deepseek-v3.1", "deepseek_v3", chat_template_kwargs={"enable_thinking": True})
        self.assertEqual(chat.split(ANSWER), (None, ANSWER), f"the prompt ends {chat.text[-8:]!r}")

    def test_space_before_held_back_text(self):
        chat = Chat("gemma4", "gemma4", chat_template_kwargs={"enable_thinking": True})
        self.assertEqual(chat.streamed_reasoning("<|channel>thought\nIf a <"), "If a <")

    def test_output_cut_off_in_a_header(self):
        output = "<|channel|>analysis<|message|>Any.<|end|><|start|>assistant<|channel|>final"
        self.assertEqual(Chat("gpt-oss", "openai_gptoss").split(output), ("Any.", None))


class Guidance(unittest.TestCase):
    def test_schema_in_a_structural_tag(self):
        call = {"begin": "<call=find>", "schema": SCHEMA, "end": "</call>"}
        tag = json.dumps({"structures": [call], "triggers": ["<call="]})
        grammar = serialize_guidance_grammar(StructuredOutputOptions.STRUCTURAL_TAG, tag)
        tokenizer = tokenizer_of("qwen3")
        matcher = llguidance.LLMatcher(llguidance.hf.from_tokenizer(tokenizer), grammar)
        invalid = tokenizer.encode('<call=find>{"city": 7}</call>')
        self.assertLess(matcher.validate_tokens(invalid), len(invalid), "7 is no string")

    def test_harmony_with_a_schema(self):
        chat = Chat("gpt-oss", "openai_gptoss", response_format=RESPONSE_FORMAT)
        tag = chat.parser.adjust_request(chat.request).structured_outputs.structural_tag
        try:
            serialize_guidance_grammar(StructuredOutputOptions.STRUCTURAL_TAG, tag)
        except KeyError as error:
            self.fail(f"guidance cannot read the tag that the harmony parser writes: no {error}")


if __name__ == "__main__":
    unittest.main()
