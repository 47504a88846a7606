id: vllm-responses-deepseek-effort
engine: vllm
title: >-
  On DeepSeek-V3.1 in Responses, `reasoning.effort` does not turn thinking on, and an unstreamed
  answer or call comes as reasoning
cause: >-
  `build_chat_params` in `entrypoints/openai/responses/protocol.py` turns an effort into
  `enable_thinking`, which `reasoning/deepseek_v3_reasoning_parser.py` reads and the template does
  not.
releases: [0.35.0, 0.36.0]
signs:
  - {parser: deepseek_v3, api: responses, fault: switch-ignored}
  - parser: deepseek_v3
    case: ['!opener-in-answer', '!reasoning-effort-low', '!continued-*']
    api: responses
    fault: [answer-in-reasoning, call-lost, marker-leaked]
    got: ^(no call; )?reasoning ‹(?!I need|.*streamed)
  - parser: deepseek_v3
    case: '!opener-*'
    api: responses
    fault: stream-differs
    got: ^reasoning nothing.*token by token
