"""The faults that thinkcheck finds in recent vLLM. Each test fails while its fault is there.

    VLLM_PYTHON=vllm-0.36.0 python vllm_faults.py [-k NAME]

thinkcheck only starts the server and tells the model what to write. The requests are plain HTTP.
Real tokenizers come from huggingface.co, or from $THINKCHECK_MODELS/FAMILY.
"""

import json
import unittest

from vllm_server import Server, events

QUESTION = [{"role": "user", "content": "Name a city."}]
OPENED = "Any.</think>"  # reasoning, after a prompt that has opened it
ANSWER, PROSE = '{"city": "Oslo"}', "It rains."
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
AS_JSON = {
    "response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": SCHEMA}}
}
TOOLS = [{"type": "function", "function": {"name": "look", "parameters": SCHEMA}}]
MESSAGES_TOOLS = [{"name": "look", "input_schema": SCHEMA}]
FORCED = {"tools": TOOLS, "tool_choice": "required"}
ON, OFF, NULL = ({"chat_template_kwargs": {"enable_thinking": on}} for on in (True, False, None))
THINKING = {"chat_template_kwargs": {"thinking": True}}  # DeepSeek-V3.1's switch
TWO_SYSTEMS = [{"role": "system", "content": text} for text in ("Be brief.", "Prefer capitals.")]
WITH_THE_STOP = {"in_one_step": True, "with_stop": True, "stream": True}


def after_a_tool(result):
    call = {"id": "1", "type": "function", "function": {"name": "look", "arguments": ANSWER}}
    return [
        *QUESTION,
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]


def tool_with(properties, **more):
    parameters = {"type": "object", "properties": properties, **more}
    return [{"type": "function", "function": {"name": "look", "parameters": parameters}}]


def reasoning_tokens(reply):
    return events(reply)[0]["usage"]["completion_tokens_details"]["reasoning_tokens"]


def completion(server, prompt, writes):
    reply = server.post("completions", writes, prompt=prompt, max_tokens=64, **AS_JSON)
    return events(reply)[0]["choices"][0]["text"]


class Qwen3(unittest.TestCase):
    python, rust = Server("qwen3"), Server("qwen3", front_end="rust")
    thought = "<think>\nAny.\n</think>\n\n"

    def call(self, arguments):
        return f'<tool_call>\n{{"name": "look", "arguments": {arguments}}}\n</tool_call>'

    def test_null_switch(self):
        self.assertEqual(self.python.chat(self.thought + PROSE, **NULL).content.strip(), PROSE)

    def test_include_reasoning_false(self):
        reply = self.python.chat(self.thought + ANSWER, include_reasoning=False, **AS_JSON)
        self.assertIn("Oslo", reply.content)

    def test_tool_marker_in_reasoning(self):
        output = f"<think>\nNo <tool_call> is needed.\n</think>\n\n{PROSE}"
        self.assertIn(PROSE, self.python.chat(output, tools=TOOLS, stream=True).content)

    def test_call_drafted_in_reasoning(self):
        output = f"<think>\nMaybe {self.call(ANSWER)}\n</think>\n\n{PROSE}"
        self.assertIn(PROSE, self.python.chat(output, tools=TOOLS).content)

    def test_call_behind_a_stop_string(self):
        output = self.thought + self.call(ANSWER)
        reply = self.python.chat(output, tools=TOOLS, stop=["ABCDE"], stream=True)
        self.assertEqual(reply.arguments, ANSWER)

    def test_answer_that_ends_like_a_call(self):
        reply = self.python.chat(f"{self.thought}If a <", tools=TOOLS, stream=True)
        self.assertEqual(reply.content.strip(), "If a <")

    def test_last_replacement_character(self):
        self.assertEqual(self.python.chat(f"{self.thought}A \ufffd").content.strip(), "A \ufffd")

    def test_closer_in_the_answer(self):
        answer = '{"tag": "</think>"}'
        self.assertEqual(self.python.chat(self.thought + answer).content.strip(), answer)

    def test_closer_in_arguments(self):
        arguments = '{"city": "a</think>b"}'
        reply = self.python.chat(self.thought + self.call(arguments), tools=TOOLS)
        self.assertEqual(reply.arguments, arguments)

    def test_closer_spelled_out(self):
        pieces = ["<think>\nIt ends with </", f"think> at last.\n</think>\n\n{PROSE}"]
        self.assertEqual(self.python.chat(pieces).content.strip(), PROSE)

    def test_call_under_a_schema(self):
        reply = self.python.chat(self.thought + self.call(ANSWER), tools=TOOLS, **AS_JSON)
        self.assertEqual(reply.arguments, ANSWER)

    def test_schema_in_a_structural_tag(self):
        call = {"begin": "<call=look>", "schema": SCHEMA, "end": "</call>"}
        tag = {"type": "structural_tag", "structures": [call], "triggers": ["<call="]}
        invalid = '<call=look>{"city": 7}</call>'
        reply = Server("qwen3", backend="guidance").chat(invalid, response_format=tag, **OFF)
        self.assertNotEqual(reply.content, invalid)

    def test_messages_text_held_back(self):
        fields = {"messages": QUESTION, "max_tokens": 64, "stream": True}
        stream = events(self.python.post("messages", f"{self.thought}Oslo <", **fields))
        text = "".join(event.get("delta", {}).get("text", "") for event in stream)
        self.assertEqual(text.strip(), "Oslo <")

    def test_messages_arguments_that_are_no_object(self):
        fields = {"messages": QUESTION, "max_tokens": 256, "tool_choice": {"type": "any"}}
        output = self.thought + self.call("true")
        reply = self.python.post("messages", output, tools=MESSAGES_TOOLS, **fields)
        self.assertEqual(reply.status, 200, reply.body)

    def test_rust_opener_in_the_answer(self):
        answer = '{"tag": "<think>"}'
        self.assertEqual(self.rust.chat(self.thought + answer).content, answer)

    def test_rust_arguments_that_are_no_object(self):
        self.assertEqual(self.rust.chat(self.thought + self.call("true"), **FORCED).content, "")

    def test_answer_that_skips_the_thinking(self):
        self.assertEqual(self.python.chat(PROSE).content, PROSE)


class Qwen3Thinking(unittest.TestCase):
    def test_switch_that_the_template_lacks(self):
        server = Server("qwen3-thinking-2507", reasoning_parser="qwen3")
        reply = server.chat(f"Any.\n</think>\n\n{PROSE}", **OFF)
        self.assertEqual(reply.content.strip(), PROSE)


class Gemma4(unittest.TestCase):
    python, rust = Server("gemma4"), Server("gemma4", front_end="rust")

    def test_forced_call_is_not_forced(self):
        for server in (self.python, self.rust):
            with self.subTest():
                self.assertNotEqual(server.chat(PROSE, **FORCED).content, PROSE)

    def test_opener_in_a_tool_result(self):
        messages = after_a_tool("It starts with <|channel>")
        reply = self.python.chat(PROSE, messages=messages, **OFF, **AS_JSON)
        self.assertNotIn(PROSE, reply.body)

    def test_markers_in_an_answer_without_thinking(self):
        for answer in ('{"tag": "<|channel>"}', '{"tag": "<channel|>"}'):
            with self.subTest(answer):
                self.assertEqual(self.python.chat(answer, **OFF).content, answer)

    def test_answer_that_starts_like_the_label(self):
        reply = self.python.chat("<|channel>thought\nAny.<channel|>thought\nOslo", **ON)
        self.assertEqual(reply.content, "thought\nOslo")

    def test_text_in_one_step_with_the_label(self):
        steps = {"in_one_step": True, "cut_off": True, "stream": True}
        self.assertEqual(self.python.chat("Well<|channel>thought", **steps, **ON).content, "Well")

    def test_call_marker_behind_a_stop_string(self):
        call = '<|tool_call>call:look{city:<|"|>Oslo<|"|>}<tool_call|>'
        output = f"<|channel>thought\nAny.<channel|>{call}"
        reply = self.python.chat(output, tools=TOOLS, stop=["ABCDE"], stream=True, **ON)
        self.assertEqual(reply.content, "")

    def test_space_before_held_back_text(self):
        reply = self.python.chat("<|channel>thought\nIf a <", cut_off=True, stream=True, **ON)
        self.assertEqual(reply.reasoning, "If a <")

    def test_call_in_one_step_with_a_closer(self):
        call = '<|tool_call>call:look{city:<|"|>a<channel|>b<|"|>}<tool_call|>'
        output = f"<|channel>thought\nAny.<channel|>{call}"
        reply = self.python.chat(output, in_one_step=True, tools=TOOLS, stream=True, **ON)
        self.assertEqual(reply.content, "")

    def test_messages_thinking_enabled(self):
        def prompt_tokens(thinking):
            fields = {"messages": QUESTION, "max_tokens": 2048, "thinking": thinking}
            return events(self.python.post("messages", PROSE, **fields))[0]["usage"]["input_tokens"]

        # This template turns thinking on with a token in the system turn.
        enabled = prompt_tokens({"type": "enabled", "budget_tokens": 1024})
        self.assertGreater(enabled, prompt_tokens({"type": "disabled"}))

    def test_rust_schema_with_tools(self):
        reply = self.rust.chat(ANSWER, tools=TOOLS, **AS_JSON)
        self.assertEqual(reply.status, 200, reply.body)

    def test_rust_call_under_a_schema(self):
        call = '<|tool_call>call:look{city:<|"|>Oslo<|"|>}<tool_call|>'
        self.assertIn("Oslo", self.rust.chat(call, tools=TOOLS).arguments)
        reply = self.rust.chat(call, tools=TOOLS, **AS_JSON)
        if reply.status == 400 and "builds no tool-call grammar" in reply.body:
            self.skipTest("this release refuses the request: see test_rust_schema_with_tools")
        self.assertEqual(reply.status, 200, reply.body)
        self.assertIn("Oslo", reply.arguments, reply.body)

    def test_rust_opener_without_its_label(self):
        self.assertEqual(self.rust.chat(f"<|channel><channel|>{PROSE}", **ON).content, PROSE)


class Nemotron3(unittest.TestCase):
    def call(self, parameters):
        return f"{OPENED}\n<tool_call>\n<function=look>\n{parameters}</function>\n</tool_call>"

    def test_rust_repeated_opener(self):
        reply = Server("nemotron-v3", front_end="rust").chat(f"<think>{OPENED}{PROSE}")
        self.assertEqual(reply.reasoning, "Any.")

    def test_argument_behind_a_ref(self):
        tools = tool_with({"to": {"$ref": "#/$defs/Place"}}, **{"$defs": {"Place": SCHEMA}})
        output = self.call(f"<parameter=to>\n{ANSWER}\n</parameter>\n")
        reply = Server("nemotron-v3").chat(output, tools=tools)
        self.assertEqual(json.loads(reply.arguments), {"to": {"city": "Oslo"}})

    def test_forced_call_without_arguments(self):
        fields = {"tools": tool_with({}), "tool_choice": "required", "max_tokens": 128}
        server = Server("nemotron-v3")
        reply = server.chat(self.call(""), return_token_ids=True, **fields)
        written = server.decode(events(reply)[0]["choices"][0]["token_ids"])
        self.assertIn("<function=look>\n</function>", written)

    def test_null_switch_that_the_template_never_sees(self):
        # The prompt ends with the opener, as it does when the switch is left out.
        reply = Server("nemotron-v3").chat(f"Any.\n</think>\n{PROSE}", **NULL)
        self.assertEqual(reply.content.strip(), PROSE)

    def test_rust_call_without_a_closer(self):
        output = self.call("<parameter=city>\nOslo\n</parameter>\n").replace("</think>", "")
        reply = Server("nemotron-v3", front_end="rust").chat(output, tools=TOOLS)
        self.assertIn("Oslo", reply.arguments, reply)


class DeepSeekV31(unittest.TestCase):
    python = Server("deepseek-v3.1", real=True)

    def test_raw_prompt_inside_reasoning(self):
        output = f" will do.</think>{ANSWER}"
        self.assertEqual(completion(self.python, "<｜Assistant｜><think>Any city", output), output)

    def test_opener_in_the_answer(self):
        answer = '{"tag": "<think>"}'
        reply = self.python.chat(f"Any.</think>{answer}", **THINKING)
        self.assertEqual(reply.content, answer)

    def test_prompt_that_has_closed_reasoning(self):
        # The template knows only `thinking`, so it closes the reasoning.
        self.assertEqual(self.python.chat(PROSE, reasoning_effort="low").content, PROSE)

    def test_opener_in_the_reasoning(self):
        output = f"It starts with <think> here.</think>{PROSE}"
        whole, streamed = (self.python.chat(output, stream=s, **THINKING) for s in (False, True))
        self.assertEqual(whole.reasoning, streamed.reasoning)

    def test_stop_string_that_never_comes(self):
        output = f"Any city will do.</think>{PROSE}"
        reply = self.python.chat(output, stop=["ABCDE"], stream=True, **THINKING)
        self.assertEqual(reply.content, PROSE)

    def test_call_in_one_step(self):
        call = f"<｜tool▁call▁begin｜>look<｜tool▁sep｜>{ANSWER}<｜tool▁call▁end｜>"
        output = f"<｜tool▁calls▁begin｜>{call}<｜tool▁calls▁end｜>"
        reply = self.python.chat(output, in_one_step=True, tools=TOOLS, stream=True)
        self.assertEqual(reply.arguments, ANSWER)

    def test_deepseek_call_behind_a_stop_string(self):
        call = f"<｜tool▁call▁begin｜>look<｜tool▁sep｜>{ANSWER}<｜tool▁call▁end｜>"
        output = f"<｜tool▁calls▁begin｜>{call}<｜tool▁calls▁end｜>"
        reply = self.python.chat(output, tools=TOOLS, stop=["ABCDE"], stream=True)
        self.assertEqual(reply.content, "")

    def test_tool_result(self):
        reply = self.python.chat(PROSE, messages=after_a_tool("It is wet."), tools=TOOLS)
        self.assertEqual(reply.status, 200, reply.body)

    def test_tools_reach_the_prompt(self):
        self.assertIn("look", self.python.prompt(tools=TOOLS))

    def test_reasoning_tokens_after_an_open_prompt(self):
        self.assertGreater(reasoning_tokens(self.python.chat(OPENED + PROSE, **THINKING)), 0)

    def test_messages_thinking_disabled(self):
        fields = {"messages": QUESTION, "max_tokens": 64, "thinking": {"type": "disabled"}}
        blocks = events(self.python.post("messages", PROSE, **fields))[0]["content"]
        self.assertEqual([block["type"] for block in blocks], ["text"])

    def test_call_without_a_closer(self):
        call = f"<｜tool▁call▁begin｜>look<｜tool▁sep｜>{ANSWER}<｜tool▁call▁end｜>"
        output = f"Any.<｜tool▁calls▁begin｜>{call}<｜tool▁calls▁end｜>"
        reply = self.python.chat(output, tools=TOOLS, **THINKING)
        self.assertEqual(reply.arguments, ANSWER, reply)

    def test_effort_in_responses(self):
        fields = {"input": "Name a city.", "reasoning": {"effort": "medium"}}
        items = events(self.python.post("responses", PROSE, **fields))[0]["output"]
        self.assertEqual([item["type"] for item in items], ["message"])


class GptOss(unittest.TestCase):
    python, rust = Server("gpt-oss", real=True), Server("gpt-oss", real=True, front_end="rust")
    thought = "<|channel|>analysis<|message|>Any.<|end|><|start|>assistant"
    final = "<|channel|>final<|message|>"

    def test_output_cut_off_in_a_header(self):
        reply = self.python.chat(self.thought + "<|channel|>final", cut_off=True)
        self.assertEqual(reply.content, "")

    def test_header_that_the_grammar_offers(self):
        output = f"{self.thought}<|channel|>final json<|message|>{ANSWER}"
        self.assertEqual(self.python.chat(output, **AS_JSON).content, ANSWER)

    def test_stop_string_in_the_answer(self):
        reply = self.python.chat(f"{self.thought}{self.final}Oslo. Q: Another?", stop=["Q:"])
        self.assertEqual(reply.content.strip(), "Oslo.")

    def test_continued_message(self):
        begun = [*QUESTION, {"role": "assistant", "content": "Here it is:"}]
        going_on = {"continue_final_message": True, "add_generation_prompt": False}
        replies = [
            events(self.python.chat(" Oslo.", messages=begun, return_token_ids=True, **fields))[0]
            for fields in (going_on, {})
        ]
        self.assertNotEqual(*(reply["prompt_token_ids"] for reply in replies))

    def test_harmony_with_a_schema(self):
        reply = Server("gpt-oss", real=True, backend="guidance").chat(
            self.final + ANSWER, **AS_JSON
        )
        self.assertEqual(reply.status, 200, reply.body)

    def test_messages_cut_off_in_a_call(self):
        output = '<|channel|>commentary to=functions.look json<|message|>{"city": "Os'
        fields = {"messages": QUESTION, "tools": MESSAGES_TOOLS}
        reply = self.python.post("messages", output, cut_off=True, **fields)
        self.assertEqual(reply.status, 200, reply.body)

    def test_responses_unknown_channel(self):
        output = f"<|channel|>analysis?<|message|><|end|><|start|>assistant{self.final}{PROSE}"
        reply = self.python.post("responses", output, input="Name a city.")
        self.assertEqual(reply.status, 200, reply.body)

    def test_rust_schema_from_the_first_token(self):
        reply = self.rust.chat(self.thought + self.final + ANSWER, **AS_JSON)
        self.assertEqual((reply.status, reply.content), (200, ANSWER), reply.body)

    def test_rust_stop_string_in_the_answer(self):
        reply = self.rust.chat(f"{self.thought}{self.final}Oslo. Q: Another?", stop=["Q:"])
        self.assertEqual(reply.content.strip(), "Oslo.")

    def test_rust_output_cut_off_in_a_header(self):
        reply = self.rust.chat(self.thought + "<|channel|>final", cut_off=True)
        self.assertEqual(reply.status, 200, reply.body)


class Glm(unittest.TestCase):
    def test_opener_reopens_reasoning(self):
        answer = '{"tag": "<think>"}'
        self.assertEqual(Server("glm-4.7").chat(OPENED + answer).content, answer)


class Kimi(unittest.TestCase):
    server = Server("kimi-k2.5")

    def test_continued_answer_without_turn_boundaries(self):
        messages = [*QUESTION, {"role": "assistant", "content": "Here:"}]
        continued = {"continue_final_message": True, "add_generation_prompt": False}
        self.assertEqual(self.server.chat(PROSE, messages=messages, **continued).content, PROSE)

    def test_effort_that_the_template_never_sees(self):
        self.assertEqual(self.server.chat(OPENED + PROSE, reasoning_effort="none").content, PROSE)


class KimiThinking(unittest.TestCase):
    def test_closer_of_an_earlier_turn(self):
        messages = [*QUESTION, {"role": "assistant", "content": "Lima."}, *QUESTION]
        server = Server("kimi-k2-thinking")
        reply = server.chat(f"<think>{OPENED}{PROSE}", messages=messages, stream=True)
        self.assertEqual(reply.content, PROSE)


class Laguna(unittest.TestCase):
    server = Server("laguna-s-2.1")

    def test_thinking_on_by_default(self):
        self.assertEqual(self.server.chat(OPENED + PROSE).content, PROSE)

    def test_forced_laguna_call(self):
        self.assertNotEqual(self.server.chat(OPENED + PROSE, **FORCED, **ON).content, PROSE)

    def test_text_after_a_call(self):
        call = "<tool_call>look<arg_key>city</arg_key><arg_value>Oslo</arg_value></tool_call>"
        whole, streamed = (
            self.server.chat(OPENED + call + PROSE, tools=TOOLS, stream=stream, **ON).content
            for stream in (False, True)
        )
        self.assertEqual(streamed, whole)


class MiniMax(unittest.TestCase):
    server = Server("minimax-m2", reasoning_parser="minimax_m2_append_think")

    def test_unsplit_stream_with_tools(self):
        self.assertIn(OPENED, self.server.chat(OPENED + PROSE, tools=TOOLS, stream=True).content)

    def test_call_in_unsplit_reasoning(self):
        call = '<invoke name="look"><parameter name="city">Oslo</parameter></invoke>'
        output = f"Maybe <minimax:tool_call>{call}</minimax:tool_call></think>{PROSE}"
        self.assertIn(PROSE, self.server.chat(output, tools=TOOLS).content)


class MiniCpm(unittest.TestCase):
    def test_thinking_off_by_default(self):
        self.assertEqual(Server("minicpm-v-4.5").chat(ANSWER).content, ANSWER)


class Qwen38(unittest.TestCase):
    server = Server("qwen3.8", real=True)

    def test_two_system_messages(self):
        reply = self.server.chat(OPENED + PROSE, messages=[*TWO_SYSTEMS, *QUESTION])
        self.assertEqual(reply.status, 200, reply.body)

    def test_effort_that_the_template_refuses(self):
        reply = self.server.chat(OPENED + PROSE, reasoning_effort="high")
        self.assertEqual(reply.status, 200, reply.body)


class SmolLm3(unittest.TestCase):
    def test_second_system_message_reaches_the_prompt(self):
        self.assertIn("capitals", Server("smollm3").prompt(messages=[*TWO_SYSTEMS, *QUESTION]))


class K2Horizon(unittest.TestCase):
    def test_earlier_turn_without_reasoning(self):
        messages = [*QUESTION, {"role": "assistant", "content": "Lima."}, *QUESTION]
        reply = Server("k2-horizon").chat(f"Any.</ifm|think>{PROSE}", messages=messages)
        self.assertEqual(reply.status, 200, reply.body)


class SeedOss(unittest.TestCase):
    server = Server("seed-oss")

    def call(self, city):
        function = f"<function=look>\n<parameter=city>{city}</parameter>\n</function>"
        return f"<seed:tool_call>\n{function}\n</seed:tool_call>"

    def test_seed_oss_last_line_break(self):
        output = "<seed:think>Any.</seed:think>" + self.call("Oslo\n")
        reply = self.server.chat(output, tools=TOOLS)
        self.assertEqual(json.loads(reply.arguments), {"city": "Oslo\n"})

    def test_opener_in_one_step_with_the_stop_token(self):
        output = "<seed:think>Any." + self.call("Oslo")
        self.assertEqual(self.server.chat(output, tools=TOOLS, **WITH_THE_STOP).content, "")

    def test_list_as_python_writes_it(self):
        call = "<function=look>\n<parameter=stops>['Oslo']</parameter>\n</function>"
        output = f"<seed:think>Any.</seed:think>\n<seed:tool_call>\n{call}\n</seed:tool_call>"
        reply = self.server.chat(output, tools=tool_with({"stops": {"type": "array"}}))
        self.assertEqual(json.loads(reply.arguments), {"stops": ["Oslo"]})


class Step3(unittest.TestCase):
    server = Server("step3")

    def test_step3_indented_argument(self):
        parameter = '<steptml:parameter name="city">  Oslo</steptml:parameter>'
        invoke = f'<steptml:invoke name="look">{parameter}</steptml:invoke>'
        call = f"<｜tool_call_begin｜>function<｜tool_sep｜>{invoke}<｜tool_call_end｜>"
        output = f"{OPENED}<｜tool_calls_begin｜>{call}<｜tool_calls_end｜>"
        reply = self.server.chat(output, tools=TOOLS)
        self.assertEqual(json.loads(reply.arguments), {"city": "  Oslo"})

    def test_step3_repeated_opener(self):
        self.assertEqual(self.server.chat(f"<think>{OPENED}{PROSE}").reasoning, "Any.")

    def test_step3_call_in_one_step(self):
        city = '<steptml:parameter name="city">Oslo</steptml:parameter>'
        call = f'function<｜tool_sep｜><steptml:invoke name="look">\n{city}\n</steptml:invoke>'
        calls = f"<｜tool_calls_begin｜>\n<｜tool_call_begin｜>{call}<｜tool_call_end｜>\n"
        output = f"{OPENED}\n{calls}<｜tool_calls_end｜>"
        reply = self.server.chat(output, tools=TOOLS, stream=True, in_one_step=True)
        self.assertIn("Oslo", reply.arguments, reply)

    def test_step3_closer_of_an_earlier_turn(self):
        earlier = {"role": "assistant", "content": "<think>\nAny.\n</think>\nLima."}
        messages = [*QUESTION, earlier, *QUESTION]
        reply = self.server.chat(OPENED + PROSE, messages=messages, stream=True)
        self.assertEqual(reply.content, PROSE)


class Ernie(unittest.TestCase):
    def test_ernie_calls_in_one_step(self):
        call = f'\n<tool_call>\n{{"name": "look", "arguments": {ANSWER}}}\n</tool_call>\n'
        reply = Server("ernie-4.5").chat(OPENED + call * 2, tools=TOOLS, **WITH_THE_STOP)
        self.assertEqual(reply.arguments, ANSWER * 2)

    def test_ernie_answer_in_one_step(self):
        output = f"{OPENED}\n\n<response>\n{ANSWER}\n</response>"
        reply = Server("ernie-4.5").chat(output, tools=TOOLS, stream=True, in_one_step=True)
        self.assertIn(ANSWER, reply.content)

    def test_ernie_call_after_text(self):
        call = f'<tool_call>\n{{"name": "look", "arguments": {ANSWER}}}\n</tool_call>'
        output = f"{OPENED}\n\n<response>\n{PROSE}\n</response>{call}"
        reply = Server("ernie-4.5").chat(output, tools=TOOLS)
        self.assertEqual(reply.arguments, ANSWER, reply)

    def test_ernie_wrapper_in_a_stream(self):
        output = f"{OPENED}\n\n<response>\n{PROSE}\n</response>"
        self.assertEqual(Server("ernie-4.5").chat(output, stream=True).content.strip(), PROSE)


class Plamo(unittest.TestCase):
    server = Server("plamo-3")

    def block(self, name, text):
        return f"<|plamo:begin_{name}:plamo|>{text}<|plamo:end_{name}:plamo|>"

    def test_plamo_call_with_the_stop_token(self):
        arguments = self.block("tool_arguments", f"<|plamo:constrain|>json<|plamo:msg|>{ANSWER}")
        call = self.block("tool_request", self.block("tool_name", "look") + arguments)
        output = self.block("think", "Any.") + self.block("tool_requests", call)
        self.assertEqual(self.server.chat(output, tools=TOOLS, **WITH_THE_STOP).arguments, ANSWER)

    def test_reasoning_tokens_of_split_characters(self):
        reply = self.server.chat(self.block("think", "𠮷") + PROSE)
        self.assertGreater(reasoning_tokens(reply), 0)


class Command3(unittest.TestCase):
    def test_call_counted_as_reasoning(self):
        call = f'{{"tool_call_id": "0", "tool_name": "look", "parameters": {ANSWER}}}'
        action = f"<|START_ACTION|>[{call}]<|END_ACTION|>"
        unclosed, closed = (
            reasoning_tokens(Server("command3").chat(thought + action, tools=TOOLS))
            for thought in ("<|START_THINKING|>Any.", "<|START_THINKING|>Any.<|END_THINKING|>")
        )
        self.assertEqual(unclosed, closed)

    def test_command_schema_with_thinking_off(self):
        output = f"<|START_RESPONSE|>{PROSE}<|END_RESPONSE|>"
        off = {"chat_template_kwargs": {"reasoning": False}}
        self.assertNotIn(PROSE, Server("command3").chat(output, **off, **AS_JSON).content)

    def test_forced_command_call(self):
        output = f"<|START_THINKING|>Any.<|END_THINKING|><|START_RESPONSE|>{PROSE}<|END_RESPONSE|>"
        self.assertNotIn(PROSE, Server("command3").chat(output, **FORCED).content)


class Olmo3(unittest.TestCase):
    def test_reasoning_tokens_of_a_parser_that_does_not_count(self):
        reply = Server("olmo-3-think").chat(f"<think>{OPENED}{PROSE}")
        self.assertGreater(reasoning_tokens(reply), 0)

    def test_olmo_answer_in_one_step(self):
        reply = Server("olmo-3-think").chat(OPENED + PROSE, stream=True, in_one_step=True)
        self.assertEqual(reply.content, PROSE, reply)

    def test_olmo_line_break_after_the_closer(self):
        reply = Server("olmo-3-think").chat(f"Any.\n</think>\n\n{PROSE}", **AS_JSON)
        self.assertNotIn(PROSE, reply.content)

    def test_olmo_answer_that_ends_like_a_marker(self):
        reply = Server("olmo-3-think").chat("Any.\n</think>\n\nIf a <", stream=True)
        self.assertEqual(reply.content.strip(), "If a <")

    def test_olmo_reasoning_that_is_cut_off(self):
        self.assertEqual(Server("olmo-3-think").chat("Any.", cut_off=True).content, "")


class Granite(unittest.TestCase):
    server = Server("granite-3.2")
    output = f"Here is my thought process: Any. Here is my response: {PROSE}"

    def test_granite_schema(self):
        self.assertNotIn(PROSE, self.server.chat(self.output, **THINKING, **AS_JSON).content)

    def test_granite_stream_in_one_step(self):
        reply = self.server.chat(self.output, stream=True, in_one_step=True, **THINKING)
        self.assertEqual((reply.reasoning.strip(), reply.content.strip()), ("Any.", PROSE))

    def test_granite_reasoning_that_is_cut_off(self):
        reply = self.server.chat("Here is my thought process: Any.", cut_off=True, **THINKING)
        self.assertEqual(reply.content, "")


class Hunyuan(unittest.TestCase):
    server = Server("hunyuan-a13b")
    thought, answer = "<think>\nAny.\n</think>\n", f"<answer>\n{PROSE}\n</answer>"

    def test_hunyuan_wrapper_with_thinking_off(self):
        self.assertEqual(self.server.chat(self.answer, **OFF).content.strip(), PROSE)

    def test_hunyuan_other_line_breaks(self):
        reply = self.server.chat(f"<think>\nAny.</think>{self.answer}", stream=True)
        self.assertIn(PROSE, reply.content, reply)

    def test_hunyuan_several_tokens_in_a_step(self):
        reply = self.server.chat(self.thought + self.answer, stream=True, in_one_step=True)
        self.assertNotIn("InternalServerError", reply.body)

    def test_hunyuan_marker_of_a_streamed_call(self):
        call = f'<tool_calls>[{{"name": "look", "arguments": {ANSWER}}}]</tool_calls>'
        reply = self.server.chat(
            f"{self.thought}<answer>\n{call}\n</answer>", tools=TOOLS, stream=True
        )
        self.assertNotIn("<tool_calls>", reply.content)

    def test_hunyuan_wrapper_in_a_stream(self):
        reply = self.server.chat(self.thought + self.answer, stream=True)
        self.assertEqual(reply.content.strip(), PROSE)


class MiniMaxM3(unittest.TestCase):
    def test_schema_with_thinking_mode_enabled(self):
        on = {"chat_template_kwargs": {"thinking_mode": "enabled"}}
        reply = Server("minimax-m3").chat(f"Any.</mm:think>{PROSE}", **on, **AS_JSON)
        self.assertNotIn(PROSE, reply.content)


class Muse(unittest.TestCase):
    def test_muse_schema(self):
        reply = Server("muse-spark").chat(f" to=user<|message|>{PROSE}", **AS_JSON)
        self.assertNotIn(PROSE, reply.content)


class ResponseTemplate(unittest.TestCase):
    server = Server("response-template")
    call = f'<tool_call>\n{{"name": "look", "arguments": {ANSWER}}}\n</tool_call>'

    def test_response_template_forced_call(self):
        reply = self.server.chat(self.call, **OFF, **FORCED)
        self.assertEqual(reply.status, 200, reply.body)

    def test_response_template_call_without_a_closer(self):
        reply = self.server.chat(f"<think>\nAny.\n{self.call}", tools=TOOLS)
        self.assertIn("Oslo", reply.arguments, reply)


class Ripple(unittest.TestCase):
    def test_ripple_reasoning_under_a_schema(self):
        reply = Server("ripple").chat(f"<think>\nAny.\n</think>\n\n{ANSWER}", **ON, **AS_JSON)
        self.assertIn("Any.", reply.reasoning, reply)


if __name__ == "__main__":
    unittest.main()
