"""`llama-server`. Its slot shows the prompt, and its verbose log each token that was sampled."""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import InputError
from ...exchange import Observation, Request
from .process import environment, free_port
from .reciter import CONTEXT, write_gguf
from .server import SECONDS, SERVED_NAME, Pass, Server
from .vocabulary import Vocabulary

# These follow the operator's flags, and so outrank them.
_OWN_FLAGS = (
    *("--alias", SERVED_NAME, "--host", "127.0.0.1", "--offline", "--no-webui", "--no-warmup"),
    *("--mmap", "--device", "none", "--threads", "1", "--ctx-size", str(CONTEXT)),
    *("--parallel", "1", "--cache-ram", "0", "--slots", "--verbose"),
)


def build_of(program: Path) -> str:
    with tempfile.TemporaryDirectory(prefix="thinkcheck-") as home:
        try:
            said = subprocess.run(
                [program, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=environment(Path(home), {}),
                timeout=SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise InputError(f"{program}: cannot run it: {error}") from None
    build = re.search(rb"^version: (?:.*\bbuild )?(\d+)[ ,]", said.stdout + said.stderr, re.M)
    if not build:
        raise InputError(f"{program}: this is not llama-server: `--version` names no build")
    # conda-forge's packages all call themselves build 1.
    packages = program.resolve().parent.parent.glob("conda-meta/llama.cpp-[0-9]*.json")
    return next((package.name.split("-")[1] for package in packages), build[1].decode())


class LlamaServer(Server):
    def __init__(
        self,
        program: Path,
        vocabulary: Vocabulary,
        chat_template: str,
        flags: Sequence[str],
        variables: Mapping[str, str],
    ) -> None:
        super().__init__(program, vocabulary)
        self._chat_template, self._flags, self._variables = chat_template, flags, variables
        self._last_task: int | None = None

    def _count(self, prompt: str) -> int:
        return len(self._ask("/tokenize", {"content": prompt, "add_special": True})["tokens"])

    def _start(self, home: Path) -> Path:
        file, port = home / "model.gguf", free_port()
        write_gguf(file, self.vocabulary, self._chat_template)
        arguments = [*self._flags, "--model", file.name, "--port", str(port), *_OWN_FLAGS]
        variables = {**self._variables, "LLAMA_SERVER_SLOTS_DEBUG": "1"}
        self._launch(arguments, variables, port, f"listening on http://127.0.0.1:{port}")
        return file

    def _complete(self, prompt: str) -> str:
        text = self._ask("/completion", {"prompt": prompt, "n_predict": 8, "temperature": 0})
        self._last_task = self._ask("/slots")[0].get("id_task")
        return str(text["content"])

    def _passes(self, request: Request, seen: Observation) -> list[Pass]:
        slot = self._ask("/slots")[0]
        if (task := slot.get("id_task")) == self._last_task:
            return []
        self._last_task = task
        log = self._process.news_until(f"task {task} | stop processing", SECONDS)
        ids = list(map(int, re.findall(rf"task {task} \| n_decoded = .*? next token: +(\d+)", log)))
        vocabulary = self.vocabulary
        stopped = bool(ids) and ids[-1] in map(vocabulary.id_of, vocabulary.stops)
        text = b"".join(vocabulary.pieces[token] for token in ids[: len(ids) - stopped])
        return [Pass(slot["prompt"], text, stopped)]
