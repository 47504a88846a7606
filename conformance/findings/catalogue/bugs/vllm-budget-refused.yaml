id: vllm-budget-refused
engine: vllm
title: A request with `thinking_token_budget` gets HTTP 400
cause: >-
  `initialize_token_ids` in `config/reasoning.py` asks a parser that has no template arguments for
  its markers. `deepseek_v3` and `poolside_v1` then take thinking for off and name none.
  `openai_gptoss` and `minimax_m2_append_think` never do. 0.19.0 asks no parser, and must be given
  the markers in `--reasoning-config`.
advisory: true
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
intended:
  source: The error, from `v1/engine/input_processor.py`, names the flags that a budget needs.
matchers:
  - traits: 'field:thinking_token_budget'
    fault: refused
    error: reasoning_config is not configured
