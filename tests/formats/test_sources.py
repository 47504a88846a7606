import json
import re
import socket
import time
from contextlib import suppress
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from requirements import missing
from running import ROOT, embedded_model, run

from thinkcheck.core.errors import InputError
from thinkcheck.core.exchange import Request
from thinkcheck.formats import hub, sources
from thinkcheck.formats.tokenize_case import encode_pieces, token_texts
from thinkcheck.suite.case_file import Plain

QUICK = ("run", "--check", "prompt", "-k", "thinking-on")


@pytest.fixture(scope="module")
def stand_in():
    return embedded_model("qwen3")


@pytest.fixture
def silent_hub(tmp_path):
    """A hub on loopback that accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        endpoint = f"http://127.0.0.1:{server.getsockname()[1]}"
        yield server, {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "0"}


@given(st.lists(st.text(max_size=8) | st.sampled_from(["</think>", "\ufffd"])).map("".join))
def test_tokens_add_up_to_their_text_and_a_plain_piece_holds_no_marker(stand_in, text):
    for piece in (text, Plain(plain=text)):
        ids = encode_pieces([piece], stand_in)
        assert "".join(token_texts(ids, stand_in)) == text
    assert stand_in.added_ids.isdisjoint(ids)


def test_the_date_in_a_prompt_is_fixed():
    model = embedded_model("gpt-oss")
    prompt = model.template.render(
        model.tokenizer, Request({"messages": [{"role": "user", "content": "Hi"}]})
    )
    assert "Current date: 2026-01-01\n" in prompt


def test_other_ids_are_a_warning_and_the_parser_is_still_checked(stand_in, tmp_path):
    stand_in.save(tmp_path / "qwen3")
    finished = run("qwen3", tokenizers="real", models=tmp_path, keyword="thinking-off")
    assert finished.families["qwen3"].tokenizer == "folder"
    assert {r.check for r in finished.results if r.status != "pass"} == {"template"}
    assert finished.exit_status == 0


def test_another_familys_tokenizer_fails_the_template_check(stand_in, tmp_path):
    stand_in.save(tmp_path)
    finished = run("gemma4", tokenizers="auto", named_models=[f"gemma4={tmp_path}"])
    assert {r.check for r in finished.results if r.status != "skip"} == {"template"}
    assert finished.exit_status == 1


def test_a_folder_with_no_tokenizer_never_falls_back(tmp_path):
    with pytest.raises(InputError, match="holds no tokenizer"):
        run("qwen3", tokenizers="auto", models=tmp_path)
    with pytest.raises(InputError, match="no tokenizer here"):
        run("qwen3", tokenizers="auto", named_models=[f"qwen3={tmp_path}"])
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(InputError, match="cannot load the tokenizer"):
        run("qwen3", tokenizers="auto", named_models=[f"qwen3={tmp_path}"])


def test_a_silent_hub_is_given_up_on_and_the_summary_names_the_stand_ins(cli, silent_hub):
    server, env = silent_hub
    # Two processes share the families, and Qwen3 is the second family of one.
    done = cli(*QUICK, "--parser=qwen3", "--parser=gemma4", "--parser=gpt-oss", env=env)
    assert done.exit_code == 0
    assert re.search(
        r"real tokenizers .gemma4, gpt-oss, qwen3 ran on stand-ins", done.stdout.splitlines()[-2]
    )
    server.setblocking(False)
    requests = b""
    with suppress(BlockingIOError):
        while True:
            with server.accept()[0] as connection:
                requests += connection.recv(200)
    assert requests and b"Qwen" not in requests


def test_embedded_never_asks_the_hub(cli, silent_hub):
    server, env = silent_hub
    assert cli(*QUICK, "--parser", "qwen3", "--tokenizers", "embedded", env=env).exit_code == 0
    server.setblocking(False)
    with pytest.raises(BlockingIOError):
        server.accept()


@pytest.mark.parametrize("choice", [("--tokenizers", "real"), ("--model", "qwen3=some/model")])
def test_a_real_tokenizer_that_cannot_be_had_exits_2(cli, tmp_path, choice):
    env = {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = cli(*QUICK, "--parser", "qwen3", *choice, env=env)
    assert done.exit_code == 2 and "cannot get it from the hub" in done.stderr


def test_the_hub_gives_tokenizer_files_alone_and_the_commit_is_recorded(cli, tmp_path):
    arguments = ("--family", "smollm2", "--check", "template", "--json", tmp_path / "r.json")
    assert cli("run", *arguments, env={"HF_HOME": str(tmp_path)}).exit_code == 0
    source = json.loads((tmp_path / "r.json").read_text())["families"]["smollm2"]
    if source["tokenizer"] == "embedded":
        missing("the Hugging Face hub does not answer")
    assert re.fullmatch(r"HuggingFaceTB/SmolLM2-135M-Instruct@[0-9a-f]{40}", source["source"])
    assert {path.suffix for path in tmp_path.glob("hub/*/snapshots/*/*")} <= {".json", ".jinja"}


def test_a_download_that_stalls_is_ended(monkeypatch, silent_hub):
    for name, value in silent_hub[1].items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(hub, "STALL_SECONDS", 1)
    with pytest.raises(InputError, match="nothing came for 1 s"):
        hub.download("some/model")


def test_a_template_in_chat_template_json_is_used(stand_in, tmp_path):
    stand_in.save(tmp_path)
    (tmp_path / "chat_template.jinja").unlink()
    (tmp_path / "chat_template.json").write_text(
        json.dumps({"chat_template": stand_in.template.text})
    )
    named = [f"qwen3={tmp_path}"]
    assert run("qwen3", tokenizers="auto", named_models=named, keyword="g-off").exit_status == 0


def test_a_git_lfs_pointer_is_named(stand_in, tmp_path):
    stand_in.save(tmp_path)
    (tmp_path / "tokenizer.json").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(InputError, match=r"tokenizer\.json is only a Git LFS pointer"):
        run("qwen3", tokenizers="auto", named_models=[f"qwen3={tmp_path}"])


def test_a_familys_own_folder_beats_the_models_folder(stand_in, tmp_path):
    text = (ROOT / "chat_templates/qwen3.yaml").read_text().replace("name: qwen3", "name: mine")
    (tmp_path / "mine.yaml").write_text(f"{text}folder: own\n")
    (tmp_path / "mine.jinja").write_text(stand_in.template.text)
    for folder in ("own", "models/mine"):
        stand_in.save(tmp_path / folder)
    finished = run(
        tokenizers="real",
        models=tmp_path / "models",
        family_paths=[tmp_path / "mine.yaml"],
        families=["mine"],
        checks=["prompt"],
    )
    assert finished.families["mine"].source.endswith("own")


def test_a_hub_tokenizer_that_cannot_be_loaded_falls_back_only_by_default(tmp_path, monkeypatch):
    (tmp_path / "tokenizer.json").write_text("{")
    monkeypatch.setattr(hub.BestEffortHub, "find", lambda *_: (tmp_path, "some/model@1"))
    monkeypatch.setattr(sources, "download", lambda _: (tmp_path, "some/model@1"))
    keys = {"families": ["qwen3"], "checks": ["template"], "keyword": "g-off"}
    assert run(tokenizers="auto", **keys).families["qwen3"].tokenizer == "embedded"
    with pytest.raises(InputError, match="cannot load the tokenizer"):
        run(tokenizers="real", **keys)


def test_a_refusal_of_one_repository_costs_the_others_no_waiting_time(monkeypatch):
    import huggingface_hub

    def model_info(repository, **_):
        if repository == "gated/model":
            time.sleep(0.03)
            raise huggingface_hub.errors.HfHubHTTPError("403", response=Mock(headers={}))

    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    best_effort = hub.BestEffortHub()
    assert not best_effort._has_repository("gated/model")
    assert best_effort._wait_seconds_left == hub.MAX_WAIT_SECONDS and best_effort._has_repository(
        "open/model"
    )
