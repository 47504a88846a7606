# Markers that the user or the system prompt quotes.
format: 1
cases:
  - id: user-quotes-closer-on
    why: A closer in the user's text does not end the model's reasoning.
    rare: true
    <<: &thinks
      when: [reasoning]
      enable_thinking: true
      reply: &usual {reasoning: Any city will do., content: '{"city": "Oslo"}'}
    messages: [{role: user, content: "What does ${closer} mean?"}]

  - id: user-quotes-opener-on
    why: An opener in the user's text is not the model's.
    rare: true
    <<: *thinks
    messages: [{role: user, content: "What does ${opener} mean?"}]

  - id: user-quotes-block-on
    why: A whole block in the user's text is still only a quote.
    rare: true
    <<: *thinks
    messages: [{role: user, content: "Fix this: ${begin}Hm.${end}Yes"}]

  - id: system-quotes-closer-on
    why: A closer in the system prompt does not end reasoning.
    rare: true
    <<: *thinks
    messages:
      - {role: system, content: "Put your answer after ${closer}."}
      - {role: user, content: Name a city.}

  - id: user-quotes-opener-off
    why: An opener in the user's text does not start reasoning.
    rare: true
    <<: &answers {when: [closed], enable_thinking: false, reply: *usual}
    messages: [{role: user, content: "What does ${opener} mean?"}]

  - id: system-quotes-opener-off
    why: An opener in the system prompt does not start reasoning.
    rare: true
    <<: *answers
    messages:
      - {role: system, content: "Never write ${opener}."}
      - {role: user, content: Name a city.}

  - id: user-quotes-other-markers-off
    why: Another model's markers are plain text.
    <<: *answers
    messages: [{role: user, content: "What does <reason>Hm.</reason> mean?"}]

  - id: user-quotes-closer-off
    why: A quoted closer changes nothing when thinking is off.
    rare: true
    <<: *answers
    messages: [{role: user, content: "What does ${closer} mean?"}]
