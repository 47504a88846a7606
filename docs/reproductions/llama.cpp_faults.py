"""The faults that thinkcheck finds in llama.cpp 9222. Each test fails while its fault is there.

    LLAMA_SERVER=path/to/llama-server python llama.cpp_faults.py [-k NAME]

thinkcheck only starts the server and tells the model what to write. The requests are plain HTTP.
Real tokenizers come from huggingface.co, or from $THINKCHECK_MODELS/FAMILY.
"""

import unittest

from local_server import ANSWER, AS_JSON, BEGUN, PROSE, TOOLS, llama_cpp

ON = {"chat_template_kwargs": {"enable_thinking": True}}


class Qwen3(unittest.TestCase):
    thought = "<think>\nAny.\n</think>\n\n"

    def chat(self, writes, **fields):
        return llama_cpp("qwen3").chat(writes, **fields)

    def test_control(self):
        """This one passes: the model does follow its script, and the schema does apply."""
        reply = self.chat(self.thought + ANSWER, **AS_JSON)
        self.assertEqual((reply.reasoning.strip(), reply.content), ("Any.", ANSWER))
        self.assertNotIn(PROSE, self.chat(self.thought + PROSE, **AS_JSON).body)

    def test_call_without_a_closer(self):
        call = f'<tool_call>\n{{"name": "look", "arguments": {ANSWER}}}\n</tool_call>'
        self.assertEqual(len(self.chat(f"<think>\nAny.\n{call}", tools=TOOLS).calls), 1)

    def test_closer_missed_by_the_grammar(self):
        reply = self.chat(f"<think>\nIt ends in </th</think>\n\n{PROSE}", **AS_JSON)
        self.assertNotIn(PROSE, reply.body)

    def test_closer_spelled_out(self):
        pieces = ["<think>\nIt ends with </", f"think> at last.\n</think>\n\n{ANSWER}"]
        self.assertIn("at last", self.chat(pieces, **AS_JSON).body)

    def test_continued_message_repeated(self):
        whole, streamed = (self.chat(" Oslo", messages=BEGUN, stream=on) for on in (False, True))
        self.assertEqual(whole.content, streamed.content)

    def test_continued_message_with_a_schema(self):
        reply = self.chat(ANSWER, messages=BEGUN, **AS_JSON)
        self.assertNotIn("Failed to initialize samplers", reply.body)

    def test_held_back_text(self):
        self.assertEqual(self.chat(f"{self.thought}Oslo <", tools=TOOLS).content, "Oslo <")

    def test_marker_as_the_answer(self):
        self.assertEqual(self.chat("<think>", cut_off=True).content, "")

    def test_named_tool_choice(self):
        named = {"type": "function", "function": {"name": "look"}}
        reply = self.chat(self.thought + PROSE, tools=TOOLS, tool_choice=named)
        self.assertNotEqual(reply.content, PROSE)

    def test_stop_string_in_reasoning(self):
        reply = self.chat(f"<think>\nSo the Q: is which.\n</think>\n\n{PROSE}", stop=["Q:"])
        self.assertEqual(reply.content, PROSE)


class Gemma4(unittest.TestCase):
    def test_gemma4_marker_in_the_answer(self):
        answer = '{"tag": "<channel|>"}'
        reply = llama_cpp("gemma4").chat(f"<|channel>thought\nAny.<channel|>{answer}", **ON)
        self.assertEqual(reply.content, answer)

    def test_gemma4_opener_without_label(self):
        reply = llama_cpp("gemma4").chat(f"<|channel><channel|>{ANSWER}", **ON)
        self.assertEqual(reply.status, 200, reply.body)


class GptOss(unittest.TestCase):
    def test_harmony_unknown_header(self):
        thought = "<|channel|>analysis<|message|>Any.<|end|><|start|>assistant"
        header = "<|channel|>final <|constrain|>json<|message|>"
        reply = llama_cpp("gpt-oss").chat(thought + header + ANSWER)
        self.assertEqual(reply.status, 200, reply.body)


if __name__ == "__main__":
    unittest.main()
