id: vllm-gemma4-thinking-unset
engine: vllm
title: With the thinking switch left out, the schema is never enforced
cause: >-
  The template's default is off. In 0.19.0, `is_reasoning_end` in `reasoning/basic_parsers.py` waits
  for a closer all the same. In 0.24.0, `parser/gemma4.py` takes the default for on. Messages has no
  way to set the switch there.
releases: [0.19.0, 0.24.0]
fixed_in: 0.29.0
refs: [vllm-project/vllm#39130, vllm-project/vllm#52430]
workaround: 'On 0.24.0, send `enable_thinking: false`.'
matchers:
  - parser: gemma4
    api: '!messages'
    check: [prompt, gate]
    traits: [thinking-off, switch-absent, '!raw-prompt']
    fault: bypass
    drafts: false
  - parser: gemma4
    check: stream
    traits: [thinking-off, switch-absent]
    fault: answer-in-reasoning
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: ['!skips-thinking', '!continued', '!prompt-has-opener']
    fault: bypass
    drafts: false
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: [prompt-has-opener, '!tool-result']
    fault: bypass
    drafts: false
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: [continued, thinking-off]
    fault: bypass
    drafts: false
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: continued-has-marker
    fault: bypass
    drafts: false
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: ['!prompt-has-opener', '!answer-starts-like-label', '!answer-has-closer',
      '!answer-has-opener']
    fault: [answer-in-reasoning, text-added]
    reply: content-empty
    streamed: true
    several_tokens_in_a_step: false
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: [prompt-has-opener, '!tool-result']
    fault: [answer-in-reasoning, text-added]
    reply: content-empty
    streamed: true
    several_tokens_in_a_step: false
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: ['!skips-thinking', '!continued', '!text-before-opener', '!reasoning-has-tool-marker']
    fault: stream-differs
    reply: content-empty
    streamed: true
    several_tokens_in_a_step: false
  - release: '0.24.*'
    parser: gemma4
    api: messages
    traits: [quoted-call, tool-choice-none]
    fault: text-added
    reply: content-has-tool-marker
    streamed: true
