id: vllm-tool-marker-in-reasoning
engine: vllm
title: Reasoning that mentions the tool marker, or drafts a call, loses the answer
cause: >-
  The transition tables in `parser/`, such as those of `qwen3.py` and `gemma4.py`, end reasoning at
  the marker. The tool parser then takes the rest for a call; `hermes` sends no text after it.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: [tool_marker_in_reasoning, call_drafted_in_reasoning]
signs:
  - parser: [qwen3, nemotron_v3, gemma4, seed_oss]
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: [text-lost, reasoning-in-answer]
    got: ^reasoning ‹(No|Maybe)›
  - parser: [qwen3, nemotron_v3, gemma4, seed_oss]
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: [stream-differs, call-wrong]
  - parser: [qwen3, nemotron_v3, gemma4, seed_oss]
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: too-early
    got: token ‹(?!<think>|<\|channel>|No›|Maybe›)
  - parser: [granite_thinking_parser, qwen4, ripple, zaya]
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: [text-lost, stream-differs, call-wrong]
  - parser: [granite_thinking_parser, qwen4, zaya]
    case: tool-call-drafted-in-reasoning
    fault: too-early
  - parser: [deepseek_v4*, glm4*, kimi_k2, ling3, mimo, minicpmv, minimax_m2, step3p5]
    case: [tool-marker-in-reasoning, tool-call-drafted-in-reasoning]
    fault: [text-lost, reasoning-in-answer, stream-differs, call-wrong, too-early]
    got: '^(reasoning ‹(No|Maybe)›|the call|the grammar refused the reasoning token ‹(<| is))'
  - {parser: plamo3, case: tool-*-in-reasoning, fault: [text-lost, stream-differs, call-wrong]}
