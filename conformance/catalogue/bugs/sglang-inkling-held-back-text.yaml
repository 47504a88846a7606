id: sglang-inkling-held-back-text
engine: sglang
title: A stream that ends in what may start a marker, such as `<`, loses that text
cause: '`finish` of `InklingDetector` in `parser/reasoning_parser.py` drops its buffer.'
releases: [0.5.23, 1.0.1]
signs:
  - {parser: inkling, case: cut-off-like-marker, check: stream, fault: text-lost}
