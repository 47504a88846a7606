id: sglang-deepseek-code-fence
engine: sglang
title: >-
  With tools offered and the `deepseekv3` tool parser, a streamed answer loses its code fences
cause: >-
  `parse_streaming_increment` in `function_call/deepseekv3_detector.py` deletes three backticks from
  any text, since they also end a call's arguments.
releases: [0.5.23, 1.0.1]
searched: sglang deepseekv3 detector streaming removes ``` code fences from normal text
reproduction: code_fence_in_a_streamed_answer
matchers:
  - tool_parser: deepseekv3
    check: stream
    traits: [tools, '!call', '!answer-ends-like-marker', '!reasoning-has-tool-marker']
    fault: text-lost
    reply: [reasoning-right, '!content-empty', '!content-cut-short']
