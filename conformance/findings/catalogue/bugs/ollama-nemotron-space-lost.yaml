id: ollama-nemotron-space-lost
engine: ollama
title: In the reasoning of Nemotron, the space before a `<` is lost
cause: >-
  `emitThinking` in `model/parsers/nemotron3nano.go` trims the text before what may start a marker,
  and does not keep what it trimmed.
releases: [0.20.2, 0.24.0]
searched: ollama nemotron parser thinking loses whitespace before <
reproduction: nemotron_space_lost
matchers:
  - parser: nemotron-3-nano
    traits: [reasoning-like-marker, closer, '!reasoning-has-tool-marker']
    fault: text-lost
