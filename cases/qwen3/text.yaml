# Text that is hard to split.
format: 1
family: [qwen3, smollm3]
cases:
  - id: closer-in-answer
    why: The first closer splits. A later one is part of the answer.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"tag\": \"</think>\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"tag": "</think>"}'

  - id: opener-in-answer
    why: An opener inside the answer does not reopen reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"tag\": \"<think>\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"tag": "<think>"}'

  - id: reasoning-looks-like-closer
    why: Text that starts like a marker, and is none, must arrive whole.
    refs: [sgl-project/sglang#8606]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nIf a < b, write <b> or </this.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: If a < b, write <b> or </this.
      content: '{"city": "Oslo"}'

  - id: reasoning-ends-like-closer
    why: What was held back before the real closer is still reasoning.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nIt ends in </th</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: It ends in </th
      content: '{"city": "Oslo"}'

  - id: answer-ends-like-marker
    why: Nothing may be held back when the stream ends.
    refs: [sgl-project/sglang#8606]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\nOslo <"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: Oslo <

  - id: cut-off-like-marker
    why: The stream ends on what could have become a marker, and that is text.
    refs: [sgl-project/sglang#8606]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nLet me see if a <"
    finish: length
    expect:
      is_reasoning_end: false
      boundary: never
      reasoning: Let me see if a <
      content: null

  - id: answer-starts-like-opener
    why: Text that only starts like the opener is the answer of a model that skipped thinking.
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: [{plain: "<"}, "b>Oslo"]
    expect:
      is_reasoning_end: false
      reasoning: null
      content: "<b>Oslo"

  - id: closer-spelled-out
    why: The closer's letters in ordinary tokens are not the closer. A parser that reads text cannot tell.
    level: advisory
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: ["<think>\nIt ends with ", {plain: "</think>"}, " in the end.\n</think>\n\n{\"city\": \"Oslo\"}"]
    expect:
      is_reasoning_end: false
      boundary: {after: "end.\n</think>"}

  - id: opener-in-reasoning
    why: An opener inside reasoning does not nest, so one closer ends it.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\nIt starts with <think> here.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      content: '{"city": "Oslo"}'

  - id: cjk
    why: Characters are split across tokens, right beside the closer.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\n用户想要一个城市𠮷</think>\n\n{\"city\": \"東京𠮷\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: "用户想要一个城市𠮷"
      content: '{"city": "東京𠮷"}'

  - id: emoji
    why: An emoji takes several tokens, and no half of one may reach the client.
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
    output: "<think>\n🤔 Oslo 🧑‍🔬\n</think>\n\n{\"city\": \"🇳🇴🫎\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: "🤔 Oslo 🧑‍🔬"
      content: "{\"city\": \"🇳🇴🫎\"}"
