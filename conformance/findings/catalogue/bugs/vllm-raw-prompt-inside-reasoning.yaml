id: vllm-raw-prompt-inside-reasoning
engine: vllm
title: >-
  On `/v1/completions`, the schema is forced onto reasoning that the prompt has opened, or on Gemma
  4 onto reasoning that the model has yet to open
cause: >-
  A completion has no template arguments, so `deepseek_v3`, `poolside_v1` and `gemma4` take thinking
  for off, and `openai_gptoss` always answers that reasoning has ended.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: raw_prompt_inside_reasoning
matchers:
  - engine: [vllm, vllm-rust]
    parser: [deepseek_v3, gemma4, openai_gptoss, poolside_v1]
    traits: [raw-prompt, '!prompt-closed']
    fault: too-early
  - {parser: hy_v3, traits: [raw-prompt, '!prompt-closed'], fault: too-early}
