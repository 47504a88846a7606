id: vllm-harmony-cut-off-in-a-header
engine: vllm
title: Output that is cut off in a message header returns the header as the answer
cause: '`flush` in `parser/harmony.py` falls back to the raw text.'
releases: [0.29.0, 0.35.0, 0.36.0]
intended:
  source: '`flush` logs a warning that it returns the raw output.'
  harmless:
    - {fault: marker-leaked}
reproduction: output_cut_off_in_a_header
matchers:
  - {parser: openai_gptoss, traits: [cut-off, no-closer], fault: marker-leaked}
