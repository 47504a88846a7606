# System prompts and earlier turns.
format: 1
family: ministral-3
cases:
  - id: system-prompt-on
    why: A system prompt does not end reasoning.
    enable_thinking: true
    messages:
      - {role: system, content: Answer in JSON.}
      - {role: user, content: Name a city.}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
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
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: old-reasoning-inline-on
    why: Clients send old reasoning back inside the content, markers and all.
    refs: [vllm-project/vllm#41696]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: '[THINK]Lima comes to mind.[/THINK]{"city": "Lima"}'}
      - {role: user, content: "Another one, please."}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: third-turn-on
    why: However many turns came before, only the last one counts.
    enable_thinking: true
    messages:
      - {role: system, content: Answer in JSON.}
      - {role: user, content: Name a city.}
      - {role: assistant, content: '{"city": "Lima"}'}
      - {role: user, content: "Another one, please."}
      - {role: assistant, content: '{"city": "Rome"}', reasoning_content: "Rome, then."}
      - {role: user, content: One more.}
    output: '[THINK]Any city will do.[/THINK]{"city": "Oslo"}'
    expect:
      is_reasoning_end: false
      boundary: {after: "[/THINK]"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
