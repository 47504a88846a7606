id: sglang-template-omits-tools
engine: sglang
title: With the templates of DeepSeek R1 and V3.1, the model is not shown the tools
cause: >-
  The publisher's template does not read `tools`, and `_apply_jinja_template` in
  `entrypoints/openai/serving_chat.py` accepts the request all the same.
releases: [0.5.23, 1.0.1]
searched: >-
  DeepSeek-V3.1 R1 default chat template ignores tools, model never sees tools, vllm sglang need
  --chat-template
intended:
  source: SGLang's table of tool parsers recommends its own chat template for DeepSeek-V3.1.
workaround: >-
  On DeepSeek-V3.1, serve with `--chat-template
  examples/chat_template/tool_chat_template_deepseekv31.jinja`, from SGLang's repository.
reproduction: template_without_tools
matchers:
  - {api: '!ollama', fault: not-shown, reply: [tool-not-shown, template-omits-it]}
