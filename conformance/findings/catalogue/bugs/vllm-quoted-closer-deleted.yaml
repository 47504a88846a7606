id: vllm-quoted-closer-deleted
engine: vllm
title: A closer that is quoted in the answer or in a call's argument is deleted
cause: >-
  The transition tables in `parser/`, such as those of `qwen3.py` and `gemma4.py`, swallow a closer
  in content, and the reasoning pass runs over calls too. A comment in `qwen3.py` gives the aim: to
  drop a closer that the model repeats. The tool parser `qwen3_coder` uses the same table.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: [closer_in_the_answer, closer_in_arguments]
matchers:
  - parser: [qwen3, nemotron_v3, gemma4, seed_oss]
    traits: answer-has-closer
    fault: text-lost
    reply: '!content-has-closer'
  - parser: [qwen3, nemotron_v3, gemma4, seed_oss]
    traits: [answer-has-closer, call]
    fault: call-wrong
  - parser: [granite_thinking_parser, qwen4, ripple, zaya]
    traits: [answer-has-closer, '!closer-spelled-out']
    fault: [text-lost, call-wrong, stream-differs]
  - parser: ['deepseek_v4*', 'glm4*', kimi_k2, ling3, mimo, minicpmv, minimax_m2, step3p5]
    traits: [answer-has-closer, '!closer-spelled-out']
    fault: [text-lost, call-wrong]
    reply: '!content-has-closer'
  - parser: plamo3
    traits: [answer-has-closer, '!closer-spelled-out']
    fault: [text-lost, call-wrong, stream-differs]
  - parser: thinkcheck
    tool_parser: qwen3_coder
    traits: answer-has-closer
    fault: text-lost
    reply: '!content-has-closer'
