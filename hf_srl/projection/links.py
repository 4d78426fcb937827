"""Scoring word links against gold links."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from hf_srl.formats.pharaoh import Link, Links
from hf_srl.projection.parallel import in_step


def sure_links(links: Links | Iterable[Link]) -> Iterable[Link]:
    return links.sure if isinstance(links, Links) else links


@dataclass(slots=True)
class LinkScore:
    """Counts over a corpus, and Och and Ney's measures from them, in percent."""

    system: int = 0
    sure: int = 0
    sure_found: int = 0
    allowed_found: int = 0

    def add(self, gold: Links | Collection[Link], system: Links | Iterable[Link]) -> None:
        gold = gold if isinstance(gold, Links) else Links(frozenset((i, j) for i, j in gold))
        found = {(i, j) for i, j in sure_links(system)}
        self.system += len(found)
        self.sure += len(gold.sure)
        self.sure_found += len(found & gold.sure)
        self.allowed_found += len(found & (gold.sure | gold.possible))

    @property
    def precision(self) -> float:
        return 100 * self.allowed_found / self.system if self.system else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.sure_found / self.sure if self.sure else 0.0

    @property
    def error(self) -> float:
        total = self.system + self.sure
        return 100 - 100 * (self.sure_found + self.allowed_found) / total if total else 0.0

    def to_dict(self) -> dict[str, Any]:
        return {"error": self.error, "precision": self.precision, "recall": self.recall}


def score_links(
    gold: Iterable[Links | Collection[Link]], system: Iterable[Links | Iterable[Link]]
) -> LinkScore:
    """Alignment error rate, precision and recall over sentence pairs in the same order."""
    score = LinkScore()
    for gold_links, links in in_step(("the gold links", gold), ("the system's links", system)):
        score.add(gold_links, links)
    return score
