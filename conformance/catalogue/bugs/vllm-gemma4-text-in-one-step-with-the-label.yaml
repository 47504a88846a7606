id: vllm-gemma4-text-in-one-step-with-the-label
engine: vllm
title: A stream loses the text that arrives in one step with the opener and half of its label
cause: >-
  `_events_to_delta` in `parser/gemma4.py` drops the whole delta while it waits for the rest of the
  label.
releases: [0.29.0, 0.35.0, 0.36.0]
reproduction: text_in_one_step_with_the_label
signs:
  - parser: gemma4
    case: [word-before-opener, words-before-opener]
    fault: stream-differs
    got: 'content ‹(W|We|Wel|Well)?\{'
