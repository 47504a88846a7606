id: vllm-call-with-a-closer-in-one-step
engine: vllm
title: >-
  A call that quotes the closer is streamed as content, if one step holds it and the end of
  reasoning
cause: >-
  `extract_content_ids` in `parser/engine/parser_engine.py` cuts at the last closer, so the tool
  parser never gets the id of its marker.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: call_in_one_step_with_a_closer
signs:
  - parser: [qwen3, nemotron_v3, gemma4]
    case: closer-in-arguments*
    check: stream
    fault: marker-leaked
    got: 'content ‹<\|?tool_call>.*in one step'
  - {parser: seed_oss, case: closer-in-arguments*, fault: marker-leaked, got: in one step}
  - parser: [kimi_k2, ling3, mimo, minicpmv, minimax_m2, step3p5]
    case: closer-in-arguments*
    check: stream
    fault: marker-leaked
    got: 'content ‹<\S*tool_call.*in one step'
