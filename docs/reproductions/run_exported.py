"""Run tests that `thinkcheck explain --test` wrote for vLLM or SGLang, on a scripted server.

    python docs/reproductions/run_exported.py --python ENGINE_ENVIRONMENT test_one.py test_two.py

The engine's real server is started on loopback, with no weights. Its model writes the test's
OUTPUT in the test's steps, which are never merged. The exit status is pytest's.
"""

import argparse
import ast
import os
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from thinkcheck.core.errors import InputError, SubjectError, UnsupportedError
from thinkcheck.core.exchange import Request, Script
from thinkcheck.engines.registry import start_engine
from thinkcheck.engines.remote.engine import RemoteEngine
from thinkcheck.engines.worker.script_store import ScriptedRequest, ScriptStore
from thinkcheck.engines.worker.serve_command import ServerConfig
from thinkcheck.formats.sources import Sources
from thinkcheck.formats.tokenize_case import token_texts
from thinkcheck.suite.family import find_family, load_families
from thinkcheck.suite.options import Options


def constants_of(test_file):
    """SERVER, OUTPUT and REQUEST, read without running the file."""
    names = ("SERVER", "OUTPUT", "REQUEST")
    try:
        found = {
            name: ast.literal_eval(node.value)
            for node in ast.parse(test_file.read_bytes()).body
            if isinstance(node, ast.Assign) and (name := ast.unparse(node.targets[0])) in names
        }
        return [found[name] for name in names]
    except OSError as error:
        raise InputError(f"{test_file}: cannot read it: {error.strerror}") from None
    except (KeyError, SyntaxError, ValueError):
        raise InputError(f"{test_file}: it is no exported test of a server") from None


def model_of(server):
    families = load_families([Path(path) for path in server.get("families", ())])
    family, template = find_family(server["family"], families), server.get("chat_template")
    sources = {"named_models": [f"{family.name}={server['tokenizer']}"]}
    if server["tokenizer"] == "stand-in":
        sources = {"tokenizers": "embedded"}
    options = Options(chat_template=template and Path(template), **sources)
    return Sources(options, families).load(family)


def script_of(output, model):
    ids, stop_id = [token for _, step in output for token in step], None
    sizes = [len(step) for _, step in output]
    if ids and ids[-1] in model.stop_ids:
        stop_id = ids.pop()
        sizes = sizes[:-1] if sizes[-1] == 1 else sizes
    return Script((), tuple(ids), token_texts(ids, model), stop_id, tuple(sizes))


def serve(engine, model, server, request):
    tool_parser = server.get("tool_parser")
    config = ServerConfig(
        server["reasoning_parser"],
        None if tool_parser == "none" else tool_parser,
        backend=server.get("backend", "auto"),
    )
    folder = engine.folder(model)
    if budget := request.get("thinking_token_budget"):  # an engine may need a flag for it
        asked = Request({"thinking_token_budget": budget})
        config, _ = engine.worker.call("adapter", "admit", folder, config, asked, set_up=True)
    return engine.worker.call("adapter", "serve", folder, config, set_up=True)


def run(test_files, python):
    engines, models, status = {}, {}, 0
    with ExitStack() as stack:
        for test_file in test_files:
            server, output, request = constants_of(test_file)
            if (name := server["engine"]) not in engines:
                engines[name] = stack.enter_context(closing(start_engine(name, {}, python=python)))
            if not isinstance(engines[name], RemoteEngine):
                raise InputError(f"{test_file}: this script cannot start {name}")
            if (key := repr(server)) not in models:
                models[key] = model_of(server)
            address = serve(engines[name], models[key], server, request)
            scripted = ScriptedRequest(script_of(output, models[key]))
            ScriptStore(address.script_store).set_defaults(((), scripted))
            variables = os.environ | {"SERVER_URL": address.url, "no_proxy": "127.0.0.1"}
            command = [sys.executable, "-m", "pytest", "-p", "no:thinkcheck", test_file]
            status = max(status, subprocess.run(command, env=variables).returncode)
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--python", type=Path, required=True, help="the engine's environment")
    parser.add_argument("test_files", type=Path, nargs="+", metavar="TEST_FILE")
    arguments = parser.parse_args()
    try:
        sys.exit(run(arguments.test_files, arguments.python))
    except (InputError, SubjectError, UnsupportedError) as error:
        parser.exit(2, f"error: {error}\n")
