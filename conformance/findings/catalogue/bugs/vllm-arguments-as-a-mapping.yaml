id: vllm-arguments-as-a-mapping
engine: vllm
title: With DeepSeek's own templates, a conversation that holds a call gets HTTP 400
cause: >-
  `_postprocess_messages` in `renderers/chat_utils/chat_message.py` hands the template a mapping,
  where that wants a string.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
searched: >-
  vllm DeepSeek-V3.1 chat template tool_calls arguments 400 can only concatenate str (not "dict") to
  str
workaround: >-
  On DeepSeek-V3.1, serve with a `--chat-template` that is written for tools. The one that was tried
  is `examples/chat_template/tool_chat_template_deepseekv31.jinja` from SGLang's repository.
reproduction: tool_result
matchers:
  - {fault: refused, error: 'can only concatenate str \(not "dict"\) to str'}
