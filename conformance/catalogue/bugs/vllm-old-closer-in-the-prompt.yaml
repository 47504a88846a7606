id: vllm-old-closer-in-the-prompt
engine: vllm
title: >-
  With a closer earlier in the prompt, as after a tool result, the schema is forced onto the
  reasoning, and a stream returns the reasoning as the answer
cause: >-
  `is_reasoning_end`, in `reasoning/basic_parsers.py` and then in `parser/engine/parser_engine.py`,
  goes by the last marker of the whole prompt, in whichever turn. SmolLM3's template has a closer in
  its system prompt.
releases: [0.19.0, 0.24.0]
fixed_in: 0.29.0
refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
signs:
  - parser: [qwen3, gemma4]
    case:
      - after-tool-result-on
      - '*-quotes-closer-on'
      - user-quotes-block-on
      - tool-call-in-a-loop[true]
    api: '!messages'
    fault: too-early
  - parser: [qwen3, gemma4]
    case:
      - after-tool-result-on
      - '*-quotes-closer-on'
      - user-quotes-block-on
      - tool-call-in-a-loop[true]
    check: stream
    fault: reasoning-in-answer
    got: ^(?!.*content ‹thought).*token by token
  - family: smollm3
    case:
      - '!reasoning-not-included'
      - '!reasoning-effort-none'
      - '!*[null]'
      - '!tool-marker-in-reasoning'
      - '!tool-call-drafted-in-reasoning'
    fault: too-early
  - family: smollm3
    case: '!*[null]'
    check: stream
    fault: [reasoning-in-answer, marker-leaked, stream-differs]
    got: ^reasoning nothing, .*token by token
  - {family: smollm3, case: tool-*-in-reasoning, fault: too-early, got: ^true|token ‹<think>›}
  - family: smollm3
    case: tool-*-in-reasoning
    fault: text-lost
    got: ^reasoning nothing, content ‹<think>
  - {release: 0.19.*, family: smollm3, case: tool-call-drafted-in-reasoning, fault: call-wrong}
  - {release: 0.19.*, family: smollm3, case: '*[null]', fault: [too-early, reasoning-in-answer]}
  # These APIs cannot turn thinking off or continue a message here, so the model reasons anew.
  - parser: qwen3
    case: [user-quotes-closer-off, 'tool-call-in-a-loop[false]']
    api: [messages, responses]
    fault: [too-early, reasoning-in-answer]
  - {parser: qwen3, case: continued-*, api: messages, check: stream, fault: reasoning-in-answer}
  - parser: qwen3
    case: [continued-*, after-tool-result-on, '*-quotes-closer-on', user-quotes-block-on, 'tool-call-in-a-loop[true]']
    api: messages
    fault: too-early
