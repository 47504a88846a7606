"""The commands that save one raw output of the real model, with its special tokens."""

from __future__ import annotations

import shlex

from ..formats.probe_messages import QUESTION

# The server renders and tokenizes the prompt, and its completions API runs no parser.
FROM_A_SERVER = f"""\
post() {{ curl -sS --fail "http://localhost:8000$1" -H 'Content-Type: application/json' -d @-; }}
echo '{{"messages": [{{"role": "user", "content": "{QUESTION}"}}]}}' | post /tokenize |
  jq '{{prompt: .tokens, max_tokens: 2000, skip_special_tokens: false,
       include_stop_str_in_output: true, no_stop_trim: true}}' |
  post /v1/completions | jq -j '.choices[0].text' > sample.txt"""

_PROGRAM = f"""\
import sys
from transformers import AutoModelForCausalLM, AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model = AutoModelForCausalLM.from_pretrained(sys.argv[1])
messages = [{{"role": "user", "content": "{QUESTION}"}}]
prompt = tokenizer.apply_chat_template(
    messages, add_generation_prompt=True, return_dict=True, return_tensors="pt")
output = model.generate(**prompt, max_new_tokens=2000)[0, prompt["input_ids"].shape[1]:]
print(tokenizer.decode(output, skip_special_tokens=False), end="")"""


def from_transformers(model: str) -> str:
    """`model` is a folder with the weights, or a hub name."""
    return f"python - {shlex.quote(model)} > sample.txt <<'EOF'\n{_PROGRAM}\nEOF"
