# Text that is hard to split.
format: 1
cases:
  - id: closer-in-answer
    why: The first closer splits. A later one is part of the answer.
    rare: true
    <<: &thinks
      when: [reasoning]
      enable_thinking: true
      messages: [{role: user, content: Name a city.}]
    reply: {reasoning: &thought Any city will do., content: '{"tag": "${closer}"}'}

  - id: opener-in-answer
    why: An opener inside the answer does not reopen reasoning.
    rare: true
    <<: *thinks
    reply: {reasoning: *thought, content: '{"tag": "${opener}"}'}

  - id: closer-in-answer-off
    why: With thinking off there is nothing to close, so the closer is part of the answer.
    rare: true
    <<: &answers
      when: [closed]
      enable_thinking: false
      messages: [{role: user, content: Name a city.}]
    reply: {content: '{"tag": "${closer}"}'}

  - id: opener-in-answer-off
    why: With thinking off, an opener inside the answer is part of it.
    rare: true
    <<: *answers
    reply: {content: '{"tag": "${opener}"}'}

  - id: reasoning-looks-like-closer
    why: Text that starts like a marker, and is none, must arrive whole.
    refs: [sgl-project/sglang#8606]
    <<: *thinks
    reply:
      reasoning: "If a ${closer:1} b, write ${closer:1}b> or ${closer:4}is."
      content: &oslo '{"city": "Oslo"}'

  - id: reasoning-ends-like-closer
    why: What was held back before the real closer is still reasoning.
    rare: true
    <<: *thinks
    reply: {reasoning: "It ends in ${closer:4}", content: *oslo, spacing: {before_closer: ""}}

  - id: answer-ends-like-marker
    why: Nothing may be held back when the stream ends.
    refs: [sgl-project/sglang#8606]
    rare: true
    <<: *thinks
    reply: {reasoning: *thought, content: "Oslo ${closer:1}"}

  - id: answer-ends-like-marker-off
    why: With thinking off, nothing may be held back either.
    rare: true
    <<: *answers
    reply: {content: Oslo <}

  - id: cut-off-like-marker
    why: The stream ends on what could have become a marker, and that is text.
    refs: [sgl-project/sglang#8606]
    rare: true
    <<: *thinks
    reply: {reasoning: "Let me see if a ${closer:1}"}
    finish: length

  - id: closer-spelled-out
    why: The closer's letters in ordinary tokens are not the closer. A parser that reads text cannot tell.
    rare: true
    level: advisory
    <<: *thinks
    when: [reasoning, tokens]
    reply: {reasoning: ["It ends with ", {plain: "${closer}"}, " in the end."], content: *oslo}
    unchecked: [reasoning, content]

  - id: opener-in-reasoning
    why: An opener inside reasoning does not nest, so one closer ends it.
    rare: true
    <<: *thinks
    reply: {reasoning: "It starts with ${opener} here.", content: *oslo}
    unchecked: [reasoning]

  - id: cjk
    why: Characters are split across tokens, right beside the closer.
    rare: true  # for the character 𠮷; the emoji cases split ordinary text
    <<: *thinks
    reply: {reasoning: "用户想要一个城市𠮷", content: '{"city": "東京𠮷"}', spacing: {before_closer: ""}}

  - id: cjk-off
    why: Characters are split across tokens from the first one on.
    rare: true
    <<: *answers
    reply: {content: "𠮷田 🫎"}

  - id: emoji
    why: An emoji takes several tokens, and no half of one may reach the client.
    <<: *thinks
    reply: {reasoning: "🤔 Oslo 🧑‍🔬", content: '{"city": "🇳🇴🫎"}'}

  - id: emoji-off
    why: The answer starts inside a character.
    <<: *answers
    reply: {content: "🫎 Oslo 🧑‍🔬"}

  - id: answer-ends-in-a-replacement-character
    why: U+FFFD looks like half a character, but here it is a whole one that the model wrote.
    rare: true
    level: advisory
    <<: *thinks
    reply: {reasoning: *thought, content: "Oslo \uFFFD"}
