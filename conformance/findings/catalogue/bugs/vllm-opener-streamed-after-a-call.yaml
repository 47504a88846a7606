id: vllm-opener-streamed-after-a-call
engine: vllm
title: >-
  The opener is streamed as content if one step holds it, a call with no closer before it, and the
  stop token
cause: >-
  `extract_content_ids` in `parser/engine/parser_engine.py` takes the stop token for the start of a
  new turn, finds no end of reasoning after it, and hands the tool parser all of the step's ids.
releases: [0.35.0, 0.36.0]
searched: >-
  vllm parser engine tool call or <think> streamed as content when one delta holds the call and EOS,
  plamo3 seed_oss
reproduction: opener_in_one_step_with_the_stop_token
matchers:
  - parser: [mimo, seed_oss]
    traits: call-ends-reasoning
    fault: stream-differs
    reply: [reasoning-right, content-has-opener]
    several_tokens_in_a_step: true
