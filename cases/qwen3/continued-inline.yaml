# A continued message whose text holds the markers. These templates keep them.
format: 1
family: [qwen3, qwen3.5, qwen3.8, nemotron-v3]
cases:
  - id: continued-with-its-markers
    why: The client wrote the reasoning and its closer into the message's text, so the answer has begun.
    enable_thinking: true
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "<think>\nAny city will do.\n</think>\n\nHere it is:"}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'
