"""A small stand-in for a family's tokenizer, built from its family file."""

from typing import Any

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, pre_tokenizers

from ..suite.family import Family
from .model import import_transformers

# Words, digits, runs of punctuation, line breaks: the cuts that real byte-level tokenizers make.
_PIECES = r" ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+\n*|\n+|\s"
# Each piece of this is one token. Other text falls apart into bytes, as rare text does.
_COMMON_TEXT = """\
Name a city. Any city will do. Oslo is one. Let me think about the answer, then write it.
What is the weather in Oslo? Answer in JSON. Here it is: It rains. Sure! Another one, please.
system\nuser\nassistant\nmodel\ntool\n\n
{"city": "Oslo", "tag": "x"} {"name": "get_weather", "arguments": {"rain": true}}"""


def build_tokenizer(family: Family) -> Any:
    pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(_PIECES), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    texts = [*family.merges, *family.markers, *family.turn_starts, _COMMON_TEXT]
    for token in family.tokens:
        texts = [part for text in texts for part in text.split(token.text)]
    words = [word for text in texts for word, _ in pre_tokenizer.pre_tokenize_str(text)]
    merges = dict.fromkeys((word[:n], word[n]) for word in words for n in range(1, len(word)))
    pieces = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}

    tokenizer = Tokenizer(models.BPE(vocabulary, list(merges), ignore_merges=True))
    tokenizer.pre_tokenizer = pre_tokenizer
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_tokens(
        [AddedToken(token.text, special=token.special, normalized=False) for token in family.tokens]
    )
    return import_transformers().PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        bos_token=family.bos,
        eos_token=family.stop[0],
        clean_up_tokenization_spaces=False,
    )
