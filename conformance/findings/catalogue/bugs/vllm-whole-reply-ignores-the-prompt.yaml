id: vllm-whole-reply-ignores-the-prompt
engine: vllm
title: >-
  An unstreamed answer or call is returned as reasoning on DeepSeek-V3.1 with an effort,
  `enable_thinking` or Messages' `thinking: {type: disabled}`, and on several models after a
  continued answer
cause: >-
  `extract_reasoning` never sees that the prompt has closed reasoning. In chat and in Responses,
  `build_chat_params` turns an effort into `enable_thinking`, which
  `reasoning/deepseek_v3_reasoning_parser.py` reads and the template does not, so the model's
  thinking stays off. In Messages, `DisabledThinkingEffortResolver` in
  `entrypoints/anthropic/serving.py` sends the effort `low` for `disabled`.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
searched: >-
  vllm DeepSeek-V3.1 reasoning_effort enable_thinking deepseek_v3 parser answer in reasoning,
  content null
reproduction: [prompt_that_has_closed_reasoning, effort_in_responses, messages_thinking_disabled]
merged:
  vllm-prompt-has-closed-reasoning:
    - parser: [deepseek_r1, deepseek_v3, poolside_v1, hy_v3, k2_horizon, minimax_m3, kimi_k3]
      check: [gate, split]
      status: fail
      traits: [continued, thinking-on]
      fault: answer-in-reasoning
    - parser: deepseek_v3
      check: [gate, split]
      traits: 'field:reasoning_effort'
      fault: answer-in-reasoning
    - parser: deepseek_v3
      check: [gate, split]
      traits: template-arguments
      fault: answer-in-reasoning
    - parser: deepseek_v3
      served: '*enable_thinking*true*'
      check: [gate, split, calls]
      traits: thinking-off
      fault: [answer-in-reasoning, marker-leaked, call-lost]
      reply: '!reasoning-empty'
    - {parser: [ernie45, holo2, hy_v4, step3], traits: continued-has-marker, fault: stream-differs}
    - {parser: minimax_m2_append_think, traits: continued, fault: stream-differs}
    - parser: deepseek_v3
      api: [chat, messages]
      traits: ['field:reasoning_effort', call, prompt-closed]
      fault: [call-lost, marker-leaked]
      reply: reasoning-has-tool-marker
      streamed: false
  vllm-responses-deepseek-effort:
    - {parser: deepseek_v3, api: responses, fault: switch-ignored}
    - parser: deepseek_v3
      api: responses
      traits: ['!answer-has-opener', '!field:reasoning_effort', '!continued']
      fault: [answer-in-reasoning, call-lost, marker-leaked]
      reply: '!reasoning-empty'
      streamed: false
    - parser: deepseek_v3
      api: responses
      traits: ['!answer-has-opener', '!reasoning-has-opener', '!opener-repeated']
      fault: stream-differs
      reply: reasoning-empty
      streamed: true
      several_tokens_in_a_step: false
  vllm-messages-thinking-disabled:
    - parser: deepseek_v3
      api: messages
      traits: [thinking-off, '!field:reasoning_effort']
      fault: [answer-in-reasoning, call-lost, marker-leaked]
      reply: '!reasoning-empty'
      streamed: false
