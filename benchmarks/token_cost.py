"""What one streamed token costs a parser: its predicate and its extraction, deep in reasoning.

As a script, in vLLM's interpreter, it times vLLM's parser and then a plugin of thinkcheck's:

    token_cost.py FOLDER PARSER OPENER PLUGIN
"""

import sys
import time
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

MEASURED, REPEATS = 200, 15
ROUND = 50
LENGTHS = (1_000, 100_000)


def parser_on(family: str, models: Any = None) -> tuple[Callable[[], Any], Any, str]:
    """A maker of reference parsers, their tokenizer, and the text that opens reasoning."""
    from thinkcheck.engines.builtin.registry import PARSERS
    from thinkcheck.runner.plan import Plan
    from thinkcheck.suite.options import Options

    plan = Plan(Options(tokenizers="real" if models else "embedded", models=models))
    model = plan.runner.model(plan.families[family])
    parser_class, arguments = PARSERS.load(family), {"enable_thinking": True}
    opener = model.family.opener or ""
    return (
        lambda: parser_class(model.tokenizer, chat_template_kwargs=arguments),
        model.tokenizer,
        opener,
    )


def microseconds_per_token(
    make: Callable[[], Any], tokenizer: Any, opener: str, lengths: Sequence[int]
) -> list[float]:
    """The arguments are built once, outside the clock, since that is the engine's work."""
    head, word = (tokenizer.encode(text, add_special_tokens=False) for text in (opener, " think"))
    times: dict[int, list[float]] = {length: [] for length in lengths}
    for length in [*lengths] * REPEATS:
        ids, text, parser = head + word * length, opener + " think" * length, make()
        parser.extract_reasoning_streaming("", text, text, [], ids, ids)
        arguments = (text, text + " think", " think", ids, ids + word, word)
        start = time.perf_counter()
        for _ in range(MEASURED):
            assert not parser.is_reasoning_end_streaming(arguments[4], word)
            parser.extract_reasoning_streaming(*arguments)
        times[length].append((time.perf_counter() - start) / MEASURED * 1e6)
    return [min(each) for each in times.values()]


def microseconds_in_vllm(
    classes: Sequence[Any], tokenizer: Any, opener: str, lengths: Sequence[int]
) -> list[float]:
    """Processor time, for the calls that vLLM's scheduler and front end make at each step."""
    head, word = (tokenizer.encode(text, add_special_tokens=False) for text in (opener, " think"))
    times: dict[Any, list[float]] = {}
    for parser_class, length in product(classes, lengths):
        ids, text = head + word * length, opener + " think" * length
        parser = parser_class(tokenizer, chat_template_kwargs={"enable_thinking": True})
        parser.extract_reasoning_streaming("", text, text, [], ids, ids)
        times[parser] = []
    # All parsers take turns, in short rounds, so that a busy machine slows all of them alike.
    for parser in [*times] * REPEATS:
        start = time.process_time()
        for _ in range(ROUND):
            assert parser.find_reasoning_end(word).offset == len(word)
            delta = parser.extract_reasoning_streaming("", " think", " think", [], word, word)
            assert delta.reasoning and not parser.has_engine_confirmed_reasoning_end()
        times[parser].append((time.process_time() - start) / ROUND * 1e6)
    return [min(each) for each in times.values()]


if __name__ == "__main__":
    from vllm.reasoning import ReasoningParserManager
    from vllm.tokenizers import get_tokenizer

    folder, name, opening, plugin = sys.argv[1:]
    ReasoningParserManager.import_reasoning_parser(plugin)
    loaded = get_tokenizer(folder)
    classes = [ReasoningParserManager.get_reasoning_parser(one) for one in (name, "thinkcheck")]
    print(*microseconds_in_vllm(classes, loaded, opening, LENGTHS))
