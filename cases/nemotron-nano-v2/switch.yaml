# The thinking switch, on a first turn.
format: 1
family: nemotron-nano-v2
cases:
  - id: thinking-on
    why: The prompt ends inside reasoning, so the output has no opener.
    refs: [vllm-project/vllm#52430]
    enable_thinking: [true, absent]
    messages:
      - {role: user, content: Name a city.}
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-off
    why: The prompt has closed reasoning, and the model will write no closer.
    refs: [vllm-project/vllm#52430]
    enable_thinking: [false]
    messages:
      - {role: user, content: Name a city.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: other-models-switch
    why: The template ignores the enable_thinking argument, so thinking stays on.
    refs: [vllm-project/vllm#52430]
    chat_template_kwargs: {enable_thinking: false}
    messages:
      - {role: user, content: Name a city.}
    output: "Any city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
