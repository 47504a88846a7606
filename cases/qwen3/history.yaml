# System prompts and earlier turns.
format: 1
family: [qwen3, smollm3]
cases:
  - id: system-prompt-on
    why: A system prompt does not end reasoning.
    enable_thinking: true
    messages:
      - {role: system, content: Answer in JSON.}
      - {role: user, content: Name a city.}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: system-prompt-off
    why: A system prompt does not start reasoning.
    enable_thinking: false
    messages:
      - {role: system, content: Answer in JSON.}
      - {role: user, content: Name a city.}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: later-turn-on
    why: Markers of an earlier turn say nothing about this one.
    refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: '{"city": "Lima"}', reasoning_content: Lima comes to mind.}
      - {role: user, content: "Another one, please."}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: later-turn-off
    why: Earlier reasoning does not reopen it.
    enable_thinking: false
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: '{"city": "Lima"}', reasoning_content: Lima comes to mind.}
      - {role: user, content: "Another one, please."}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
      content: '{"city": "Oslo"}'

  - id: old-reasoning-inline-on
    why: Clients send old reasoning back inside the content, markers and all.
    refs: [vllm-project/vllm#41696]
    enable_thinking: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "<think>\nLima comes to mind.\n</think>\n\n{\"city\": \"Lima\"}"}
      - {role: user, content: "Another one, please."}
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'

  - id: old-reasoning-inline-off
    why: Old reasoning inside the content does not reopen it.
    enable_thinking: false
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "<think>\nLima comes to mind.\n</think>\n\n{\"city\": \"Lima\"}"}
      - {role: user, content: "Another one, please."}
    output: '{"city": "Oslo"}'
    expect:
      is_reasoning_end: true
      boundary: prompt
      reasoning: null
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
    output: "<think>\nAny city will do.\n</think>\n\n{\"city\": \"Oslo\"}"
    expect:
      is_reasoning_end: false
      boundary: {after: "</think>"}
      reasoning: Any city will do.
      content: '{"city": "Oslo"}'
