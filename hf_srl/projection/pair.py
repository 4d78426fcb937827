"""A source sentence and its translation, as the default projection looks at them."""

from collections.abc import Iterable
from unicodedata import category

import numpy as np

from hf_srl.annotation import Sentence
from hf_srl.projection.alignment import Alignment
from hf_srl.text import normalise_language

UNKNOWN = "X"
VERBAL = frozenset({"VERB", "AUX"})
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM"})
FUNCTION_WORDS = frozenset({"ADP", "DET", "SCONJ", "CCONJ", "PART", "AUX", "PUNCT"})
UNIVERSAL_TAGS = VERBAL | NOMINAL | FUNCTION_WORDS | {"ADJ", "ADV", "INTJ", "CONJ", UNKNOWN}

# Languages that put a phrase's head last, and particles or postpositions after it.
_HEAD_FINAL = frozenset({"zh", "ja", "ko", "hi", "tr"})


def universal_tags(sentence: Sentence) -> list[str] | None:
    """The sentence's own tags, if it has universal ones."""
    tags = sentence.upos
    if not tags or 2 * sum(tag in UNIVERSAL_TAGS for tag in tags) <= len(tags):
        return None
    return ["CCONJ" if tag == "CONJ" else tag for tag in tags]


class Pair:
    """Matrices are ``[source words, target words]``.

    Attributes:
        linked: The links. One that joins punctuation to a word is left out.
        evidence: A link's strength, or a fraction of it for two words that are nearly linked.
    """

    def __init__(self, source: Sentence, target: Sentence, alignment: Alignment) -> None:
        self.source, self.target = source, target
        self.lang = normalise_language(target.lang) if target.lang else None
        self.head_final = self.lang in _HEAD_FINAL
        self.source_tags = _tags(source, alignment.source_tags)
        self.tags = _tags(target, alignment.target_tags)
        self.similarity = alignment.similarity

        is_mark = np.array(self.tags) == "PUNCT"
        alike = (np.array(self.source_tags) == "PUNCT")[:, None] == is_mark
        self.linked = np.zeros(alignment.strength.shape, bool)
        for link in alignment.links:
            self.linked[link] = alike[link]
        self.strength = alignment.strength * alike
        self.is_free: np.ndarray = self.linked.sum(0) == 0
        is_content = np.array([tag not in FUNCTION_WORDS for tag in self.tags], bool)
        self.evidence = self.strength * np.where(self.linked, 1, 0.5 * (self.is_free & is_content))
        # Commas and articles pair up loosely, and must not decide where an argument lies.
        self.evidence *= np.where(is_content, 1, np.where(is_mark, 0.2, 0.6))
        self.all_evidence = self.evidence.sum(0)

    def partners(self, source_words: Iterable[int]) -> list[int]:
        return np.flatnonzero(self.linked[list(source_words)].any(0)).tolist()

    def word(self, position: int) -> str:
        return self.target.words[position].lower()


def _tags(sentence: Sentence, predicted: list[str] | None) -> list[str]:
    if own := universal_tags(sentence):
        return own
    tags = predicted or [UNKNOWN] * len(sentence.words)
    return [_checked(word, tag) for word, tag in zip(sentence.words, tags, strict=True)]


def _checked(word: str, tag: str) -> str:
    """Spelling tells punctuation better than any tagger."""
    if all(category(character)[0] == "P" and character not in "%&#@§" for character in word):
        return "PUNCT"
    return UNKNOWN if tag == "PUNCT" else tag
