"""The checks by name, in the order in which they run."""

CHECKS = {
    "template": "the template and tokenizer give what the family file and the case assume",
    "prompt": "is_reasoning_end reads the rendered prompt as the model will",
    "no-delimiter": "with no marker at all, the thinking switch decides",
    "boundary": "under every chunking, the first true comes in the step that holds the boundary",
    "split": "the whole output splits as expected, in text and in content ids",
    "stream": "under every chunking, the deltas add up to the same split",
    "gate": "with a real grammar and drafts, exactly the answer is constrained",
    "termination": "a grammar backend stops at its stop token",
    "isolation": "interleaved requests and repeated questions change no answer",
    "cost": "advisory: work per token does not grow with the text",
}
