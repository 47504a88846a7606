# Why a parser of vLLM 0.35.0 or SGLang 1.0.1 has no family. `thinkcheck list parsers` shows it.
# A family file that names the parser outranks its reason, unless `despite_a_family` is set.
format: 1
gaps:
  - reason: vLLM serves Mistral models with Mistral's own tokenizer files and grammar
    despite_a_family: true
    engines:
      vllm: [mistral]
  - reason: it parses the control ids of Ergo's own SentencePiece tokenizer, which has no stand-in
    engines:
      sglang: [ergo]
  - reason: it has no family yet
    engines:
      vllm:
        - beam
        - cohere_command3
        - cohere_command4
        - deepseek_v4
        - deepseek_v41
        - ernie45
        - glm45
        - glm47
        - granite
        - granite_thinking_parser
        - hf
        - holo2
        - hunyuan_a13b
        - hy_v3
        - hy_v4
        - inkling
        - k2_horizon
        - kimi_k2
        - kimi_k3
        - ling3
        - mimo
        - minicpmv
        - minimax_m2
        - minimax_m2_append_think
        - minimax_m3
        - muse
        - muse_glimmer
        - musespark
        - olmo3
        - plamo3
        - poolside_v1
        - ripple
        - seed_oss
        - step3
        - step3p5
        - step5
        - zaya
      sglang:
        - apertus2509
        - beam
        - cohere_command4
        - deepseek-v4
        - deepseek-v41
        - dots
        - ernie55
        - flint
        - gigachat35
        - gigachat4
        - glm45
        - granite_thinking_parser
        - hunyuan
        - inkling
        - interns1
        - iquest_q1
        - k2_horizon
        - kimi
        - kimi_k2
        - kimi_k3
        - ling3
        - mimo
        - minimax
        - minimax-append-think
        - minimax-m3
        - mistral
        - muse
        - nanbeige
        - poolside_v1
        - qwen4
        - response_template
        - step3
        - step3p5
        - step5
        - xing4_0
