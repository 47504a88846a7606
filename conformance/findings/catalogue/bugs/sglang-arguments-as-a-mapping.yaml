id: sglang-arguments-as-a-mapping
engine: sglang
title: With DeepSeek's own templates, a conversation that holds a call gets HTTP 400
cause: >-
  `normalize_assistant_tool_call_arguments` in `entrypoints/openai/serving_chat.py` turns the
  arguments into an object. These templates join them to a string.
releases: [0.5.23, 1.0.1]
refs: [sgl-project/sglang#9898]
intended:
  source: SGLang's table of tool parsers recommends its own chat template for DeepSeek-V3.1.
workaround: >-
  On DeepSeek-V3.1, serve with `--chat-template
  examples/chat_template/tool_chat_template_deepseekv31.jinja`, from SGLang's repository.
reproduction: tool_result
matchers:
  - {fault: refused, error: 'can only concatenate str \(not "dict"\) to str'}
