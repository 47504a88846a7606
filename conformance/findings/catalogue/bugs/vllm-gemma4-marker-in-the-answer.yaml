id: vllm-gemma4-marker-in-the-answer
engine: vllm
title: A marker that is quoted in the answer moves part of the answer to reasoning
cause: >-
  `parser/gemma4.py` opens reasoning at any opener, and invents one if the first delta holds a
  closer. It does so as the tool parser too, and that reasoning is then lost.
releases: [0.24.0, 0.29.0, 0.35.0, 0.36.0]
reproduction: markers_in_an_answer_without_thinking
matchers:
  - {parser: gemma4, traits: answer-has-opener, fault: answer-in-reasoning}
  - {parser: gemma4, traits: answer-has-closer, fault: answer-in-reasoning}
  - {parser: gemma4, traits: [answer-has-closer, '!closer-spelled-out'], fault: stream-differs}
  - parser: thinkcheck
    tool_parser: gemma4
    traits: answer-has-opener
    fault: [text-lost, answer-in-reasoning]
  - parser: thinkcheck
    tool_parser: gemma4
    traits: answer-has-closer
    fault: [text-lost, answer-in-reasoning, stream-differs]
