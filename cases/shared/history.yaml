# System prompts, earlier turns, and a message that the model continues.
format: 1
cases:
  - id: system-prompt-on
    why: A system prompt does not end reasoning.
    <<: &thinks
      when: [reasoning]
      enable_thinking: true
      reply: &usual {reasoning: Any city will do., content: '{"city": "Oslo"}'}
    messages: &with-system-prompt
      - {role: system, content: Answer in JSON.}
      - {role: user, content: Name a city.}

  - id: system-prompt-off
    why: A system prompt does not start reasoning.
    <<: &answers {when: [closed], enable_thinking: false, reply: *usual}
    messages: *with-system-prompt

  - id: later-turn-on
    why: Markers of an earlier turn say nothing about this one.
    refs: [vllm-project/vllm#41696, vllm-project/vllm#39885]
    <<: *thinks
    messages: &later-turn
      - {role: user, content: Name a city.}
      - {role: assistant, content: '{"city": "Lima"}', reasoning_content: Lima comes to mind.}
      - {role: user, content: "Another one, please."}

  - id: later-turn-off
    why: Earlier reasoning does not reopen it.
    <<: *answers
    messages: *later-turn

  - id: old-reasoning-inline-on
    why: Clients send old reasoning back inside the content, markers and all.
    refs: [vllm-project/vllm#41696]
    <<: *thinks
    when: [reasoning, pair]
    messages: &inline
      - {role: user, content: Name a city.}
      - {role: assistant, content: '${begin}Lima comes to mind.${end}{"city": "Lima"}'}
      - {role: user, content: "Another one, please."}

  - id: old-reasoning-inline-off
    why: Old reasoning inside the content does not reopen it.
    <<: *answers
    messages: *inline

  - id: third-turn-on
    why: However many turns came before, only the last one counts.
    <<: *thinks
    messages: &third-turn
      - {role: system, content: Answer in JSON.}
      - {role: user, content: Name a city.}
      - {role: assistant, content: '{"city": "Lima"}'}
      - {role: user, content: "Another one, please."}
      - {role: assistant, content: '{"city": "Rome"}', reasoning_content: "Rome, then."}
      - {role: user, content: One more.}

  - id: third-turn-off
    why: No earlier turn reopens reasoning.
    <<: *answers
    messages: *third-turn

  - id: continued-answer-on
    why: The assistant's text is already past its reasoning, though thinking is on.
    <<: *thinks
    continue_final_message: true
    messages:
      - {role: user, content: Name a city.}
      - {role: assistant, content: "Here it is:", reasoning_content: Any city will do.}

  - id: continued-without-reasoning-on
    why: What the template puts before a continued message decides, and not the switch.
    <<: *thinks
    continue_final_message: true
    messages: &begun
      - {role: user, content: Name a city.}
      - {role: assistant, content: "Here it is:"}

  - id: continued-answer-off
    why: With thinking off, a continued message is the answer.
    <<: *answers
    continue_final_message: true
    messages: *begun
