"""Corpus statistics as a page, and as text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from hf_srl.analysis.pages import Html, folded, heading, note, table
from hf_srl.analysis.statistics import Rows, Statistics
from hf_srl.analysis.validation import Problem
from hf_srl.scoring.table import printable, text_table

_LABELS_SHOWN = 20
_PROBLEMS_SHOWN = 30


def statistics_page(statistics: Statistics) -> Html:
    return Html("Corpus statistics", "".join(_sections(statistics)))


def _sections(statistics: Statistics) -> Iterator[str]:
    from hf_srl.analysis import charts

    names = list(statistics.corpora)
    yield heading("Corpus statistics", 1)
    yield table(statistics.summary_rows())
    for title, unit, shares in _distributions(statistics):
        common = dict(islice(shares.items(), _LABELS_SHOWN))
        # Bars for many corpora would be too thin to read in one panel.
        panels = {name: {name: [s[i] for s in common.values()]} for i, name in enumerate(names)}
        yield heading(title)
        yield note(f"The {len(common)} commonest of {len(shares):,}.")
        yield charts.inline(charts.bars(list(common), panels, unit), title)
        yield folded("All figures", table(_share_rows(unit, names, shares)))
    if statistics.frame_overlap is not None:
        values = [list(row.values()) for row in statistics.frame_overlap.values()]
        texts = [["" if value is None else f"{value:.1f}" for value in row] for row in values]
        axes = "frames of", "found in"
        figure = charts.heat_map(values, names, names, axes, "%", texts, limits=(0, 100))
        yield heading("Frames shared between parallel sentences")
        yield note("The share of a row's frames whose sense occurs in the column's same sentence.")
        yield charts.inline(figure, "Shared frames")
    for name, counts in statistics.corpora.items():
        if counts.problems is not None:
            yield heading(f"Validation of {name}")
            yield note(_problem_summary(counts.problems))
            if counts.problems:
                yield table(_problem_rows(counts.problems[:_PROBLEMS_SHOWN]), left=4)
            if rest := counts.problems[_PROBLEMS_SHOWN:]:
                yield folded(f"{len(rest):,} more", table(_problem_rows(rest), left=4))


def statistics_text(statistics: Statistics) -> str:
    blocks = [text_table(statistics.summary_rows())]
    for title, unit, shares in _distributions(statistics):
        rows = _share_rows(f"{title}, {unit}", list(statistics.corpora), shares)
        blocks.append(_opening(rows, _LABELS_SHOWN, left=1))
    if statistics.frame_overlap is not None:
        blocks.append(text_table(statistics.overlap_rows()))
    for name, counts in statistics.corpora.items():
        if counts.problems is not None:
            blocks.append(f"{printable(name)}: {_problem_summary(counts.problems)}")
            if counts.problems:
                blocks.append(_opening(_problem_rows(counts.problems), _PROBLEMS_SHOWN, left=4))
    return "\n\n".join(blocks)


def _opening(rows: Rows, count: int, left: int) -> str:
    more = len(rows) - 1 - count
    return text_table(rows[: count + 1], left) + f"\n... {more:,} more with --json or -o" * (
        more > 0
    )


def _distributions(statistics: Statistics) -> list[tuple[str, str, dict[str, list[float]]]]:
    found = [
        ("Roles", "% of arguments", statistics.role_shares()),
        ("Senses", "% of predicates", statistics.sense_shares()),
    ]
    return [distribution for distribution in found if distribution[2]]


def _share_rows(title: str, names: Sequence[str], shares: Mapping[str, Sequence[float]]) -> Rows:
    return [[title, *names], *([label, *values] for label, values in shares.items())]


def _problem_summary(problems: Sequence[Problem]) -> str:
    totals = dict.fromkeys((problem.kind for problem in problems), 0)
    for problem in problems:
        totals[problem.kind] += problem.occurrences
    return "; ".join(f"{kind} ({count:,})" for kind, count in totals.items()) or "No problems."


def _problem_rows(problems: Sequence[Problem]) -> Rows:
    return [("Problem", "Frame", "Role", "Probably", "Count", "First sentence"), *problems]
