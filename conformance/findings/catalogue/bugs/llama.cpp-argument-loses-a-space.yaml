id: llama.cpp-argument-loses-a-space
engine: llama.cpp
title: On Nemotron, a string argument loses the first space of its indentation
cause: >-
  `common_chat_peg_mapper::map` in `common/chat-peg-parser.cpp` trims a character of whitespace from
  a tagged value, whose line break the parser has already taken off.
releases: ['9222']
refs: [ggml-org/llama.cpp#23535]
searched: llama.cpp tool call string argument loses leading space indentation peg parser
reproduction: argument_loses_a_space
matchers:
  - {family: 'nemotron*', check: calls, traits: argument-has-spaces, fault: call-wrong}
