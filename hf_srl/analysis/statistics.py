"""Corpus statistics: sizes, label distributions, and what parallel corpora share."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hf_srl import labels
from hf_srl.analysis.naming import named_corpora
from hf_srl.analysis.pages import Html, Result
from hf_srl.analysis.validation import Problem, Validator
from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.scoring.pairing import Corpus, sentences_of
from hf_srl.scoring.results import percent

Rows = list[Sequence[object]]


@dataclass(slots=True)
class CorpusCounts:
    """One corpus, or one language of it."""

    sentences: int = 0
    words: int = 0
    predicates: int = 0
    sentences_without_predicates: int = 0
    roles: Counter[str] = field(default_factory=Counter)
    senses: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] | None = None

    def add(self, sentence: Sentence) -> None:
        self.sentences += 1
        self.words += len(sentence.words)
        self.predicates += len(sentence.frames)
        self.sentences_without_predicates += not sentence.frames
        self.senses.update([frame.sense for frame in sentence.frames if frame.sense])
        self.roles.update([a.role for frame in sentence.frames for a in frame.arguments])

    def summary(self) -> dict[str, int | float]:
        arguments = self.roles.total()
        return {
            "sentences": self.sentences,
            "words": self.words,
            "predicates": self.predicates,
            "arguments": arguments,
            "distinct_senses": len(self.senses),
            "distinct_roles": len(self.roles),
            "sentences_without_predicates": self.sentences_without_predicates,
            "words_per_sentence": _ratio(self.words, self.sentences),
            "predicates_per_sentence": _ratio(self.predicates, self.sentences),
            "predicates_per_100_words": _ratio(100 * self.predicates, self.words),
            "arguments_per_sentence": _ratio(arguments, self.sentences),
            "arguments_per_predicate": _ratio(arguments, self.predicates),
        }


@dataclass(slots=True)
class Statistics(Result):
    """Corpora side by side. They show inline in a notebook.

    Attributes:
        frame_overlap: For parallel corpora, ``frame_overlap[a][b]`` is the percentage of a's
            frames whose sense occurs in b's same sentence, over the sentences that both have.
    """

    corpora: dict[str, CorpusCounts]
    frame_overlap: dict[str, dict[str, float | None]] | None

    def to_dict(self) -> dict[str, Any]:
        corpora = {}
        for name, c in self.corpora.items():
            corpora[name] = {
                **c.summary(),
                "roles": dict(c.roles.most_common()),
                "senses": dict(c.senses.most_common()),
                "problems": None if c.problems is None else [p._asdict() for p in c.problems],
            }
        return {"corpora": corpora, "frame_overlap": self.frame_overlap}

    def to_html(self) -> Html:
        from hf_srl.analysis.statistics_page import statistics_page

        return statistics_page(self)

    def summary_rows(self) -> Rows:
        summaries = [counts.summary() for counts in self.corpora.values()]
        return [
            ["", *self.corpora],
            *(
                [key.replace("_", " ").capitalize(), *(s[key] for s in summaries)]
                for key in summaries[0]
            ),
        ]

    def role_shares(self) -> dict[str, list[float]]:
        """Each role's percentage in each corpus, commonest first. ``A0`` is counted as ``ARG0``."""
        written = (role for counts in self.corpora.values() for role in counts.roles)
        spelling = next(filter(None, map(labels.spelling_of, written)), "long")
        respelled: list[Counter[str]] = [Counter() for _ in self.corpora]
        for own, counts in zip(respelled, self.corpora.values(), strict=True):
            for role, count in counts.roles.items():
                own[labels.respell(role, spelling)] += count
        return _shares(respelled)

    def sense_shares(self) -> dict[str, list[float]]:
        return _shares([counts.senses for counts in self.corpora.values()])

    def overlap_rows(self) -> Rows:
        overlap = self.frame_overlap or {}
        return [["% of frames also in", *overlap], *([a, *b.values()] for a, b in overlap.items())]


def _ratio(part: int, whole: int) -> float:
    return round(part / whole, 2) if whole else 0.0


def _shares(counters: Sequence[Counter[str]]) -> dict[str, list[float]]:
    totals = [counter.total() for counter in counters]
    shares = {
        label: [percent(c[label], total) for c, total in zip(counters, totals, strict=True)]
        for label in sorted(set().union(*counters))
    }
    return dict(sorted(shares.items(), key=lambda item: -sum(item[1])))


@dataclass(slots=True)
class _Column:
    counts: CorpusCounts = field(default_factory=CorpusCounts)
    lang: str | None = None
    ids: list[str | None] = field(default_factory=list)
    senses: list[tuple[str, ...]] = field(default_factory=list)
    # For each sense and role (None for the frame itself): its count and its first sentence.
    uses: dict[tuple[str | None, str | None], list[int]] = field(default_factory=dict)

    def add(self, number: int, sentence: Sentence, validating: bool, parallel: bool) -> None:
        self.counts.add(sentence)
        self.lang = self.lang or sentence.lang
        if parallel:
            self.ids.append(sentence.id)
            self.senses.append(tuple(frame.sense for frame in sentence.frames if frame.sense))
        if validating:
            for frame in sentence.frames:
                for role in (None, *(argument.role for argument in frame.arguments)):
                    self.uses.setdefault((frame.sense, role), [0, number])[0] += 1


def stats(
    *corpora: Corpus | Mapping[str, Corpus],
    parallel: bool | None = None,
    by_language: bool = False,
    propbank: StrPath | None = None,
    verbatlas: StrPath | None = None,
    format: str | None = None,
) -> Statistics:
    """Counts corpora, in one pass over each.

    A single corpus of translated records also gets a column for their sources.

    Args:
        corpora: Files, iterables of sentences or records, or a mapping from names to them.
        parallel: Whether the columns are translations of each other. By default they are taken
            to be if they are equally long, or share sentence ids across different languages.
        by_language: Give each language of a corpus its own column.
        propbank: PropBank's frame files, to validate senses and roles against.
        verbatlas: A VerbAtlas folder, for the same.
    """
    named = named_corpora(corpora, "corpus")
    validator = Validator.load(propbank, verbatlas)
    columns: dict[str, _Column] = defaultdict(_Column)
    for name, corpus in named.items():
        number = 0
        for number, sentence in enumerate(sentences_of(corpus, format), 1):
            label = f"{name} ({sentence.lang or 'no language'})" if by_language else name
            sides = {label: sentence}
            if len(named) == 1 and sentence.source is not None:
                sides = {f"source of {label}": sentence.source} | sides
            # A lone corpus has nothing to be parallel to, so nothing of it needs to be kept.
            comparing = parallel is not False and (by_language or len(named) + len(sides) > 2)
            for key, side in sides.items():
                columns[key].add(number, side, validator is not None, comparing)
        if not number:
            columns[name] = _Column()
    if validator is not None:
        for column in columns.values():
            column.counts.problems = validator.problems(column.uses)
    overlap = _frame_overlap(columns, parallel)
    return Statistics({name: column.counts for name, column in columns.items()}, overlap)


def _frame_overlap(
    columns: Mapping[str, _Column], parallel: bool | None
) -> dict[str, dict[str, float | None]] | None:
    everyone = list(columns.values())
    ids = [set(column.ids) for column in everyone]
    by_id = bool(set.intersection(*ids)) and all(
        None not in own and len(own) == len(c.ids) for own, c in zip(ids, everyone, strict=True)
    )
    # Ids that merely count sentences are shared by unrelated corpora too.
    named = by_id and not all(str(name).isdecimal() for name in ids[0])
    languages_differ = len({column.lang for column in everyone} - {None}) == len(everyone)
    by_order = len({len(column.senses) for column in everyone}) == 1 and bool(everyone[0].senses)
    if len(columns) < 2 or not (by_order or (by_id and parallel) or (named and languages_differ)):
        if parallel:
            raise SrlError(
                "Parallel corpora need the same number of sentences, or unique sentence ids that "
                "they share. Give two or more such corpora, or drop --parallel."
            )
        return None
    senses = {
        name: dict(zip(c.ids if by_id else range(len(c.senses)), c.senses, strict=True))
        for name, c in columns.items()
    }
    return {a: {b: _share_in(senses[a], senses[b]) for b in senses} for a in senses}


def _share_in(
    ours: Mapping[Any, tuple[str, ...]], theirs: Mapping[Any, tuple[str, ...]]
) -> float | None:
    shared = total = 0
    for key in ours.keys() & theirs.keys():
        total += len(ours[key])
        shared += (Counter(ours[key]) & Counter(theirs[key])).total()
    return round(percent(shared, total), 2) if total else None
