"""Counts, and the result that every scorer returns."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Unit = Literal["spans", "heads"]


class Counts(NamedTuple):
    """How many items both sides have, and how many each has. Scores are percentages."""

    correct: int = 0
    system: int = 0
    gold: int = 0

    @property
    def excess(self) -> int:
        return self.system - self.correct

    @property
    def missed(self) -> int:
        return self.gold - self.correct

    @property
    def precision(self) -> float:
        return percent(self.correct, self.system)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)

    def plus(self, other: "Counts") -> "Counts":
        return Counts(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        """Scores to two decimals, as the official scorers print them, and the counts."""
        return {
            "precision": round(self.precision, 2),
            "recall": round(self.recall, 2),
            "f1": round(self.f1, 2),
            **self._asdict(),
            "excess": self.excess,
            "missed": self.missed,
        }


class Interval(NamedTuple):
    """A bootstrap confidence interval, in F1 points."""

    low: float
    high: float
    confidence: float
    samples: int

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"low": round(self.low, 2), "high": round(self.high, 2)}


@dataclass(slots=True)
class Score:
    """What a scorer counted.

    Attributes:
        counted: The rules behind ``precision``, ``recall`` and ``f1``, in words.
        overall: The counts behind those three.
        arguments: Labelled arguments. Equal to ``overall`` unless the scorer pools in senses.
        unlabelled: ``overall`` with roles and senses disregarded.
        predicates: Predicate detection, by position.
        senses: Predicates with the right position and sense. ``None`` unless both sides have
            senses and the scorer compares them.
        sense_accuracy: The share of senses that are right.
        propositions: Predicates with nothing missed or in excess.
        exact_sentences: Sentences with nothing missed or in excess.
        details: Further rows that only this scorer has.
        uncounted: How many items of each kind the rules left out.
    """

    scorer: str
    unit: Unit
    counted: str
    sentences: int
    overall: Counts
    arguments: Counts
    unlabelled: Counts
    predicates: Counts
    senses: Counts | None
    sense_accuracy: float | None
    propositions: Counts
    exact_sentences: int
    roles: dict[str, Counts]
    details: dict[str, Counts] = field(default_factory=dict)
    roles_by_tag: dict[str, Counts] = field(default_factory=dict)
    uncounted: dict[str, int] = field(default_factory=dict)
    interval: Interval | None = None

    @property
    def precision(self) -> float:
        return self.overall.precision

    @property
    def recall(self) -> float:
        return self.overall.recall

    @property
    def f1(self) -> float:
        return self.overall.f1

    @property
    def perfect_propositions(self) -> float:
        return self.propositions.recall

    @property
    def exact_match(self) -> float:
        return percent(self.exact_sentences, self.sentences)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON values, with percentages to two decimals."""
        accuracy = self.sense_accuracy
        result = self.overall.to_dict() | {
            "scorer": self.scorer,
            "unit": self.unit,
            "counted": self.counted,
            "sentences": self.sentences,
            "arguments": self.arguments.to_dict(),
            "unlabelled": self.unlabelled.to_dict(),
            "predicates": self.predicates.to_dict(),
            "senses": None if self.senses is None else self.senses.to_dict(),
            "sense_accuracy": None if accuracy is None else round(accuracy, 2),
            "propositions": self.propositions.to_dict(),
            "perfect_propositions": round(self.perfect_propositions, 2),
            "exact_sentences": self.exact_sentences,
            "exact_match": round(self.exact_match, 2),
            **{name: counts.to_dict() for name, counts in self.details.items()},
            "roles": {role: counts.to_dict() for role, counts in self.roles.items()},
            "uncounted": self.uncounted,
        }
        if self.roles_by_tag:
            result["roles_by_tag"] = {
                name: _as_eval09_tabulates(counts) for name, counts in self.roles_by_tag.items()
            }
        if self.interval is not None:
            result["interval"] = self.interval.to_dict()
        return result


@dataclass(slots=True)
class Comparison:
    """Two systems on one test set, by a paired bootstrap over its sentences.

    Attributes:
        interval: The confidence interval of ``difference``.
        p_value: The two-sided probability of a difference this large between equal systems.
    """

    baseline: Score
    system: Score
    interval: Interval
    p_value: float

    @property
    def difference(self) -> float:
        """The system's F1 minus the baseline's."""
        return self.system.f1 - self.baseline.f1

    def to_dict(self) -> dict[str, Any]:
        """The system's result, with the baseline's and the test under ``comparison``."""
        return self.system.to_dict() | {
            "comparison": {
                "difference": round(self.difference, 2),
                "interval": self.interval.to_dict(),
                "p_value": self.p_value,
                "baseline": self.baseline.to_dict(),
            }
        }


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def harmonic_mean(precision: float, recall: float) -> float:
    # The order of operations is the Perl scorers', so that ties round the same way.
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _as_eval09_tabulates(counts: Counts) -> dict[str, Any]:
    """eval09.pl leaves undefined cells empty here, and takes F1 from the rounded figures."""
    precision = round(counts.precision, 2) if counts.system else None
    recall = round(counts.recall, 2) if counts.gold else None
    f1 = None
    if precision is not None and recall is not None and precision + recall:
        f1 = round(harmonic_mean(precision, recall), 2)
    return counts.to_dict() | {"precision": precision, "recall": recall, "f1": f1}
