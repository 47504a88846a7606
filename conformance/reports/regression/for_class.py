"""A test of a parser class. It makes the calls that the built-in engine made."""

from __future__ import annotations

import keyword
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...apis.chat import ChatCodec
from ...core.exchange import Ids, Request, Script
from ...core.results import Result
from ...engines.builtin.calls import RequestView
from ...engines.builtin.registry import PARSERS
from ...engines.builtin.replay import pieces
from ...engines.builtin.shapes import derives_from_vllm, is_a_parser_engine, parses_calls, shape_of
from ...engines.builtin.vllm_front_end import FrontEnd, as_served
from ...formats.model import Model
from ...runner.failing_replay import FailingReplay
from . import class_calls
from .assertions import ended_at_assertion, reply_assertions
from .source import GeneratedTest, NotExportableError, comment, literal

_DOCSTRING = """
    A regression test for a reasoning parser, written by `thinkcheck explain --test`.

    It needs pytest, transformers, the parser and its tokenizer.
"""
_CALLS = {
    "plain": class_calls.PLAIN,
    "reasoning": class_calls.REASONING,
    "unified": class_calls.UNIFIED,
}


def stand_in_folder(test_file: Path) -> Path:
    """Where the stand-in tokenizer is saved, since only thinkcheck can build it."""
    return test_file.with_name(f"{test_file.stem}_tokenizer")


def class_test(
    replay: FailingReplay, failure: Result, parser_class: Any, spec: str, test_file: Path
) -> GeneratedTest:
    writer = _ClassTestWriter(replay, parser_class)
    writer.load_parser(spec, test_file)
    writer.load_tokenizer(test_file)
    writer.test.test(failure, *writer.body())
    return writer.test


class _ClassTestWriter:
    def __init__(self, replay: FailingReplay, parser_class: Any) -> None:
        self.test = GeneratedTest(_DOCSTRING)
        self._replay, self._class, self._model = replay, parser_class, replay.case.model
        self._shape = shape_of(parser_class)
        self._calls = _CALLS[self._shape]
        self._is_real = self._shape != "plain" and derives_from_vllm(parser_class)
        self._front_end, self._script = None, replay.script
        if self._shape != "plain":
            self._front_end = FrontEnd(as_served(parser_class), self._model, replay.request)
            prompt_ids = self._front_end.rendered_prompt(replay.script.prompt_ids)
            self._script = replace(replay.script, prompt_ids=prompt_ids)

    def load_parser(self, spec: str, test_file: Path) -> None:
        test = self.test
        is_named = ":" in spec or spec in PARSERS.entries()
        source, name = PARSERS.locate(spec) if is_named else ("thinkcheck", "")
        is_file = source.endswith(".py")
        if not is_file and source.partition(".")[0] == "thinkcheck":
            raise NotExportableError("the parser is a part of thinkcheck, so a test would need it")
        words = name.split(".") if is_file else [*source.split("."), *name.split(".")]
        if not all(word.isidentifier() and not keyword.iskeyword(word) for word in words):
            raise NotExportableError("the parser's name cannot be written in Python")
        outer, dot, inner = name.partition(".")
        if is_file:
            test.standard_imports |= {"import runpy", "import sys"}
            test.setup += [
                f"PARSER_FILE = {test.path(Path(source), test_file)}",
                "sys.path.append(str(PARSER_FILE.parent))  # for the modules beside it",
                f"Parser = runpy.run_path(str(PARSER_FILE))[{outer!r}]{dot}{inner}",
            ]
        else:
            if _is_in_working_folder(source):
                test.standard_imports.add("import sys")
                test.setup.append(f"sys.path.append(str({test.path(Path.cwd(), test_file)}))")
            test.standard_imports.add("from importlib import import_module")
            test.setup.append(f"Parser = import_module({source!r}).{name}")
        if self._shape != "plain" and is_a_parser_engine(self._class):
            test.other_imports |= {
                "from vllm.parser.abstract_parser import DelegatingParser",
                "from vllm.parser.engine.adapters import make_adapters",
            }
            test.setup += [
                "# vLLM calls a ParserEngine through two adapters.",
                'reasoning_cls, tool_cls = make_adapters(type("Engine", (Parser,), {}))',
                'ADAPTERS = {"reasoning_parser_cls": reasoning_cls, "tool_parser_cls": tool_cls}',
                'Parser = type("Served", (DelegatingParser,), ADAPTERS)',
            ]

    def load_tokenizer(self, test_file: Path) -> None:
        test, model = self.test, self._model
        test.other_imports.add("from transformers import AutoTokenizer")
        if model.kind == "hub":
            name, _, revision = model.origin.partition("@")
            source = repr(name) + (f", revision={revision!r}" if revision else "")
        else:
            source = test.path(model.folder or stand_in_folder(test_file), test_file)
            kind = "a copy of" if model.folder else "a small stand-in for"
            test.setup += comment(f"This is {kind} the tokenizer of {_name_of(model)}.")
        test.setup.append(f"TOKENIZER = AutoTokenizer.from_pretrained({source})")
        if self._is_real:
            test.other_imports.add("from vllm.tokenizers.hf import get_cached_tokenizer")
            test.setup.append("TOKENIZER = get_cached_tokenizer(TOKENIZER)")

    def body(self) -> list[str]:
        """The statements of the test. The constants and functions that they use are added too."""
        replay, test = self._replay, self.test
        self._add_prompt(self._script.prompt_ids)
        match replay.capability:
            case "prompt":
                self._add_new_parser()
                call = "new_parser().is_reasoning_end(PROMPT_IDS)"
                right = replay.expectation.ended_at
                return [f"assert {call} is {right[0] == 0}" if right else call]
            case "boundary" | "predicate":
                return self._boundary_body()
            case "content_ids" if self._shape == "plain":
                self._add_steps(self._script, 0)
                self._add_new_parser()
                test.function(self._calls["started"])
                test.function(self._calls["content_ids"])
                right_ids = [list(ids) for ids in replay.expectation.content_ids]
                call = "list(content_ids_of(STEPS))"
                return [f"assert {call} in {literal(right_ids, 45)}" if right_ids else call]
            case "reply" | "tool_calls" | "stream" | "deltas":
                return self._reply_body(streamed=replay.capability in ("stream", "deltas"))
            case "content_ids":
                raise NotExportableError("vLLM asks for content ids only in the middle of a stream")
        raise NotExportableError("a test cannot repeat what this check asks of the parser")

    def _boundary_body(self) -> list[str]:
        self._add_steps(self._script, 0)
        self._add_new_parser()
        if self._shape == "plain":
            kind = "predicate" if self._replay.capability == "predicate" else "ended_at"
            self.test.function(self._calls[kind])
        else:
            for source in (self._calls["gate"], class_calls.HAS_ENDED, class_calls.ENDS_IN):
                self.test.function(source)
            self.test.function(self._calls["ended_at"])
        return ["ended_at = reasoning_ends_after(STEPS)", ended_at_assertion(self._replay)]

    def _reply_body(self, *, streamed: bool) -> list[str]:
        replay, test = self._replay, self.test
        needs_whole = not streamed or replay.expectation.whole is not None
        lines = self._add_text_steps(replay.request.lag if streamed else 0)
        steps = "steps" if lines else "STEPS"
        self._add_new_parser()
        if needs_whole or self._shape != "plain":
            self._add_new_request()
        if needs_whole or self._shape == "plain":
            test.function(self._calls["started"])
        if needs_whole:
            test.function(self._calls["whole"])
        if streamed:
            self._add_stream()
            lines.append(f"reply = streamed_reply({steps})")
        if needs_whole:
            lines.append(f"{'whole' if streamed else 'reply'} = whole_reply({steps})")
        return [*lines, *reply_assertions(test, replay, has_calls=parses_calls(self._class))]

    def _add_stream(self) -> None:
        test = self.test
        if self._front_end and self._shape == "reasoning":
            parser = self._front_end.new_parser()
            by_deltas = bool(getattr(parser, "engine_based_streaming", False))
            every = bool(getattr(parser, "opens_reasoning_in_content", False))
            test.standard_imports.add("from types import SimpleNamespace")
            if not (by_deltas or every):
                test.function(class_calls.HAS_ENDED)
            test.function(
                *class_calls.reasoning_deltas(by_deltas=by_deltas, gets_every_delta=every)
            )
        else:
            test.function(self._calls["deltas"])
        test.function(
            class_calls.STREAMED_TEXT,
            class_calls.STREAMED_CALLS if parses_calls(self._class) else "",
            'reply["deltas"] = reasoning + content'
            if self._replay.expectation.most_in_a_delta
            else "",
            "return reply",
        )

    def _add_prompt(self, prompt_ids: Ids) -> None:
        prompt = self._model.decode(list(prompt_ids))
        if tuple(self._model.encode(prompt)) == prompt_ids:
            self.test.constant("PROMPT", prompt)
            self.test.constants.append(
                "PROMPT_IDS = TOKENIZER.encode(PROMPT, add_special_tokens=False)"
            )
        else:
            self.test.constant("PROMPT_IDS", list(prompt_ids), f"The prompt: {prompt}")

    def _add_steps(self, script: Script, lag: int, name: str = "STEPS", note: str = "") -> None:
        note = note or "The text and the token ids of each step of the output."
        if lag:
            note += f" The request has a stop string, so the text runs {lag} characters behind."
        self.test.constant(name, [(text, list(ids)) for text, ids in pieces(script, lag)], note)

    def _add_text_steps(self, lag: int) -> list[str]:
        """Returns the statements that choose `steps`, if the parser has a say in them."""
        script = self._script
        if self._front_end is None:
            self._add_steps(script, lag)
            return []
        stop = ("",) * (len(script.ids) - len(script.output_ids))
        texts = script.output_texts + stop
        kept = replace(script, output_ids=script.ids, output_texts=texts, stop_id=None)
        self._add_steps(kept, lag)
        if (detokenized := self._front_end.detokenized(script)) == kept:
            return []
        note = "The same steps, if `adjust_request` lets vLLM skip the special tokens."
        self._add_steps(detokenized, lag, "SKIPPED_STEPS", note)
        return ["steps = SKIPPED_STEPS if new_request().skip_special_tokens else STEPS"]

    def _add_new_parser(self) -> None:
        request, test = self._replay.request, self.test
        if self._front_end is None:
            test.constant("ARGUMENTS", request.chat_template_kwargs, "The template's arguments.")
            test.function("""
                def new_parser():
                    return Parser(TOKENIZER, chat_template_kwargs=dict(ARGUMENTS))
            """)
            return
        test.constant(
            "ARGUMENTS", self._front_end.template_arguments(), "The template's arguments."
        )
        tools = ""
        if self._shape == "unified":
            tools = f"{self._request_expression()}.tools, "
        test.function(
            "def new_parser(arguments=ARGUMENTS):",
            'options = {"chat_template_kwargs": dict(arguments), "model_config": None}',
            f"return Parser(TOKENIZER, {tools}**options)",
        )

    def _add_new_request(self) -> None:
        test, request = self.test, self._request_expression()
        if self._front_end is None:
            test.function("def new_request():", f"return {request}")
            return
        note = "vLLM's renderer builds a parser of its own, to adjust the request."
        test.constant("RENDERER_ARGUMENTS", self._front_end.renderer_arguments(), note)
        named = "request=" if self._shape == "unified" else ""
        test.function(
            "def new_request():",
            f"request, parser = {request}, new_parser(RENDERER_ARGUMENTS)",
            f"""
            if hasattr(parser, "set_prompt_token_ids"):
                parser.set_prompt_token_ids(PROMPT_IDS)
            if hasattr(parser, "adjust_request"):
                request = parser.adjust_request({named}request)
            return request
            """,
        )

    def _request_expression(self) -> str:
        test, request = self.test, self._replay.request
        if self._is_real:
            test.other_imports.add(
                "from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest"
            )
            fields = ChatCodec().body(Request({"messages": []} | request.without("prompt").fields))
        else:
            test.standard_imports.add("from types import SimpleNamespace")
            view = self._front_end.chat_request(request) if self._front_end else None
            fields = vars(view or RequestView.of(request))
        if not any(line.startswith("REQUEST =") for line in test.constants):
            test.constant("REQUEST", fields)
        return f"{'ChatCompletionRequest' if self._is_real else 'SimpleNamespace'}(**REQUEST)"


def _is_in_working_folder(module: str) -> bool:
    """thinkcheck imports from the working folder, and pytest does not."""
    top = module.partition(".")[0]
    return top in sys.modules and (Path(top).is_dir() or Path(f"{top}.py").is_file())


def _name_of(model: Model) -> str:
    return model.family.repository or model.family.name
