import json
import re
from dataclasses import replace

import pytest
from guides import shell
from markdown_it import MarkdownIt
from running import SHIPPED, run
from sample_audits import AUDIT, RECORD
from sample_findings import TERMINATION, TRACED
from sample_results import HOSTILE, failed, run_holding, run_of

from thinkcheck.core.results import TokenizerSource
from thinkcheck.core.trace import TraceStep, bounded
from thinkcheck.reports.bug_report import bug_report
from thinkcheck.reports.commands import command_needs, portable_command

EXPLAIN = "thinkcheck explain qwen3/a"
CREATE = "thinkcheck env create vllm==0.19.0 vllm-0.19.0 && "
PYTHON = "--python vllm-0.19.0/bin/python"


def fenced(text):
    tokens = MarkdownIt().parse(text)
    return {token.info: token.content for token in tokens if token.type == "fence"}


def test_it_holds_the_exchange_and_a_command_that_works_in_another_folder(tmp_path):
    finished = run(SHIPPED, keyword="gemma4/thinking-off[false]")
    text = bug_report(finished, finished.findings[0])
    assert json.loads(fenced(text)["json"])["chat_template_kwargs"] == {"enable_thinking": False}
    assert "<|turn>model" in text and "invalid text got through" in text
    source = SHIPPED.rpartition(":")[0]
    assert source not in text and "needs the reporter's `gemma4_shipped.py`" in text
    done = shell(f"cp {source} . && {fenced(text)['sh']}", tmp_path)
    assert done.returncode == 1 and "schema never enforced" in done.stdout


def test_on_an_engine_it_names_the_release_and_the_serve_command():
    served = "vllm serve Qwen/Qwen3-8B --reasoning-parser qwen3"
    finished = run_of(failed(engine="vllm 0.19.0", served=served))
    text = bug_report(finished, finished.findings[0])
    assert "`vllm 0.19.0`, started as" in text and fenced(text)["sh"] == f"{served}\n"


@pytest.mark.parametrize(
    ("engine", "command", "portable", "files"),
    [
        (
            "vllm 0.19.0",
            f"{EXPLAIN} --models /m --model qwen3=m --engine vllm --python /env/bin/python",
            f"{CREATE}{EXPLAIN} --engine vllm --tokenizers real {PYTHON}",
            (),
        ),
        (
            "builtin",
            f"{EXPLAIN} --parser /home/me/p.py:Mine --cases a.yaml --backend xgrammar",
            f"{EXPLAIN} --parser p.py:Mine --cases a.yaml --backend xgrammar --tokenizers real",
            ("p.py", "a.yaml"),
        ),
        (
            "vllm 0.19.0",
            "thinkcheck audit --release 0.19.0 --model-path /m "
            "-- vllm serve a/b --chat-template /etc/t.jinja",
            "thinkcheck audit --release 0.19.0 -- vllm serve a/b --chat-template t.jinja",
            ("t.jinja",),
        ),
        ("ollama 0.20.2", "curl http://127.0.0.1/a", "curl http://127.0.0.1/a", ()),
    ],
)
def test_a_portable_command_holds_no_path_of_this_machine(engine, command, portable, files):
    result = failed(engine=engine, command=command)
    finished = run_of(result, families={"qwen3": TokenizerSource("folder", "/m/qwen3", "")})
    assert portable_command(finished, result) == portable
    own = [line for line in command_needs(finished, result) if "needs the reporter's" in line]
    assert tuple(re.findall("`(.*?)`", "".join(own))) == files


@pytest.mark.parametrize(
    ("engine", "command", "tokenizer", "said", "unsaid"),
    [
        (RECORD.engine, AUDIT, "folder", ["2 GB", "`org/chat` from the", "a stand-in"], []),
        (RECORD.engine, AUDIT, "embedded", ["used the stand-in"], ["local folder"]),
        (RECORD.engine, AUDIT.replace("org/chat", "/m/chat"), "folder", ["`chat`"], ["hub"]),
        ("gateway", AUDIT.replace("-k", "--via u -k"), "hub", ["gateway", RECORD.engine], []),
        ("llama.cpp 9222", EXPLAIN, "embedded", ["on the `PATH`"], ["hub", "2 GB"]),
        ("builtin", EXPLAIN, "hub", ["HF_TOKEN"], ["stand-in", "2 GB", "PATH"]),
    ],
)
def test_a_command_says_what_it_needs(engine, command, tokenizer, said, unsaid):
    result = failed(engine=engine, command=command)
    finished = run_of(
        result,
        families={"qwen3": TokenizerSource(tokenizer, "org/chat", "")},
        audits=(replace(RECORD, gateway="u" if engine == "gateway" else None),),
    )
    needs = " ".join(command_needs(finished, result))
    assert [words for words in (*said, *unsaid) if words in needs] == said


def report_on(result):
    finished = run_of(result)
    return bug_report(finished, finished.findings[0])


def test_it_shows_each_call_and_the_first_mistake():
    assert (
        "\nfeed ‹</think>› [7] -> content ‹</think>›\n  ^ wrong: the closer is sent on\nfinish"
        in report_on(TRACED)
    )


def test_a_long_trace_says_how_many_steps_were_left_out():
    steps = [TraceStep("feed", f"t{n}", (n,), "", "bad" * (n == 500)) for n in range(1, 901)]
    text = report_on(replace(TRACED, evidence=replace(TRACED.evidence, trace=bounded(steps))))
    assert "[475 steps left out]\nfeed ‹t476›" in text and "[505]\n[395 steps left out]" in text
    assert "feed ‹t500› [500]\n  ^ wrong: bad" in text


def test_a_step_with_many_ids_shows_its_last_ones():
    steps = [TraceStep("feed", "", tuple(range(1000)), "", "bad")]
    text = report_on(replace(TRACED, evidence=replace(TRACED.evidence, trace=bounded(steps))))
    assert "feed […, 976, 977," in text and "998, 999]" in text


def test_a_backends_report_shows_its_grammar_and_tokens():
    text = report_on(TERMINATION)
    assert json.loads(fenced(text)["json"]) == {"type": "object"}
    assert "‹{}› ‹<|im_end|>›" in text and "\naccept ‹{}<|im_end|>x› [1, 2, 3] -> False" in text
    assert "What the model wrote" not in text and "**Backend:** `xgrammar`" in text


def test_other_peoples_text_changes_nothing_outside_code():
    def outside_code(words):
        finished = run_holding(words)
        page = MarkdownIt().render(bug_report(finished, finished.findings[0]))
        return re.sub(r"<code.*?</code>", "", page, flags=re.DOTALL)

    assert outside_code(HOSTILE) == outside_code("plain")
