id: vllm-stop-string-in-reasoning
engine: vllm
title: A `stop` string that occurs in the reasoning ends the reply before its answer
cause: '`check_stop_strings` in `v1/engine/detokenizer.py` searches all of the output.'
advisory: true
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#52393, vllm-project/vllm#38499]
matchers:
  - {traits: meets-stop-string, fault: text-lost, reply: content-empty}
