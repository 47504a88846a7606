id: vllm-gemma4-thinking-off
engine: vllm
title: With thinking off, the schema is never enforced
cause: >-
  `is_reasoning_end` in `reasoning/basic_parsers.py` waits for a closer, which the prompt lacks and
  the model never writes.
releases: [0.19.0, 0.22.0, 0.23.0]
fixed_in: 0.24.0
refs: [vllm-project/vllm#39130]
signs:
  - parser: gemma4
    case: ['*-off', '*-off[false]', '*-off[null]', '*[false]']
    api: '!messages'
    check: [prompt, gate]
    fault: bypass
    got: '^(false|invalid text got through: ‹[^›]*›)$'
  - {parser: gemma4, case: 'tool-choice-*[false]', fault: unforced, got: Oslo\.›$}
  - parser: gemma4
    case: tool-choice-*[false]
    check: calls
    fault: [call-lost, call-wrong]
    got: content nothing$|^the call ‹get_weather\("<\|tool_call>
  - parser: gemma4
    case: ['!*[absent]', '!raw-*', '!thinking-skipped', '!continued-*', '!reasoning-effort-*']
    api: responses
    check: gate
    fault: bypass
    got: Oslo\.›$
  - parser: gemma4
    case: tool-choice-*
    api: [responses, messages]
    fault: [unforced, call-lost]
    got: Oslo\.›$|^no call; reasoning nothing, content nothing$
  # Nothing constrains a named call, so the model's own spelling is taken for its arguments.
  - {parser: gemma4, case: tool-choice-named*, api: messages, fault: crash, got: JSONDecodeError}
  - {parser: gemma4, case: tool-choice-named*, api: responses, fault: call-wrong, got: '\("call:'}
