id: vllm-template-omits-system-text
engine: vllm
title: On SmolLM3, the model is not shown a second system message, or `/think` within the first
cause: >-
  The publisher's template reads only the first message as a system prompt, and cuts its switch word
  out of that, even from `</think>`. vLLM renders it as it is.
releases: [0.35.0, 0.36.0]
reproduction: second_system_message_reaches_the_prompt
matchers:
  - family: 'smollm3*'
    traits: several-system-messages
    fault: not-shown
    reply: [system-not-shown, template-omits-it]
  - family: 'smollm3*'
    traits: prompt-has-closer
    fault: not-shown
    reply: [system-not-shown, template-omits-it]
