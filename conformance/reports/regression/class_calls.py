"""For a generated test: the calls of engines/builtin, written out for each shape of class.

A test cannot simply repeat the recorded calls, because a parser's answers decide which calls
follow. A fixed parser gets other calls than a broken one.
"""

from __future__ import annotations

PLAIN = {
    "ended_at": '''
        def reasoning_ends_after(steps):
            """The number of steps after which the parser first says so. 0 is the prompt."""
            parser, ids = new_parser(), list(PROMPT_IDS)
            if parser.is_reasoning_end(ids):
                return 0
            for count, (_, delta_ids) in enumerate(steps, start=1):
                ids = ids + delta_ids
                if hasattr(parser, "is_reasoning_end_streaming"):
                    ended = parser.is_reasoning_end_streaming(ids, delta_ids)
                else:
                    ended = parser.is_reasoning_end(ids)
                if ended:
                    return count
            return None
    ''',
    "predicate": '''
        def reasoning_ends_after(steps):
            """The number of steps after which the parser first says so. 0 is the prompt."""
            parser, ids = new_parser(), list(PROMPT_IDS)
            for count, delta_ids in enumerate([[], *(new for _, new in steps)]):
                ids = ids + delta_ids
                if parser.is_reasoning_end(ids):
                    return count
            return None
    ''',
    "started": """
        def started_parser():
            parser = new_parser()
            if hasattr(parser, "start"):
                parser.start(PROMPT_IDS)
            return parser
    """,
    "whole": """
        def whole_reply(steps):
            output = "".join(text for text, _ in steps)
            reasoning, content = started_parser().extract_reasoning(output, new_request())
            return {"reasoning": reasoning or "", "content": content or ""}
    """,
    "deltas": """
        def deltas_of(steps):
            parser, text, ids = started_parser(), "", []
            for delta_text, delta_ids in steps:
                yield parser.extract_reasoning_streaming(
                    text, text + delta_text, delta_text, ids, ids + delta_ids, delta_ids
                )
                text, ids = text + delta_text, ids + delta_ids
            if hasattr(parser, "finish"):
                yield parser.finish()
    """,
    "content_ids": """
        def content_ids_of(steps):
            return started_parser().extract_content_ids([one for _, ids in steps for one in ids])
    """,
}

_VLLM_ENDED_AT = '''
    def reasoning_ends_after(steps):
        """The number of steps after which the grammar starts. 0 is the prompt."""
        if new_parser().is_reasoning_end(PROMPT_IDS):
            return 0
        gate, ids = new_gate(), list(PROMPT_IDS)
        for count, (_, delta_ids) in enumerate(steps, start=1):
            ids = ids + delta_ids
            if ends_in(gate, ids, delta_ids):
                return count
        return None
'''
ENDS_IN = """
    def ends_in(gate, ids, delta_ids):
        found = gate.find_reasoning_end(delta_ids) if hasattr(gate, "find_reasoning_end") else None
        if found is not None:
            return found.offset < len(delta_ids)
        ends = range(len(ids), len(ids) - len(delta_ids), -1)
        return any([has_ended(gate, ids[:end], ids[end - 1 : end]) for end in ends])
"""
HAS_ENDED = """
    def has_ended(parser, ids, delta_ids):
        if hasattr(parser, "is_reasoning_end_streaming"):
            return parser.is_reasoning_end_streaming(ids, delta_ids)
        return parser.is_reasoning_end(ids)
"""
_PROMPTED = """
    def prompted_parser():
        parser = new_parser()
        if hasattr(parser, "is_reasoning_end"):
            parser.is_reasoning_end(PROMPT_IDS)
        if hasattr(parser, "set_prompt_token_ids"):
            parser.set_prompt_token_ids(PROMPT_IDS)
        return parser
"""

REASONING = {
    "gate": """
        def new_gate():  # the engine core has an instance of its own
            return Parser(tokenizer=TOKENIZER, chat_template_kwargs=dict(ARGUMENTS))
    """,
    "ended_at": _VLLM_ENDED_AT,
    "started": _PROMPTED,
    "whole": """
        def whole_reply(steps):
            output = "".join(text for text, _ in steps)
            reasoning, content = prompted_parser().extract_reasoning(output, new_request())
            return {"reasoning": reasoning or "", "content": content or ""}
    """,
}
UNIFIED = {
    "gate": """
        def new_gate():  # the engine core has an instance of its own
            parser = new_parser()
            return getattr(parser, "reasoning_parser", None) or parser
    """,
    "ended_at": _VLLM_ENDED_AT,
    "started": _PROMPTED,
    "whole": """
        def whole_reply(steps):
            reasoning, content, calls = prompted_parser().parse(
                "".join(text for text, _ in steps),
                new_request(),
                enable_auto_tools=True,
                model_output_token_ids=[one for _, ids in steps for one in ids],
            )
            calls = [(call.name, call.arguments) for call in calls or ()]
            return {"reasoning": reasoning or "", "content": content or "", "calls": calls}
    """,
    "deltas": """
        def deltas_of(steps):
            parser, request = new_parser(), new_request()
            for count, (delta_text, delta_ids) in enumerate(steps, start=1):
                yield parser.parse_delta(
                    delta_text=delta_text,
                    delta_token_ids=delta_ids,
                    request=request,
                    prompt_token_ids=PROMPT_IDS,
                    finished=count == len(steps),
                )
    """,
}

STREAMED_TEXT = """
    def streamed_reply(steps):
        deltas = [delta for delta in deltas_of(steps) if delta is not None]
        reasoning = [delta.reasoning or "" for delta in deltas]
        content = [delta.content or "" for delta in deltas]
        reply = {"reasoning": "".join(reasoning), "content": "".join(content)}
"""
STREAMED_CALLS = """
    calls = {}
    for part in (part for delta in deltas for part in delta.tool_calls or () if part.function):
        call = calls.setdefault(part.index, ["", ""])
        call[0] += part.function.name or ""
        call[1] += part.function.arguments or ""
    reply["calls"] = [calls[index] for index in sorted(calls)]
"""


def reasoning_deltas(*, by_deltas: bool, gets_every_delta: bool) -> list[str]:
    """The stream of vLLM's ReasoningParser. Two of its attributes choose the order of calls."""
    extract = _EXTRACT_A_DELTA if by_deltas else _EXTRACT_WITH_HISTORY
    step = [*extract[:-1]] if gets_every_delta else [*_BYPASS, *extract, *_AT_THE_END]
    if by_deltas and not gets_every_delta:
        step += _FLUSH_CONTENT
    loop = ["for delta_text, delta_ids in steps:", *(f"    {line}" for line in step)]
    ending = [*_FALLBACK]
    if by_deltas:
        condition = "" if gets_every_delta else "not ended and "
        ending += [f'if {condition}hasattr(parser, "finish_streaming"):']
        ending += ["    yield parser.finish_streaming()"]
    return ["def deltas_of(steps):", "\n".join([*_START, *loop, *ending])]


_START = (
    'parser, text, ids = new_parser(), "", []',
    'if hasattr(parser, "set_prompt_token_ids"):',
    "    parser.set_prompt_token_ids(PROMPT_IDS)",
    "ended = parser.is_reasoning_end(PROMPT_IDS)",
    'if not ended and hasattr(parser, "adjust_initial_state_from_prompt"):',
    "    parser.adjust_initial_state_from_prompt(PROMPT_IDS)",
)
_BYPASS = (
    "if ended:  # vLLM sends the rest as content, without the parser",
    "    yield SimpleNamespace(reasoning=None, content=delta_text)",
    "    continue",
)
# The last line of these two asks whether reasoning has ended.
_EXTRACT_A_DELTA = (
    "yield parser.extract_reasoning_streaming(",
    "    text, delta_text, delta_text, ids, delta_ids, delta_ids  # no earlier text or ids",
    ")",
    'ended = getattr(parser, "has_engine_confirmed_reasoning_end", bool)()',
)
_EXTRACT_WITH_HISTORY = (
    "yield parser.extract_reasoning_streaming(",
    "    text, text + delta_text, delta_text, ids, ids + delta_ids, delta_ids",
    ")",
    "text, ids = text + delta_text, ids + delta_ids",
    "ended = has_ended(parser, ids, delta_ids)",
)
_AT_THE_END = (
    'if ended and hasattr(parser, "extract_content_ids"):',
    "    parser.extract_content_ids(delta_ids)",
)
_FLUSH_CONTENT = (
    'if ended and hasattr(parser, "finish_streaming") and (last := parser.finish_streaming()):',
    "    yield SimpleNamespace(reasoning=None, content=last.content)",
)
_FALLBACK = (
    'if not ended and hasattr(parser, "get_streaming_fallback_content"):',
    "    fallback = parser.get_streaming_fallback_content(text, new_request())",
    "    yield SimpleNamespace(reasoning=None, content=fallback)",
)
