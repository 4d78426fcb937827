"""Scoring a system against gold, and two systems against each other."""

from collections import Counter
from collections.abc import Sequence
from operator import sub
from typing import TYPE_CHECKING

from hf_srl.errors import SrlError
from hf_srl.scoring.ancora import AncoraTally
from hf_srl.scoring.conll2005 import Conll2005Tally
from hf_srl.scoring.conll2009 import Conll2009Tally
from hf_srl.scoring.pairing import Corpus, in_common_unit, line_up, name_of
from hf_srl.scoring.primesrl import PrimeSrlTally
from hf_srl.scoring.results import Comparison, Score, Unit
from hf_srl.scoring.tally import Tally
from hf_srl.scoring.united import UnitedTally

if TYPE_CHECKING:
    from hf_srl.scoring.bootstrap import Resamples

SCORERS: dict[str, type[Tally]] = {
    tally.name: tally
    for tally in (Tally, Conll2005Tally, Conll2009Tally, PrimeSrlTally, UnitedTally, AncoraTally)
}
DEFAULT_SAMPLES = 10_000
MAX_SAMPLES = 1_000_000


def score(
    gold: Corpus,
    system: Corpus,
    scorer: str = "default",
    *,
    unit: Unit | None = None,
    gold_predicates_only: bool = False,
    check_words: bool = True,
    format: str | None = None,
    confidence: float | None = None,
    samples: int = DEFAULT_SAMPLES,
    seed: int = 0,
) -> Score:
    """Scores a system's annotation against gold, in one pass and constant memory.

    Args:
        gold: A file, or an iterable of sentences or records.
        system: The same sentences in the same order.
        scorer: A name from ``SCORERS``.
        unit: Match arguments by ``"spans"`` or ``"heads"``. By default it is the scorer's own, or
            else spans where both sides have them.
        gold_predicates_only: Ignore predicates that gold lacks, instead of charging for them.
        check_words: Require the same words, and not just the same number of them.
        format: The files' format, where it should not be detected.
        confidence: A level such as 0.95 adds a bootstrap ``interval`` for F1.
        samples: The number of bootstrap samples.
        seed: Seeds the bootstrap.

    Raises:
        SrlError: The two do not line up, or cannot be compared in the unit.
    """
    corpora = {"gold": gold, "the system's output": system}
    options = (scorer, unit, gold_predicates_only, check_words, format)
    return _score_all(corpora, *options, confidence, samples, seed)[0][0]


def compare(
    gold: Corpus,
    baseline: Corpus,
    system: Corpus,
    scorer: str = "default",
    *,
    unit: Unit | None = None,
    gold_predicates_only: bool = False,
    check_words: bool = True,
    format: str | None = None,
    confidence: float = 0.95,
    samples: int = DEFAULT_SAMPLES,
    seed: int = 0,
) -> Comparison:
    """Tests whether two systems differ in F1, by a paired bootstrap over sentences.

    The options are those of ``score``.
    """
    corpora = {"gold": gold, "the baseline's output": baseline, "the system's output": system}
    options = (scorer, unit, gold_predicates_only, check_words, format)
    (first, second), resamples = _score_all(corpora, *options, confidence, samples, seed)
    assert resamples is not None
    p_value = resamples.p_value(second.f1 - first.f1)
    return Comparison(first, second, resamples.difference_interval(), p_value)


def _score_all(
    corpora: dict[str, Corpus],
    scorer: str,
    unit: Unit | None,
    gold_predicates_only: bool,
    check_words: bool,
    format: str | None,
    confidence: float | None,
    samples: int,
    seed: int,
) -> tuple[list[Score], "Resamples | None"]:
    kind = tally_class(scorer, unit)
    _check_bootstrap(confidence, samples, seed)
    names = [name_of(corpus, role) for role, corpus in corpora.items()]
    rows = line_up(list(corpora.values()), names, format, check_words)
    unit, rows = in_common_unit(rows, names, kind.only_unit or unit)
    tallies = [kind(unit, gold_predicates_only) for _ in names[1:]]
    kinds: Counter[tuple[int, ...]] = Counter()
    before = _totals(tallies)
    for row in rows:
        for side, tally in enumerate(tallies, 1):
            tally.add(row[0], row[side])
        if confidence is not None:
            after = _totals(tallies)
            kinds[tuple(map(sub, after, before))] += 1
            before = after
    scores = [tally.result() for tally in tallies]
    if confidence is None:
        return scores, None

    # NumPy alone would double the start-up time of a plain score.
    from hf_srl.scoring.bootstrap import Resamples

    resamples = Resamples.draw(kinds, len(tallies), samples, confidence, seed)
    for index, result in enumerate(scores):
        result.interval = resamples.interval(index)
    return scores, resamples


def _totals(tallies: Sequence[Tally]) -> list[int]:
    return [count for tally in tallies for count in tally.overall()]


def tally_class(scorer: str, unit: Unit | None = None) -> type[Tally]:
    """The rules of a scorer, which must be able to compare ``unit``."""
    if scorer not in SCORERS:
        raise SrlError(f"Unknown scorer {scorer!r}. Use one of: {', '.join(SCORERS)}.")
    kind = SCORERS[scorer]
    if unit and kind.only_unit and unit != kind.only_unit:
        raise SrlError(
            f"The {scorer} scorer compares {kind.only_unit}. For {unit}, use the default scorer."
        )
    return kind


def _check_bootstrap(confidence: float | None, samples: int, seed: int) -> None:
    if confidence is not None and not 0 < confidence < 1:
        raise SrlError(f"The confidence is {confidence}. Give a level below 1, such as 0.95.")
    if not 1 <= samples <= MAX_SAMPLES:
        raise SrlError(f"{samples:,} bootstrap samples were asked for. Give 1 to {MAX_SAMPLES:,}.")
    if seed < 0:
        raise SrlError(f"The seed is {seed}. Give 0 or more.")
