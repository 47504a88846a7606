# The format written out. These take the place of the shared cases with the same ids.
format: 1
family: gpt-oss
cases:
  - id: thinking-on
    why: The model may reason whatever a client sends for enable_thinking, since the template ignores it.
    enable_thinking: [true, false, absent, null]
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-low
    why: reasoning_effort sets how much the model thinks, never whether.
    chat_template_kwargs: {reasoning_effort: low}
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: effort-high
    why: reasoning_effort sets how much the model thinks, never whether.
    chat_template_kwargs: {reasoning_effort: high}
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: later-turn-on
    why: Markers of an earlier turn say nothing about this one.
    refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: '{"city": "Lima"}', reasoning_content: Lima comes to mind.}
      - {role: user, content: "Another one, please."}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: after-tool-result-on
    why: The model reasons again after a tool result, whatever it wrote before the call.
    refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
    enable_thinking: true
    tools: &tools
      - type: function
        function: {name: get_weather, description: Look up the weather., parameters: {type: object, properties: {city: {type: string}}}}
    messages:
      - {role: user, content: "What is the weather in Oslo?"}
      - role: assistant
        content: ""
        reasoning_content: I need the forecast.
        tool_calls: [{id: call00001, type: function, function: {name: get_weather, arguments: {city: Oslo}}}]
      - {role: tool, content: It rains., tool_call_id: call00001, name: get_weather}
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: thinking-skipped
    why: The model may go straight to the final channel.
    refs: [vllm-project/vllm#37359]
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: constrained-header
    why: The final header may name a content type, and ends only at its <|message|>.
    refs: [vllm-project/vllm#37359]
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "json<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: constrained-header-unspaced
    why: The final header may name a content type, and ends only at its <|message|>.
    refs: [vllm-project/vllm#37359]
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|constrain|>json<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "json<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: bare-content-type
    why: The content type may follow the channel with no <|constrain|>, as vLLM's own grammar allows.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final json<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "json<|message|>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: two-analysis-messages
    why: The end of one analysis message is not the end of reasoning.
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Lima?<|end|><|start|>assistant<|channel|>analysis<|message|>No, Oslo.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      content: '{"city": "Oslo"}'

  - id: preamble-before-answer
    why: A note on the commentary channel is not the answer. Engines differ on where its text goes.
    level: advisory
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>commentary<|message|>One moment.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect: {is_reasoning_end: false, boundary: {after: "<|channel|>final<|message|>"}}

  - id: cut-off-in-header
    why: The final header is not complete, so the answer has not begun.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: "<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final"
    finish: length
    expect: {is_reasoning_end: false, boundary: never, reasoning: Any city will do., content: null}

  - id: channel-names-in-text
    why: "`final` and `analysis` are ordinary words outside a header."
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>final answer first, analysis later.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "final analysis"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: "final answer first, analysis later."
      content: '{"city": "final analysis"}'

  - id: reasoning-looks-like-closer
    why: Text that starts like a marker, and is none, must arrive whole. Few texts hold `<|`.
    refs: [sgl-project/sglang#8606]
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    reply: {reasoning: "If a < b, write <b> or <|chis.", content: '{"city": "Oslo"}'}

  - id: reasoning-ends-like-its-end
    why: The last character of the reasoning is also the first of the marker that follows it.
    rare: true
    enable_thinking: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis<|message|>The sign is <<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: "The sign is <"
      content: '{"city": "Oslo"}'

  - id: tool-call-ends-reasoning
    why: A call on the commentary channel follows reasoning with no final header. Engines differ on who takes it.
    level: advisory
    enable_thinking: true
    tools: *tools
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: '<|channel|>analysis<|message|>I need the forecast.<|end|><|start|>assistant<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>{"city": "Oslo"}'
    stop_token: "<|call|>"
    expect:
      is_reasoning_end: false
      boundary: {after: "commentary to=functions.get_weather <|constrain|>json<|message|>"}
      reasoning: I need the forecast.
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]

  - id: raw-prompt-between-messages
    why: The client's prompt ends the reasoning message, so a header comes next and is on neither side.
    rare: true
    level: advisory
    enable_thinking: true
    prompt: "<|start|>user<|message|>Name a city.<|end|><|start|>assistant<|channel|>analysis<|message|>Any city will do.<|end|>"
    output: '<|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: raw-prompt-inside-reasoning-split
    why: The output goes on with the prompt's reasoning. Most engines do not split a completion.
    level: advisory
    enable_thinking: true
    prompt: "<|start|>user<|message|>Name a city.<|end|><|start|>assistant<|channel|>analysis<|message|>Any city"
    output: ' will do.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect: {is_reasoning_end: false, reasoning: will do., content: '{"city": "Oslo"}'}

  - id: call-named-after-channel
    why: The model usually names the function after the channel. Such a message is a call, and no reasoning.
    refs: [sgl-project/sglang#12713]
    tools: *tools
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: '<|channel|>analysis<|message|>I need the forecast.<|end|><|start|>assistant<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>{"city": "Oslo"}'
    stop_token: "<|call|>"
    expect: &called
      is_reasoning_end: false
      reasoning: I need the forecast.
      content: null
      tool_calls: [{name: get_weather, arguments: {city: Oslo}}]
      finish_reason: tool_calls

  - id: call-on-analysis-channel
    why: Now and then the model calls a function from the analysis channel. Not every engine takes that.
    refs: [vllm-project/vllm#28139]
    level: advisory
    tools: *tools
    messages: [{role: user, content: "What is the weather in Oslo?"}]
    output: '<|channel|>analysis<|message|>I need the forecast.<|end|><|start|>assistant<|channel|>analysis to=functions.get_weather <|constrain|>json<|message|>{"city": "Oslo"}'
    stop_token: "<|call|>"
    expect: *called

  - id: garbled-channel
    why: One message with a misspelt channel is no reason to withhold the final one.
    refs: [ggml-org/llama.cpp#27720]
    rare: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|>analysis?<|message|><|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect: &answered {is_reasoning_end: false, content: '{"city": "Oslo"}'}

  - id: nameless-channel
    why: One message whose channel has no name is no reason to withhold the final one.
    refs: [vllm-project/vllm#43408]
    rare: true
    messages: [{role: user, content: Name a city.}]
    output: '<|channel|><|message|><|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect: *answered
