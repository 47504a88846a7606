"""The faults that thinkcheck finds in SGLang 1.0.1. Each test fails while its fault is there.

    python sglang_faults.py ENV [-k NAME]

ENV is the environment that has SGLang. thinkcheck only starts the server and tells the model what
to write. The requests are plain HTTP, or come from the openai SDK. The classes with
`tokenizers = "real"` take theirs from $THINKCHECK_MODELS/<family>, or else from the hub.
"""

import json
import os
import sys
import unittest
from dataclasses import replace
from functools import cache
from http.client import HTTPConnection
from pathlib import Path

import openai

from thinkcheck.core.exchange import Drafting, Script
from thinkcheck.engines.registry import start_engine
from thinkcheck.engines.worker.script_store import ScriptedRequest, ScriptStore
from thinkcheck.engines.worker.serve_command import ServerConfig
from thinkcheck.formats.sources import Sources
from thinkcheck.suite.family import load_families
from thinkcheck.suite.options import Options

CHAT, RESPONSES, MESSAGES, OLLAMA = (
    "/v1/chat/completions",
    "/v1/responses",
    "/v1/messages",
    "/api/chat",
)
QUESTION = {"role": "user", "content": "Name a city."}
SYSTEM = {"role": "system", "content": "Be brief."}
DEVELOPER = {**SYSTEM, "role": "developer"}
ANSWER, PROSE = '{"city": "Oslo"}', "It rains."
SCHEMA = {"type": "object", "properties": {"city": {"enum": ["Oslo"]}}, "required": ["city"]}
AS_JSON = {
    "response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": SCHEMA}}
}
AS_TEXT = {"format": {"type": "json_schema", "name": "a", "schema": SCHEMA}}
FUNCTION = {"name": "f", "description": "Look it up.", "parameters": SCHEMA}
TOOLS = {"tools": [{"type": "function", "function": FUNCTION}]}
OPTIONAL = {"anyOf": [{"type": "integer"}, {"type": "null"}]}
FORCED = {**TOOLS, "tool_choice": "required"}
OFF = {"chat_template_kwargs": {"enable_thinking": False}}
ON = {"chat_template_kwargs": {"enable_thinking": True}}

THOUGHT = "<think>\nAny.\n</think>\n\n"
CALL = f'<tool_call>\n{{"name": "f", "arguments": {ANSWER}}}\n</tool_call>'
ANALYSIS, FINAL = "<|channel|>analysis<|message|>", "<|channel|>final<|message|>"
NEXT = "<|end|><|start|>assistant"


@cache
def engine():
    return start_engine("sglang", {}, python=sys.argv[1])


def continuing(text):
    begun = {"role": "assistant", "content": text}
    return {"messages": [QUESTION, begun], "continue_final_message": True}


def taking(schema, **keys):
    """A tool whose one parameter, `x`, has this schema."""
    parameters = {"type": "object", "properties": {"x": schema}, **keys}
    return {"tools": [{"type": "function", "function": {**FUNCTION, "parameters": parameters}}]}


def after_a_call(**keys):
    call = {"id": "1", "type": "function", "function": {"name": "f", "arguments": ANSWER}}
    called = {"role": "assistant", "content": None, "tool_calls": [call], **keys}
    result = {"role": "tool", "tool_call_id": "1", "content": "Rain."}
    return {"messages": [QUESTION, called, result], **TOOLS}


def xml_call(value):
    return f"<tool_call><function=f><parameter=x>{value}</parameter></function></tool_call>"


class Served(unittest.TestCase):
    """SGLang, with the family's reasoning parser and tool parser."""

    family, tokenizers = "", "embedded"

    @classmethod
    def setUpClass(cls):
        families, folder = load_families(), os.environ.get("THINKCHECK_MODELS")
        options = Options(tokenizers=cls.tokenizers, models=Path(folder) if folder else None)
        cls.model = Sources(options, families).load(families[cls.family])

    def serve(self, output, stop=None, *, in_one_step=False, with_the_stop=False, **flags):
        """The server's host. Its model writes the output, as far as a grammar lets it."""
        family, folder = self.model.family, engine().folder(self.model)
        usual = ServerConfig(family.engines["sglang"][0], family.tool_parsers["sglang"])
        serving = replace(usual, **flags)
        address = engine().worker.call("adapter", "serve", folder, serving, set_up=True)
        ids = tuple(self.model.encode(output))
        texts = tuple(self.model.decode([token]) for token in ids)
        stop_id = self.model.encode(stop)[0] if stop else folder.stop_ids[0]
        steps = (len(ids) + with_the_stop,) if in_one_step else ()
        scripted = ScriptedRequest(Script((), ids, texts, stop_id, steps, Drafting(serving.drafts)))
        ScriptStore(address.script_store).set_defaults(((), scripted))
        return address.url.removeprefix("http://")

    def post(self, host, route, **fields):
        body = {"model": "scripted", "messages": [QUESTION], "max_tokens": 200, **fields}
        connection = HTTPConnection(host)
        self.addCleanup(connection.close)
        connection.request("POST", route, json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        text = response.read().decode()
        self.assertEqual(response.status, 200, text)
        return text

    def message(self, host, **fields):
        return json.loads(self.post(host, CHAT, **fields))["choices"][0]["message"]

    def arguments(self, host, **fields):
        calls = self.message(host, **fields).get("tool_calls") or ()
        return [json.loads(call["function"]["arguments"]) for call in calls]

    def usage(self, host, **fields):
        return json.loads(self.post(host, CHAT, **fields))["usage"]

    def assert_longer_prompt(self, more, less):
        host = self.serve(PROSE)
        self.assertGreater(
            *(self.usage(host, **fields)["prompt_tokens"] for fields in (more, less))
        )

    def whole(self, host, **fields):
        return sides([self.message(host, **fields)])

    def streamed(self, host, **fields):
        events = self.post(host, CHAT, stream=True, **fields).split("data: ")[1:-1]
        return sides([choice["delta"] for e in events for choice in json.loads(e)["choices"]])

    def ollama(self, host, **fields):
        return json.loads(self.post(host, OLLAMA, stream=False, **fields))


def sides(parts):
    """The reasoning and the content."""
    keys = "reasoning_content", "content"
    return tuple("".join(part.get(key) or "" for part in parts).strip() for key in keys)


class Qwen3(Served):
    family = "qwen3"

    def test_continued_past_the_closer(self):
        _, content = self.whole(self.serve(PROSE), **continuing(THOUGHT + "Here:"), **AS_JSON)
        self.assertNotEqual(content, PROSE)

    def test_continued_answer(self):
        self.assertEqual(self.whole(self.serve(PROSE), **continuing("Here:")), ("", PROSE))

    def test_raw_prompt_inside_reasoning(self):
        host, prompt = self.serve(f" will do.</think>{ANSWER}"), "<think>\nAny city"
        reply = json.loads(self.post(host, "/v1/completions", prompt=prompt, **AS_JSON))
        self.assertIn("will do.", reply["choices"][0]["text"])

    def test_opener_in_the_answer(self):
        answer = '{"tag": "<think>"}'
        self.assertEqual(self.whole(self.serve(answer), **OFF), ("", answer))

    def test_answer_that_ends_like_a_call(self):
        self.assertEqual(self.streamed(self.serve(f"{THOUGHT}If a <"), **TOOLS), ("Any.", "If a <"))

    def test_words_before_the_opener(self):
        host = self.serve(f"Well. {THOUGHT}{ANSWER}")
        self.assertEqual(self.streamed(host), self.whole(host))

    def test_call_drafted_in_reasoning(self):
        host = self.serve(f"<think>\nMaybe {CALL} no.\n</think>\n\n{PROSE}")
        self.assertIn(PROSE, "".join(self.whole(host, **TOOLS)))

    def test_text_in_one_step_with_a_call(self):
        host = self.serve(f"Let me look.\n{CALL}", drafts=15)
        self.assertEqual(self.streamed(host, **TOOLS, **OFF), self.whole(host, **TOOLS, **OFF))

    def test_closer_after_a_call(self):
        host = self.serve(f"<think>\nAny.\n{CALL}\n</think>", drafts=1)
        self.assertEqual(self.streamed(host, **TOOLS), self.whole(host, **TOOLS))

    def test_call_under_a_schema(self):
        self.assertIn("tool_calls", self.message(self.serve(THOUGHT + CALL), **TOOLS, **AS_JSON))

    def test_parallel_calls_turned_off(self):
        host = self.serve(f"{THOUGHT}{CALL}\n{CALL}")
        self.assertEqual(len(self.arguments(host, **TOOLS, parallel_tool_calls=False)), 1)

    def test_call_counted_as_reasoning(self):
        usage = self.usage(self.serve(CALL), **TOOLS)
        self.assertEqual(usage["reasoning_tokens"], 0)

    def test_choices_out_of_order(self):
        # The order is a matter of chance, so there are many choices and many requests.
        url, request = f"http://{self.serve(PROSE)}/v1", {"messages": [QUESTION], "n": 8}
        with openai.OpenAI(base_url=url, api_key="none") as client:
            try:
                for _ in range(30):
                    with client.chat.completions.stream(model="scripted", **request) as stream:
                        stream.until_done()
            except IndexError as error:
                self.fail(f"the SDK raises {error!r}")

    def test_messages_stop_sequence(self):
        reply = self.post(self.serve(f"{THOUGHT}Oslo. Q: More?"), MESSAGES, stop_sequences=["Q:"])
        self.assertEqual(json.loads(reply)["stop_reason"], "stop_sequence")

    def test_llguidance_lets_prose_through(self):
        host = self.serve(THOUGHT + PROSE, backend="llguidance")
        self.assertNotEqual(self.message(host, **FORCED)["content"].strip(), PROSE)

    def test_llguidance_refuses_the_call(self):
        host = self.serve(THOUGHT + CALL, backend="llguidance")
        self.assertIn("tool_calls", self.message(host, **FORCED))

    def test_messages_arguments_that_are_no_object(self):
        host = self.serve(THOUGHT + CALL.replace(ANSWER, "true"))
        tools = [{"name": "f", "input_schema": SCHEMA}]
        self.post(host, MESSAGES, tools=tools, tool_choice={"type": "any"})

    def test_responses_null_strict(self):
        tools = [{"type": "function", **FUNCTION, "strict": None}]
        self.post(self.serve(PROSE), RESPONSES, input="Name a city.", tools=tools)

    def test_responses_strict_tool_with_a_schema(self):
        tools = [{"type": "function", **FUNCTION, "strict": True}]
        self.post(self.serve(ANSWER), RESPONSES, input="Name a city.", tools=tools, text=AS_TEXT)

    def test_ollama_format(self):
        reply = self.ollama(self.serve(THOUGHT + PROSE), format=SCHEMA)
        self.assertNotIn(PROSE, reply["message"]["content"])

    def test_ollama_think(self):
        host = self.serve(PROSE)
        on, off = (self.ollama(host, think=think)["prompt_eval_count"] for think in (True, False))
        self.assertLess(on, off, "with thinking off, the template adds an empty reasoning block")

    def test_ollama_reasoning(self):
        reply = self.ollama(self.serve(THOUGHT + PROSE), think=True)
        self.assertEqual(reply["message"]["content"].strip(), PROSE)

    def test_ollama_tools(self):
        self.assertIn("tool_calls", self.ollama(self.serve(CALL), **TOOLS)["message"])

    def test_ollama_done_reason(self):
        reply = self.ollama(self.serve(PROSE), options={"num_predict": 2})
        self.assertEqual(reply["done_reason"], "length")

    def test_ollama_last_delta(self):
        host, cut = self.serve(PROSE), {"options": {"num_predict": 2}}
        lines = self.post(host, OLLAMA, stream=True, **cut).splitlines()
        streamed = "".join(json.loads(line)["message"]["content"] for line in lines)
        self.assertEqual(streamed, self.ollama(host, **cut)["message"]["content"])


class Nemotron3(Served):
    family = "nemotron-v3"

    def test_null_switch(self):
        null = {"chat_template_kwargs": {"enable_thinking": None}}
        self.assertEqual(self.whole(self.serve(PROSE), **null), ("", PROSE))

    def test_opener_in_a_streamed_answer(self):
        answer = '{"tag": "<think>"}'
        self.assertEqual(self.streamed(self.serve(f"Any.</think>{answer}")), ("Any.", answer))

    def test_opener_in_streamed_reasoning(self):
        host = self.serve(f"It starts with <think> here.</think>{PROSE}")
        self.assertEqual(self.streamed(host), self.whole(host))

    def test_tool_marker_in_reasoning(self):
        host = self.serve(f"No <tool_call> is needed.\n</think>\n{PROSE}")
        self.assertIn(PROSE, "".join(self.whole(host, **TOOLS)))

    def test_argument_behind_a_ref(self):
        tools = taking({"$ref": "#/$defs/Place"}, **{"$defs": {"Place": SCHEMA}})
        host = self.serve(f"Any.</think>{xml_call(ANSWER)}")
        self.assertEqual(self.arguments(host, **tools), [{"x": {"city": "Oslo"}}])

    def test_messages_end_of_a_call(self):
        call = xml_call("a long value " * 8)
        host = self.serve(f"Any.</think>{call}\n{call}", drafts=15)
        tools = [{"name": "f", "input_schema": {"type": "object"}}]
        lines = self.post(host, MESSAGES, tools=tools, stream=True, max_tokens=999).splitlines()
        events = [json.loads(line[6:]) for line in lines if line.startswith("data: ")]
        arguments = "".join(event.get("delta", {}).get("partial_json", "") for event in events)
        self.assertEqual(arguments.count("}"), 2, arguments)

    def test_llguidance_takes_no_forced_call(self):
        self.post(self.serve("Any.</think>", backend="llguidance"), CHAT, **FORCED)

    def test_budget_ignored(self):
        host = self.serve(f"One, two, three, four.</think>{PROSE}", strict_thinking=True)
        reasoning, _ = self.whole(host, custom_params={"thinking_budget": 2})
        self.assertNotIn("four", reasoning)


class Gemma4(Served):
    family, tokenizers = "gemma4", "real"

    def test_opener_without_its_label(self):
        self.assertEqual(self.whole(self.serve(f"<|channel><channel|>{PROSE}"), **ON), ("", PROSE))

    def test_character_split_across_steps(self):
        # The last character is four tokens, and each step is a draft and one more token.
        text = "在東京𠮷"
        self.assertEqual(self.streamed(self.serve(text, drafts=1)), ("", text))

    def test_call_without_a_closer(self):
        call = '<|tool_call>call:f{city:<|"|>Oslo<|"|>}<tool_call|>'
        message = self.message(self.serve(f"<|channel>thought\nAny.\n{call}"), **TOOLS, **ON)
        self.assertTrue(message.get("tool_calls"), message)

    def test_answer_that_skips_the_thinking(self):
        self.assertEqual(self.whole(self.serve(PROSE), **ON), ("", PROSE))


class GptOss(Served):
    family, tokenizers = "gpt-oss", "real"

    def test_final_message_alone(self):
        self.assertNotEqual(self.whole(self.serve(FINAL + PROSE), **AS_JSON), ("", PROSE))

    def test_second_analysis_message(self):
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{ANALYSIS}More.{NEXT}{FINAL}{ANSWER}")
        self.assertIn("More.", self.whole(host, **AS_JSON)[0])

    def test_forced_harmony_call(self):
        # The grammar refuses `<|start|>assistant` here, so the model does without it.
        header = "<|channel|>commentary to=functions.f<|constrain|>json<|message|>"
        host = self.serve(f"{ANALYSIS}Any.<|end|>{header}{ANSWER}", stop="<|call|>")
        self.assertIn("tool_calls", self.message(host, **FORCED))

    def test_strict_harmony_call(self):
        header = "<|channel|>commentary to=functions.f<|constrain|>json<|message|>"
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{header}{ANSWER}", stop="<|call|>")
        strict = [{"type": "function", "function": {**FUNCTION, "strict": True}}]
        replies = self.message(host, tools=strict), self.message(host, **TOOLS)
        self.assertEqual(["tool_calls" in reply for reply in replies], [True, True])

    def test_recipient_before_the_channel(self):
        header = " to=functions.f<|channel|>commentary json<|message|>"
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{header}{ANSWER}", stop="<|call|>")
        self.assertIn("tool_calls", self.message(host, **TOOLS))

    def test_call_on_the_analysis_channel(self):
        header = "<|channel|>analysis to=functions.f <|constrain|>json<|message|>"
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{header}{ANSWER}", stop="<|call|>")
        self.assertEqual(self.streamed(host, **TOOLS), self.whole(host, **TOOLS))

    def test_continued_harmony_message(self):
        self.assertEqual(self.whole(self.serve(PROSE), **continuing("Here:")), ("", PROSE))

    def test_message_on_no_channel(self):
        host = self.serve(f"<|channel|><|message|>Hm.{NEXT}{FINAL}{PROSE}")
        self.assertIn(PROSE, self.whole(host)[1])

    def test_reasoning_like_a_harmony_marker(self):
        host = self.serve(f"{ANALYSIS}a <|b{NEXT}{FINAL}{PROSE}")
        self.assertEqual(self.whole(host), ("a <|b", PROSE))

    def test_harmony_markers_in_the_answer(self):
        answer = f'{{"tag": "{ANALYSIS}"}}'
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{FINAL}{answer}")
        self.assertEqual(self.streamed(host), ("Any.", answer))

    def test_harmony_stream_that_ends_in_a_bracket(self):
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{FINAL}Oslo <")
        self.assertEqual(self.streamed(host), ("Any.", "Oslo <"))

    def test_earlier_harmony_reasoning(self):
        self.assert_longer_prompt(after_a_call(reasoning_content="Ask for it."), after_a_call())

    def test_second_system_message_left_out(self):
        two, one = [SYSTEM, SYSTEM, QUESTION], [SYSTEM, QUESTION]
        self.assert_longer_prompt({"messages": two}, {"messages": one})

    def test_responses_counts_no_reasoning(self):
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{FINAL}{PROSE}")
        usage = json.loads(self.post(host, RESPONSES, input="Name a city."))["usage"]
        self.assertGreater(usage["output_tokens_details"]["reasoning_tokens"], 0)

    def test_responses_takes_no_schema(self):
        self.post(self.serve(FINAL + ANSWER), RESPONSES, input="Name a city.", text=AS_TEXT)

    def test_thinking_block_in_messages(self):
        thinking = {"type": "thinking", "thinking": "Any.", "signature": ""}
        earlier = {"role": "assistant", "content": [thinking, {"type": "text", "text": "Lima."}]}
        self.post(self.serve(FINAL + PROSE), MESSAGES, messages=[QUESTION, earlier, QUESTION])

    def test_call_on_analysis_in_responses(self):
        header = "<|channel|>analysis to=functions.f <|constrain|>json<|message|>"
        host = self.serve(f"{ANALYSIS}Any.{NEXT}{header}{ANSWER}", stop="<|call|>")
        reply = self.post(host, RESPONSES, input="Go.", tools=[{"type": "function", **FUNCTION}])
        self.assertIn("function_call", [item["type"] for item in json.loads(reply)["output"]])


class DeepSeek(Served):
    family, tokenizers = "deepseek-v3.1", "real"

    def test_forced_call_without_its_section(self):
        # The grammar refuses `<｜tool▁calls▁begin｜>`, so the model does without it.
        host = self.serve(f"<｜tool▁call▁begin｜>f<｜tool▁sep｜>{ANSWER}<｜tool▁call▁end｜>")
        self.assertIn("tool_calls", self.message(host, **FORCED))

    def test_tool_result(self):
        self.post(self.serve(PROSE), CHAT, **after_a_call())

    def test_template_without_tools(self):
        self.assert_longer_prompt(TOOLS, {})

    def test_developer_message_left_out(self):
        self.assert_longer_prompt({"messages": [DEVELOPER, QUESTION]}, {})

    def test_code_fence_in_a_streamed_answer(self):
        answer = "```sh\nls\n```"
        host = self.serve(answer, tool_parser="deepseekv3")
        self.assertEqual(self.streamed(host, **TOOLS), ("", answer))


class DeepSeekV4(Served):
    family = "deepseek-v4"

    def test_last_replacement_character(self):
        self.assertEqual(self.whole(self.serve("A \ufffd")), ("", "A \ufffd"))

    def test_closer_in_a_deepseek_answer(self):
        answer = '{"tag": "</think>"}'
        self.assertEqual(self.whole(self.serve(answer)), ("", answer))

    def test_strict_deepseek_tool_with_a_schema(self):
        closed = {"properties": {"city": {"type": "string"}}, "additionalProperties": False}
        strict = {"strict": True, "parameters": SCHEMA | closed}
        tools = [{"type": "function", "function": FUNCTION | strict}]
        self.post(self.serve(ANSWER), CHAT, tools=tools, **AS_JSON)

    def test_repeated_deepseek_opener(self):
        host = self.serve(f"<think>Any.</think>{PROSE}")
        self.assertEqual(self.whole(host, chat_template_kwargs={"thinking": True}), ("Any.", PROSE))

    def test_json_object_without_the_word(self):
        self.post(self.serve(ANSWER), CHAT, response_format={"type": "json_object"})

    def test_definitions_of_a_strict_tool(self):
        def strict(description):
            place = {"Place": {"type": "string", "description": description}}
            closed = {"$defs": place, "required": ["x"], "additionalProperties": False}
            fields = taking({"$ref": "#/$defs/Place"}, **closed)
            fields["tools"][0]["function"]["strict"] = True
            return fields

        self.assert_longer_prompt(strict("A city, with its country."), strict("A city."))


class Flint(Served):
    family = "flint"

    def test_flint_cannot_reason_under_a_schema(self):
        host = self.serve(f"<think>Any.</think>{ANSWER}")
        self.assertEqual(self.whole(host, **AS_JSON), ("Any.", ANSWER))


class Glm53(Served):
    family = "glm-5.3"

    def test_tool_grammar_without_the_closer(self):
        call = "<tool_call>f<arg_key>city</arg_key><arg_value>Oslo</arg_value></tool_call>"
        reasoning, _ = self.whole(self.serve(f"Any.</think>{call}"), **FORCED, **OFF)
        self.assertEqual(reasoning, "Any.")


class K2Horizon(Served):
    family = "k2-horizon"

    def test_history_without_reasoning(self):
        self.post(self.serve(PROSE), CHAT, **after_a_call())


class Ling(Served):
    family = "ling-3.0"

    def test_reasoning_in_place_of_an_answer(self):
        self.assertEqual(self.streamed(self.serve("Let me")), ("Let me", ""))


class Mimo(Served):
    family = "mimo-v2.6"

    def test_mimo_thinks_by_default(self):
        host = self.serve(f"<think>Any.</think>{ANSWER}")
        self.assertEqual(self.whole(host, **AS_JSON), ("Any.", ANSWER))

    def test_parameter_with_a_list_of_types(self):
        tools = taking({"type": ["integer", "null"]})
        self.assertEqual(self.arguments(self.serve(xml_call(2)), **tools, **OFF), [{"x": 2}])

    def test_entity_in_an_argument(self):
        host, tools = self.serve(xml_call("a &amp; b")), taking({"type": "string"})
        self.assertEqual(self.arguments(host, **tools, **OFF), [{"x": "a &amp; b"}])


class MiniMax(Served):
    family = "minimax-m2"

    def test_switch_that_the_template_lacks(self):
        # A model whose reasoning is masked answers at once.
        self.assertEqual(self.whole(self.serve(ANSWER), **OFF, **AS_JSON), ("", ANSWER))

    def test_forced_call_behind_unsplit_reasoning(self):
        output = f'Any.</think>[{{"name": "f", "parameters": {ANSWER}}}]'
        host = self.serve(output, reasoning_parser="minimax-append-think")
        self.assertTrue(self.message(host, **FORCED).get("tool_calls"))

    def calling(self, value):
        invoke = f'<invoke name="f">\n<parameter name="x">{value}</parameter>\n</invoke>'
        return self.serve(f"Any.</think><minimax:tool_call>\n{invoke}\n</minimax:tool_call>")

    def test_nullable_argument(self):
        self.assertEqual(self.arguments(self.calling(2), **taking(OPTIONAL)), [{"x": 2}])

    def test_argument_that_ends_in_a_line_break(self):
        tools = taking({"type": "string"})
        self.assertEqual(self.arguments(self.calling("a\n"), **tools), [{"x": "a\n"}])


class MiniMaxM3(Served):
    family = "minimax-m3"

    def calling(self):
        tags = "<tool_call>\n", '<invoke name="f">', "<x>2", "</x>", "</invoke>\n", "</tool_call>"
        return self.serve("".join(f"]<]minimax[>[{tag}" for tag in tags))

    def test_optional_argument_as_a_string(self):
        self.assertEqual(self.arguments(self.calling(), **taking(OPTIONAL)), [{"x": 2}])

    def test_call_with_no_tools(self):
        self.assertEqual(self.arguments(self.calling()), [])

    def test_adaptive_reasoning_under_a_schema(self):
        host = self.serve(f"<mm:think>Any.</mm:think>{ANSWER}")
        self.assertEqual(self.whole(host, **AS_JSON)[0], "Any.")


class Qwen35Small(Served):
    family = "qwen3.5-small"

    def test_thinking_off_by_default(self):
        host = self.serve(PROSE)
        self.assertEqual(self.whole(host), self.whole(host, **OFF))


class Qwen38(Served):
    family, tokenizers = "qwen3.8", "real"

    def test_developer_message_refused(self):
        self.post(self.serve(PROSE), CHAT, messages=[DEVELOPER, QUESTION])

    def test_second_system_message_refused(self):
        self.post(self.serve(PROSE), CHAT, messages=[SYSTEM, SYSTEM, QUESTION])

    def test_effort_refused(self):
        self.post(self.serve(PROSE), CHAT, reasoning_effort="high")


class SmolLm3(Served):
    family = "smollm3"

    def test_closer_in_the_system_prompt(self):
        quoted, cut = ({**SYSTEM, "content": text} for text in ("a</think></think>", "a<><>"))
        host = self.serve(PROSE)
        usages = (self.usage(host, messages=[system, QUESTION]) for system in (quoted, cut))
        self.assertNotEqual(*(usage["prompt_tokens"] for usage in usages))


class Command4(Served):
    family = "command4"

    def test_command_answer_under_a_schema(self):
        """The grammar forbids the marker that starts an answer, so the model leaves it out."""
        host = self.serve(f"Any.<|END_THINKING|>{ANSWER}")
        self.assertEqual(self.whole(host, **AS_JSON), ("Any.", ANSWER))

    def test_command_answer_in_one_step(self):
        output = f"Any.<|END_THINKING|><|START_TEXT|>{PROSE}<|END_TEXT|>"
        host = self.serve(output, in_one_step=True, with_the_stop=True)
        self.assertEqual(self.streamed(host), ("Any.", PROSE))

    def test_schema_with_an_unrecognised_switch(self):
        host = self.serve(f"<|START_TEXT|>{PROSE}<|END_TEXT|>")
        sides = self.whole(host, chat_template_kwargs={"reasoning": False}, **AS_JSON)
        self.assertNotIn(PROSE, sides)


class Hy3(Served):
    family = "hy3"

    def test_forced_call_with_no_grammar(self):
        off = {"chat_template_kwargs": {"reasoning_effort": "no_think"}}
        self.assertNotIn(PROSE, self.whole(self.serve(PROSE), **off, **FORCED))


class ResponseTemplate(Served):
    family = "response-template"

    def test_response_template_strict_tool(self):
        tool = {"type": "function", "function": {**FUNCTION, "strict": True}}
        self.post(self.serve(THOUGHT + CALL), CHAT, tools=[tool])


class Step3(Served):
    family = "step3"

    def calling(self, value):
        parameter = f'<steptml:parameter name="x">{value}</steptml:parameter>'
        call = f'function<｜tool_sep｜><steptml:invoke name="f">\n{parameter}\n</steptml:invoke>'
        calls = f"<｜tool_calls_begin｜>\n<｜tool_call_begin｜>{call}<｜tool_call_end｜>\n"
        return f"Any.\n</think>\n{calls}<｜tool_calls_end｜>"

    def test_angle_bracket_in_an_argument(self):
        host = self.serve(self.calling("a < b"))
        self.assertEqual(self.arguments(host, **taking({"type": "string"})), [{"x": "a < b"}])

    def test_step3_call_in_one_step(self):
        host = self.serve(self.calling("Oslo"), in_one_step=True)
        self.assertIn("Oslo", self.post(host, CHAT, stream=True, **taking({"type": "string"})))


class Xing4(Served):
    family = "xing4"

    def test_unclosed_reasoning_streamed_twice(self):
        self.assertNotEqual(self.streamed(self.serve("Any."), **ON), ("Any.", "Any."))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
