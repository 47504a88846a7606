id: sglang-continued-message
engine: sglang
title: >-
  With thinking on, the rest of a continued answer is returned as reasoning or lost, and is never
  constrained
cause: >-
  `_handle_last_assistant_message` in `entrypoints/openai/serving_chat.py` takes the message away
  from the template, and so leaves its reasoning out. Its text is appended to a fresh generation
  prompt, which may have opened reasoning. On GPT-OSS that prompt has no header, and
  `HarmonyParser.parse` in `parser/harmony_parser.py` holds text back until it sees one.
releases: [0.5.23, 1.0.1]
reproduction: [continued_answer, continued_harmony_message]
signs:
  - {case: continued-*, api: chat, fault: other-prompt, got: Here it is:›}
  - parser: '!deepseek-v4*'
    case: [continued-answer-on, continued-without-reasoning-on]
    api: '!ollama'
    fault: [bypass, answer-in-reasoning]
  - parser: gpt-oss
    case: continued-*
    fault: text-lost
    got: ^reasoning nothing, content nothing
