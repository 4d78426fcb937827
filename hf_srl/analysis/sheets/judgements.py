"""What a filled-in sheet comes to: gold sentences, ratings and scores."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from statistics import fmean
from typing import Any, get_args

from hf_srl.analysis.annotators import Agreement, agreement, coefficients
from hf_srl.analysis.sheets.cells import numbered, squashed
from hf_srl.analysis.sheets.workbooks import SheetRow
from hf_srl.annotation import Frame, Record, Sentence
from hf_srl.errors import SrlError
from hf_srl.scoring import Score, score
from hf_srl.scoring.results import Unit


@dataclass(slots=True)
class Judgements:
    """One annotator's sheet.

    Attributes:
        gold: The annotated sentences, by their number from 1 in the corpus.
        ratings: For each scale, the rating of each item: a sentence's number and, where single
            predicates were rated, the predicate's position.
        counts: How many items were finished, discarded, flagged and so on.
        scores: The corpus's own labels against ``gold``, on spans and on heads.
        second_round: The rows of the flagged sentences that are not yet in ``gold``.
    """

    kind: str
    gold: dict[int, Sentence] = field(default_factory=dict)
    ratings: dict[str, dict[tuple[int, ...], int]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    scores: dict[str, Score] = field(default_factory=dict)
    second_round: list[SheetRow] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        return [sentence.to_record() for sentence in self.gold.values()]

    def to_dict(self) -> dict[str, Any]:
        ratings = {
            scale: {
                "mean": round(fmean(given.values()), 2),
                "counts": {str(n): list(given.values()).count(n) for n in range(1, 6)},
            }
            for scale, given in self.ratings.items()
            if given
        }
        scores = {unit: result.to_dict() for unit, result in self.scores.items()}
        return {
            "kind": self.kind,
            "counts": dict(self.counts),
            "ratings": ratings,
            "scores": scores,
        }

    def score_labels(self, corpus: Mapping[int, Sentence]) -> None:
        """Scores in each unit that the corpus has, on the sentences that gold has it for."""
        labelled = [corpus[number] for number in self.gold]
        if not any(frame.arguments for sentence in labelled for frame in sentence.frames):
            return
        for unit in get_args(Unit):
            has_unit = attrgetter(f"has_{unit}")
            numbers = [number for number, gold in self.gold.items() if has_unit(gold)]
            if numbers and all(map(has_unit, labelled)):
                gold, system = ([side[n] for n in numbers] for side in (self.gold, corpus))
                self.scores[unit] = score(gold, system, unit=unit)


def sheet_agreement(sheets: Mapping[str, Judgements]) -> Agreement:
    """Agreement on the sentences and ratings that all these annotators finished."""
    if len({sheet.kind for sheet in sheets.values()}) > 1:
        raise SrlError("These sheets are of different kinds. Read each kind on its own.")
    first, everyone = next(iter(sheets.values())), sheets.values()
    shared = [number for number in first.gold if all(number in s.gold for s in everyone)]
    result = agreement({name: [s.gold[n] for n in shared] for name, s in sheets.items()})
    # Senses come with the sheet, so agreement on them would say nothing.
    result.layers.pop("senses", None)
    for scale, given in first.ratings.items():
        items = [item for item in given if all(item in s.ratings[scale] for s in everyone)]
        decisions = [[s.ratings[scale][item] for s in everyone] for item in items]
        result.layers[scale] = coefficients(decisions, interval=True)
    return result


def with_frames(sentence: Sentence, frames: Iterable[Frame], **changes: Any) -> Sentence:
    """The sentence with an annotator's frames, in the order of the words."""
    ordered = sorted(frames, key=lambda frame: frame.predicate)
    for frame in ordered:
        frame.arguments.sort(key=lambda a: (a.head if a.start is None else a.start) or 0)
    return replace(sentence, frames=ordered, **changes)


def by_sentence(rows: Iterable[SheetRow]) -> dict[int, list[SheetRow]]:
    """Groups rows by sentence. An inserted row belongs to the sentence and predicate above it."""
    groups: dict[int, list[SheetRow]] = {}
    above = None
    for row in rows:
        if above is not None and row["sentence"] in ("", above["sentence"]):
            row.cells["sentence"] = above["sentence"]
            row.cells["predicate"] = row["predicate"] or above["predicate"]
        cell = re.sub(r"[.,]0{1,2}$", "", squashed(row["sentence"])).lstrip("'")
        if not re.fullmatch(r"\d{1,9}|\d{1,3}([.,']\d{3}){1,2}", cell):
            raise row.error(f"sentence is {row['sentence']!r}. Restore the sentence's number.")
        groups.setdefault(int(re.sub(r"\D", "", cell)), []).append(row)
        above = row
    return dict(sorted(groups.items()))


def sentences_for(
    groups: Mapping[int, Sequence[SheetRow]], corpus: Iterator[Sentence], column: str
) -> dict[int, Sentence]:
    """The corpus's sentences that a sheet names, checked against its text in ``column``."""
    found = {number: sentence for number, sentence in enumerate(corpus, 1) if number in groups}
    remedy = "Give the corpus that the sheet was made from, and leave the sheet's text as it was."
    for number, rows in groups.items():
        if number not in found:
            raise rows[0].error(f"the corpus has no sentence {number}. {remedy}")
        text = squashed(numbered(found[number].words))
        for row in rows:
            # A spreadsheet may keep or hide the apostrophe that marks a cell as text.
            if row[column] and squashed(row[column]).lstrip("'") != text.lstrip("'"):
                raise row.error(f"this is not sentence {number} of the corpus. {remedy}")
    return found
