id: vllm-template-omits-tools
engine: vllm
title: With DeepSeek's own templates, the model is never shown the tools
cause: >-
  The publisher's templates for DeepSeek-R1 and V3.1 do not read `tools`, and vLLM renders them as
  they are.
releases: [0.19.0, 0.24.0, 0.29.0, 0.35.0, 0.36.0]
refs: [vllm-project/vllm#14745]
searched: >-
  DeepSeek-V3.1 R1 default chat template ignores tools, model never sees tools, vllm sglang need
  --chat-template
workaround: >-
  On DeepSeek-V3.1, serve with a `--chat-template` that is written for tools. The one that was tried
  is `examples/chat_template/tool_chat_template_deepseekv31.jinja` from SGLang's repository.
reproduction: tools_reach_the_prompt
matchers:
  - {family: 'deepseek*', fault: not-shown, reply: [tool-not-shown, template-omits-it]}
