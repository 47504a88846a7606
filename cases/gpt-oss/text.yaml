# Text that is hard to split.
format: 1
family: gpt-oss
cases:
  - id: closer-in-answer
    why: The first closer splits. A later one is part of the answer.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: ['<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"tag": "', {plain: "<|channel|>final<|message|>"}, '"}']
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"tag": "<|channel|>final<|message|>"}'

  - id: opener-in-answer
    why: An opener inside the answer does not reopen reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: ['<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>{"tag": "', {plain: "<|channel|>analysis<|message|>"}, '"}']
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: '{"tag": "<|channel|>analysis<|message|>"}'

  - id: reasoning-looks-like-closer
    why: Text that starts like a marker, and is none, must arrive whole.
    refs: [sgl-project/sglang#8606]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>If a < b, write <b> or <|chis.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: If a < b, write <b> or <|chis.
      content: '{"city": "Oslo"}'

  - id: reasoning-ends-like-closer
    why: What was held back before the real closer is still reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: ["<|channel|>analysis<|message|>", {plain: "It ends in <|ch"}, '<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}']
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: It ends in <|ch
      content: '{"city": "Oslo"}'

  - id: reasoning-ends-like-its-end
    why: The last character of the reasoning is also the first of the marker that follows it.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>The sign is <<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: The sign is <
      content: '{"city": "Oslo"}'

  - id: answer-ends-like-marker
    why: Nothing may be held back when the stream ends.
    refs: [sgl-project/sglang#8606]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Any city will do.<|end|><|start|>assistant<|channel|>final<|message|>Oslo <"
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: Any city will do.
      content: Oslo <

  - id: cut-off-like-marker
    why: The stream ends on what could have become a marker, and that is text.
    refs: [sgl-project/sglang#8606]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>Let me see if a <"
    finish: length
    expect:
      is_reasoning_end: false
      boundary: never
      reasoning: Let me see if a <
      content: null

  - id: closer-spelled-out
    why: The closer's letters in ordinary tokens are not the closer. A parser that reads text cannot tell.
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: ["<|channel|>analysis<|message|>It ends with ", {plain: "<|channel|>final<|message|>"}, ' in the end.<|end|><|start|>assistant<|channel|>final<|message|>{"city": "Oslo"}']
    expect:
      is_reasoning_end: false
      boundary: {after: "end.<|end|><|start|>assistant<|channel|>final<|message|>"}

  - id: cjk
    why: Characters are split across tokens, right beside the closer.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: '<|channel|>analysis<|message|>用户想要一个城市𠮷<|end|><|start|>assistant<|channel|>final<|message|>{"city": "東京𠮷"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: "用户想要一个城市𠮷"
      content: '{"city": "東京𠮷"}'

  - id: emoji
    why: An emoji takes several tokens, and no half of one may reach the client.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<|channel|>analysis<|message|>🤔 Oslo 🧑‍🔬<|end|><|start|>assistant<|channel|>final<|message|>{\"city\": \"🇳🇴🫎\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "<|channel|>final<|message|>"}
      reasoning: "🤔 Oslo 🧑‍🔬"
      content: "{\"city\": \"🇳🇴🫎\"}"
