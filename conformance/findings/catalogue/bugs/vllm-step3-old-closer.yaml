id: vllm-step3-old-closer
engine: vllm
title: >-
  On Step 3, with a closer earlier in the prompt, the schema is forced onto the reasoning, and a
  stream returns the reasoning as the answer
cause: >-
  `is_reasoning_end` in `reasoning/step3_reasoning_parser.py` takes any closer in the prompt for the
  end, even one before the last opener.
releases: [0.35.0, 0.36.0]
reproduction: step3_closer_of_an_earlier_turn
matchers:
  - {parser: step3, traits: prompt-has-closer, fault: [too-early, stream-differs]}
  - {parser: step3, traits: [raw-prompt, '!prompt-closed'], fault: [too-early, stream-differs]}
