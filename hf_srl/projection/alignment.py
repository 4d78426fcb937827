"""What an aligner knows about one sentence pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hf_srl.errors import SrlError
from hf_srl.formats.pharaoh import Link

# Time grows with the cube of a pair's length. Real sentences are ten times shorter.
MAX_ALIGNED_WORDS = 2_000


@dataclass(slots=True)
class Alignment:
    """Links, and the evidence for them. Matrices are ``[source words, target words]``.

    Attributes:
        strength: How well each link is supported: a posterior by default, the number of votes
            in the published method, and 1 or 0 for links that a user gave.
        similarity: Cosines, which break ties.
        source_tags: Universal part-of-speech tags, if the aligner can tell them.
    """

    links: list[Link]
    strength: np.ndarray
    similarity: np.ndarray
    source_tags: list[str] | None = None
    target_tags: list[str] | None = None

    @classmethod
    def from_links(cls, links: Iterable[Link], source_size: int, target_size: int) -> "Alignment":
        strength = np.zeros((source_size, target_size), np.float32)
        links = sorted({(i, j) for i, j in links})
        for link in links:
            strength[link] = 1
        return cls(links, strength, strength)


def check_pair(number: int, pair: Sequence[Sequence[str]]) -> None:
    if len(pair) != 2 or any(isinstance(words, str) for words in pair):
        raise SrlError(f"Sentence pair {number} must be two lists of words: source and target.")
    if (size := max(map(len, pair))) > MAX_ALIGNED_WORDS:
        raise SrlError(
            f"Sentence pair {number} has a side of {size:,} words, and the limit for alignment "
            f"is {MAX_ALIGNED_WORDS:,}. Split it into sentences."
        )


def check_links(number: int, links: Iterable[Link], source_size: int, target_size: int) -> None:
    for i, j in sorted(links):
        if not (0 <= i < source_size and 0 <= j < target_size):
            raise SrlError(
                f"Sentence pair {number} has {source_size} and {target_size} words, so the link "
                f"{i}-{j} lies outside it. Links count from 0, source first, over the same words."
            )
