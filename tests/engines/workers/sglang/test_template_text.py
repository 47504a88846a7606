"""SGLang goes by the text of a template, so ours must read as the publisher's does."""

import json
import subprocess

import pytest
from samples import FAMILIES, WITH_TEMPLATES

pytestmark = pytest.mark.engines

DETECT = """
import json, pathlib, sys
from sglang.srt.entrypoints.openai.serving_chat import jinja_template_reads_variable as reads
from sglang.srt.parser.template_detection import detect_reasoning_pattern as detect

texts = (pathlib.Path(path).read_text("utf-8") for path in sys.argv[1:])
# Only for Muse does it matter whether the template reads the response format.
found = [(detect(t), "to=self" in t and reads(t, "response_format")) for t in texts]
print(json.dumps(list(map(repr, found))))
"""


def test_sglang_finds_the_same_in_our_template_as_in_the_publishers(engine_python, templates):
    names = [name for name in WITH_TEMPLATES if (templates / f"{name}.jinja").is_file()]
    paths = [FAMILIES[name].template_path for name in names]
    paths += [templates / f"{name}.jinja" for name in names]
    command = [engine_python("sglang==1.0.1"), "-c", DETECT, *paths]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found = json.loads(printed.splitlines()[-1])
    ours, theirs = found[: len(names)], found[len(names) :]
    assert len(set(theirs)) > 1
    assert dict(zip(names, ours, strict=True)) == dict(zip(names, theirs, strict=True))
