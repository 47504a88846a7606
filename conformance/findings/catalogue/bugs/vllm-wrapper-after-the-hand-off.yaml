id: vllm-wrapper-after-the-hand-off
engine: vllm
title: >-
  A streamed answer keeps its wrapper: `</answer>` on Hunyuan, and `<response>` on ERNIE 4.5 unless
  tools are offered
cause: >-
  `parse_delta` in `parser/abstract_parser.py` stops asking the reasoning parser at the closer, so
  that parser cannot take the wrapper off. `reasoning/ernie45_reasoning_parser.py` also leaves it in
  a whole reply that is cut off. ERNIE was measured on a stand-in tokenizer, and its real one may
  skip the wrapper as special tokens.
releases: [0.35.0, 0.36.0]
refs: [vllm-project/vllm#58127]
searched: >-
  vllm hunyuan_a13b reasoning parser <answer> tag leaks, streaming AssertionError multiple tokens
reproduction: [ernie_wrapper_in_a_stream, hunyuan_wrapper_in_a_stream]
merged:
  vllm-ernie45-wrapper-in-the-answer:
    - parser: ernie45
      traits: ['!stop-string', '!closer-spelled-out', '!continued']
      fault: [stream-differs, marker-leaked]
      reply: content-has-wrapper
    - {parser: ernie45, traits: [cut-off, closer], fault: stream-differs}
    - {parser: ernie45, traits: [continued, '!continued-has-marker'], fault: stream-differs}
    - parser: ernie45
      traits: meets-stop-string
      fault: marker-leaked
      reply: content-has-wrapper
      streamed: false
  vllm-hunyuan-wrapper-ends-a-stream:
    - parser: hunyuan_a13b
      check: stream
      traits: ['!stop-string', '!call', '!prompt-closed', '!skips-thinking', '!effort-none',
        '!other-spacing']
      fault: [marker-leaked, stream-differs]
      reply: content-has-wrapper
      streamed: true
    - parser: hunyuan_a13b
      check: stream
      traits: other-spacing
      fault: [marker-leaked, stream-differs]
      reply: [reasoning-right, content-has-wrapper]
      streamed: true
