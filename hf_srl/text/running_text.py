"""Closing up the spaces of tokenised English."""

import re

from hf_srl.annotation import Sentence
from hf_srl.text.characters import TREEBANK_SPELLINGS

_QUOTATION = re.compile(r'" ([^"]+) "')
_SPACE_TO_CLOSE = re.compile(
    r"(?i) (?=(?:[.,;:!?%)\]]+|n['’]t|['’](?:s|re|ve|ll|d|m))(?![\w]))|(?<=[(\[$]) "
)


def running_text(sentence: Sentence) -> str:
    """The sentence as people write it, which is what translators know."""
    if sentence.text and sentence.text != " ".join(sentence.words):
        return sentence.text
    text = " ".join(TREEBANK_SPELLINGS.get(word, word) for word in sentence.words)
    return _SPACE_TO_CLOSE.sub("", _QUOTATION.sub(r'"\1"', text))
