"""Error analysis: where and how systems differ from gold, under the default scorer's rules."""

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import sub
from pathlib import Path
from typing import NamedTuple

from hf_srl import labels
from hf_srl.analysis.naming import named_corpora
from hf_srl.analysis.pages import Html, Result
from hf_srl.annotation import Frame, Record, Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.scoring.pairing import Corpus, in_common_unit, line_up, name_of
from hf_srl.scoring.results import Counts, Score, Unit
from hf_srl.scoring.scorers import DEFAULT_SAMPLES
from hf_srl.scoring.tally import Item, Tally, unmatched

CONFIDENCE = 0.95
OVERLAPS = ("exact", "partial", "disjoint")


class Bins:
    """Ranges of whole numbers, given by their upper ends, and an open range after them."""

    def __init__(self, lowest: int, *ends: int) -> None:
        self.ends = ends
        starts = [lowest, *(end + 1 for end in ends)]
        self.names = [str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=False)]
        self.names.append(f"{starts[-1]}+")

    def __call__(self, value: int) -> str:
        return self.names[bisect_left(self.ends, value)]


LENGTHS = Bins(1, 10, 15, 20, 25, 30, 40, 50)
DISTANCES = Bins(0, 0, 1, 2, 4, 7, 15)
ERRORS_PER_PROPOSITION = Bins(0, 0, 1, 2, 3)
POSITIONS = [f"{low}–{low + 20}%" for low in range(0, 100, 20)]


class WorstSentence(NamedTuple):
    errors: int
    number: int
    gold: Sentence
    system: Sentence


@dataclass(slots=True)
class SystemAnalysis:
    """One system's errors.

    Attributes:
        p_value: From a paired bootstrap against the first system.
        confusion: Gold role to system role to count, over arguments in the same place.
        overlap: For ``"gold"`` and ``"system"``, how many arguments meet one of the other side's
            in the same proposition exactly, in part or not at all, whatever its role.
        missing: How many propositions lack 0, 1, ... arguments. ``excess`` is the converse.
        repeated_core_roles: For each side and core role, the propositions that repeat it. Under
            ``"any"`` each proposition counts once.
        by_distance: By the number of words between the predicate and the argument.
        by_position: By the fifth of the sentence in which the argument starts.
    """

    score: Score
    p_value: float | None
    confusion: dict[str, dict[str, int]]
    overlap: dict[str, dict[str, int]]
    missing: dict[str, int]
    excess: dict[str, int]
    repeated_core_roles: dict[str, dict[str, int]]
    by_length: dict[str, Counts]
    by_distance: dict[str, Counts]
    by_position: dict[str, Counts]
    worst: list[WorstSentence]

    def to_dict(self) -> Record:
        binned = ("by_length", "by_distance", "by_position")
        plain = ("p_value", "confusion", "overlap", "repeated_core_roles")
        return {
            **self.score.to_dict(),
            **{name: getattr(self, name) for name in plain},
            "missing_per_proposition": self.missing,
            "excess_per_proposition": self.excess,
            **{n: {k: v.to_dict() for k, v in getattr(self, n).items()} for n in binned},
            "worst": [
                w._asdict() | {"gold": w.gold.to_record(), "system": w.system.to_record()}
                for w in self.worst
            ],
        }


@dataclass(slots=True)
class Report(Result):
    """The error analysis of one or more systems. It shows inline in a notebook."""

    gold: str
    systems: dict[str, SystemAnalysis]
    gold_predicates_only: bool
    propbank: StrPath | None

    def to_dict(self) -> Record:
        return {"gold": self.gold, "systems": {n: s.to_dict() for n, s in self.systems.items()}}

    def to_html(self) -> Html:
        from hf_srl.analysis.report_page import report_page

        return report_page(self)


def report(
    gold: Corpus,
    *systems: Corpus | Mapping[str, Corpus],
    unit: Unit | None = None,
    gold_predicates_only: bool = False,
    check_words: bool = True,
    format: str | None = None,
    worst: int = 20,
    propbank: StrPath | None = None,
) -> Report:
    """Analyses the errors of one or more systems, in one pass.

    Args:
        gold: A file, or an iterable of sentences or records.
        systems: The same for each system, or a mapping from names to them.
        worst: How many of each system's worst sentences to keep.
        propbank: PropBank's frame files, to show the roles' meanings in those sentences.

    The other options are those of ``hf_srl.scoring.score``.
    """
    named = named_corpora(systems, "system")
    if worst < 0:
        raise SrlError(f"{worst} worst sentences were asked for. Give 0 or more.")
    names = [name_of(gold, "gold"), *(name_of(corpus, name) for name, corpus in named.items())]
    rows = line_up([gold, *named.values()], names, format, check_words)
    unit, rows = in_common_unit(rows, names, unit)
    tallies = [_AnalysingTally(unit, gold_predicates_only, worst) for _ in named]
    kinds: list[Counter[tuple[int, ...]]] = [Counter() for _ in named]
    for row in rows:
        counts = [tally.analyse(row[0], row[side]) for side, tally in enumerate(tallies, 1)]
        for seen, own in zip(kinds, counts, strict=True):
            seen[(*counts[0], *own)] += 1

    from hf_srl.scoring.bootstrap import Resamples

    analyses = [tally.analysis() for tally in tallies]
    for analysis, seen in zip(analyses, kinds, strict=True):
        resamples = Resamples.draw(seen, 2, DEFAULT_SAMPLES, CONFIDENCE, seed=0)
        analysis.score.interval = resamples.interval(1)
        if analysis is not analyses[0]:
            analysis.p_value = resamples.p_value(analysis.score.f1 - analyses[0].score.f1)
    found = dict(zip(named, analyses, strict=True))
    return Report(Path(names[0]).name, found, gold_predicates_only, propbank)


def pieces(item: Item) -> list[tuple[int, int]]:
    """The spans of a scored item. A head is a span of one word."""
    if len(item) == 2:
        return [(item[1], item[1] + 1)]
    return list(zip(item[1::2], item[2::2], strict=True))


class _AnalysingTally(Tally):
    def __init__(self, unit: Unit, gold_predicates_only: bool, worst: int) -> None:
        super().__init__(unit, gold_predicates_only)
        self.keep = worst
        self.worst: list[tuple[int, int, Sentence, Sentence]] = []
        self.length = self.predicate = 0
        self.confusion: Counter[tuple[str, str]] = Counter()
        self.missing_counts: Counter[str] = Counter()
        self.excess_counts: Counter[str] = Counter()
        self.overlap: dict[str, Counter[str]] = {"gold": Counter(), "system": Counter()}
        self.repeats: dict[str, Counter[str]] = {"gold": Counter(), "system": Counter()}
        self.by_length: dict[str, Counts] = defaultdict(Counts)
        self.by_distance: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
        self.by_position: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])

    def analyse(self, gold: Sentence, system: Sentence) -> Counts:
        """Adds a sentence, and returns its counts."""
        self.length, before = len(gold.words), self.overall()
        self.add(gold, system)
        counts = Counts(*map(sub, self.overall(), before))
        length = LENGTHS(self.length)
        self.by_length[length] = self.by_length[length].plus(counts)
        if errors := counts.missed + counts.excess:
            # One side may lack the words, as a props file does.
            worded = gold if gold.has_words else replace(gold, words=system.words)
            heapq.heappush(self.worst, (errors, -self.sentences, worded, system))
            if len(self.worst) > self.keep:
                heapq.heappop(self.worst)
        return counts

    def count_frame(self, gold: Frame | None, system: Frame | None, right_sense: bool) -> bool:
        self.predicate = next(frame.predicate for frame in (gold, system) if frame)
        return super().count_frame(gold, system, right_sense)

    def count_items(self, gold: list[Item], system: list[Item]) -> bool:
        missed, excess = unmatched(gold, system)
        correct, _ = unmatched(gold, missed)
        self.missing_counts[ERRORS_PER_PROPOSITION(len(missed))] += 1
        self.excess_counts[ERRORS_PER_PROPOSITION(len(excess))] += 1
        self.confusion.update((item[0], item[0]) for item in correct)
        roles_at = defaultdict(list)
        for item in excess:
            roles_at[item[1:]].append(item[0])
        self.confusion.update((i[0], roles_at[i[1:]].pop()) for i in missed if roles_at[i[1:]])
        for side, ours, theirs in (("gold", gold, system), ("system", system, gold)):
            self.overlap[side].update(_overlaps(ours, theirs))
            core = Counter(item[0] for item in ours if labels.is_core(item[0]))
            repeated = [r for r, count in core.items() if count > 1 and not labels.is_reference(r)]
            self.repeats[side].update(repeated + ["any"] * bool(repeated))
        for column, items in enumerate((correct, system, gold)):
            for item in items:
                spans = pieces(item)
                gap = min(max(a - self.predicate - 1, self.predicate - b, 0) for a, b in spans)
                self.by_distance[DISTANCES(gap)][column] += 1
                position = POSITIONS[len(POSITIONS) * spans[0][0] // self.length]
                self.by_position[position][column] += 1
        return super().count_items(gold, system)

    def analysis(self) -> SystemAnalysis:
        names = self.role_names()
        confusion: dict[str, dict[str, int]] = {}
        for (gold, system), count in sorted(self.confusion.items()):
            confusion.setdefault(names[gold], {})[names[system]] = count
        return SystemAnalysis(
            score=self.result(),
            p_value=None,
            confusion=confusion,
            overlap={side: {k: seen[k] for k in OVERLAPS} for side, seen in self.overlap.items()},
            missing={name: self.missing_counts[name] for name in ERRORS_PER_PROPOSITION.names},
            excess={name: self.excess_counts[name] for name in ERRORS_PER_PROPOSITION.names},
            repeated_core_roles={
                side: {"any": 0} | {names.get(r, r): n for r, n in sorted(seen.items())}
                for side, seen in self.repeats.items()
            },
            by_length={name: self.by_length[name] for name in LENGTHS.names},
            by_distance={name: Counts(*self.by_distance[name]) for name in DISTANCES.names},
            by_position={name: Counts(*self.by_position[name]) for name in POSITIONS},
            worst=[WorstSentence(e, -n, g, s) for e, n, g, s in sorted(self.worst, reverse=True)],
        )


def _overlaps(ours: list[Item], theirs: list[Item]) -> list[str]:
    places = {item[1:] for item in theirs}
    inexact = [item for item in ours if item[1:] not in places]
    kinds = ["exact"] * (len(ours) - len(inexact))
    if inexact:
        covered = 0
        for item in theirs:
            covered |= _word_mask(item)
        kinds += ["partial" if _word_mask(item) & covered else "disjoint" for item in inexact]
    return kinds


def _word_mask(item: Item) -> int:
    mask = 0
    for start, end in pieces(item):
        mask |= (1 << end) - (1 << start)
    return mask
