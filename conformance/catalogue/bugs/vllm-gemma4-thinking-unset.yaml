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
signs:
  - parser: gemma4
    case: ['*-off[absent]', tool-call-by-default]
    api: '!messages'
    check: [prompt, gate]
    fault: bypass
    got: '^(false|invalid text got through: ‹[^›]*›)$'
  - release: 0.19.*
    parser: gemma4
    case: reasoning-effort-*
    api: '!messages'
    check: [prompt, gate]
    fault: bypass
    got: '^(false|invalid text got through: ‹[^›]*›)$'
  - {parser: gemma4, case: '*-off[absent]', check: stream, fault: answer-in-reasoning}
  - release: 0.24.*
    parser: gemma4
    case: ['!tool-result-quotes-opener-off', '!thinking-skipped', '!continued-without-reasoning-on']
    api: messages
    fault: bypass
    got: ^false$|Oslo\.›$
  - release: 0.24.*
    parser: gemma4
    case: ['!tool-result-quotes-opener-off', '!answer-starts-like-label', '!*er-in-answer*']
    api: messages
    fault: [answer-in-reasoning, text-added]
    got: ^reasoning ‹.*content nothing, streamed token by token
  - release: 0.24.*
    parser: gemma4
    case: [answer-ends-in-a-replacement-character, closer-spelled-out, stop-string-in-reasoning]
    api: messages
    fault: stream-differs
    got: content nothing, streamed token by token
