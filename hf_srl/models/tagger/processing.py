"""From sentences to the tagger's input tensors."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from torch import Tensor

from hf_srl.annotation import Sentence
from hf_srl.models.tagger.lexicon import Candidate
from hf_srl.runtime.padding import padded
from hf_srl.runtime.subwords import Subwords
from hf_srl.text.characters import TREEBANK_SPELLINGS, plain

# Typographic marks and the Penn Treebank's escapes are read as the plain marks of web text.
_PLAIN_MARKS = dict.fromkeys("“”„«»「」", '"') | TREEBANK_SPELLINGS


@dataclass(slots=True)
class Window:
    """A stretch of a sentence that fits the encoder; nearly always, the whole sentence.

    Attributes:
        start: The position in the sentence of the window's first word.
        pieces: Each word's subword ids.
        owned: The positions in the sentence whose predicates this window labels. Windows overlap,
            but these ranges do not.
    """

    sentence: Sentence
    start: int
    pieces: list[list[int]]
    owned: range
    length: int

    @property
    def end(self) -> int:
        return self.start + len(self.pieces)


class Processor:
    def __init__(self, tokenizer: Any, encoder_config: Any) -> None:
        self.subwords = Subwords(tokenizer, encoder_config)
        self._bare_space = tokenizer.convert_tokens_to_ids("▁")

    def windows(self, sentences: Sequence[Sentence]) -> list[list[Window]]:
        """Each sentence's windows. A sentence without words has none."""
        words = [[_PLAIN_MARKS.get(word) or plain(word) for word in s.words] for s in sentences]
        return [
            list(self._cut(sentence, self._by_word(read, split.ids, split.bounds)))
            for sentence, read, split in zip(
                sentences, words, self.subwords.split(words), strict=True
            )
        ]

    def _by_word(self, words: list[str], ids: list[int], bounds: list[int]) -> list[list[int]]:
        # SentencePiece puts a space before every word that is given to it alone. Running text has
        # none before punctuation or Chinese words, and the encoder is faster without it.
        return [
            ids[start + 1 : end]
            if ids[start] == self._bare_space and end - start > 1 and not _is_spaced(word[:1])
            else ids[start:end]
            for word, (start, end) in zip(words, pairwise(bounds), strict=True)
        ]

    def _cut(self, sentence: Sentence, pieces: list[list[int]]) -> Iterator[Window]:
        size = self.subwords.window
        margin = size // 4
        bounds = list(accumulate(map(len, pieces), initial=0))
        specials = len(self.subwords.prefix) + len(self.subwords.suffix)
        first = 0
        while first < len(pieces):
            start = bisect_left(bounds, bounds[first] - margin)
            end = bisect_right(bounds, bounds[start] + size) - 1
            last = end
            if end < len(pieces):
                last = max(first + 1, bisect_right(bounds, bounds[end] - margin) - 1)
            length = bounds[end] - bounds[start] + specials
            yield Window(sentence, start, pieces[start:end], range(first, last), length)
            first = last

    def encoder_inputs(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        """``input_ids``, ``attention_mask``, and each piece's word (-1 for none)."""
        rows = [[piece for word in window.pieces for piece in word] for window in windows]
        input_ids, attention_mask = self.subwords.pad(rows)
        before = [-1] * len(self.subwords.prefix)
        piece_words = [
            before + [index for index, word in enumerate(window.pieces) for _ in word]
            for window in windows
        ]
        return {
            "input_ids": input_ids,
            "attention_mask": attention_mask,
            "piece_words": padded(piece_words, -1, input_ids.shape[1]),
        }


def predicate_inputs(
    places: Sequence[tuple[int, int]], candidates: Sequence[Sequence[Candidate]]
) -> dict[str, Tensor]:
    """Tensors for predicates at ``(row, word)`` places, with their candidate senses."""
    width = max([1, *map(len, candidates)])
    traits = [
        trait_list
        for options in candidates
        for trait_list in [option.traits for option in options] + [[]] * (width - len(options))
    ]
    depth = max([1, *map(len, traits)])
    return {
        "predicates": padded(places, 0, 2),
        "candidates": padded([[c.sense for c in options] for options in candidates], -1, width),
        "candidate_traits": padded(traits, 0, depth).view(len(places), width, depth),
    }


def _is_spaced(character: str) -> bool:
    return character.islower() or character.isupper() or character.isdigit()
