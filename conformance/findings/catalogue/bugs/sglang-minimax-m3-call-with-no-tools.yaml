id: sglang-minimax-m3-call-with-no-tools
engine: sglang
title: >-
  On MiniMax M3, text that looks like a call is returned as a call, though the request has no tools
cause: '`parses_without_tools` in `function_call/minimax_m3.py` is true.'
releases: [0.5.23, 1.0.1]
intended:
  source: >-
    Its docstring in `function_call/base_format_detector.py` says that this keeps such a call out of
    the content.
  harmless:
    - {fault: call-wrong}
reproduction: call_with_no_tools
matchers:
  - {tool_parser: minimax-m3, traits: [quoted-call, '!tools'], fault: call-wrong}
