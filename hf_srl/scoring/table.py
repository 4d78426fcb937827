"""Results as plain text."""

import textwrap
from collections.abc import Sequence

from hf_srl.scoring.results import Comparison, Counts, Interval, Score


def printable(text: str) -> str:
    """Escapes what a terminal would obey instead of showing."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def text_table(rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """Aligns the first ``left`` columns left and the others right. An empty row is a blank line."""
    cells = [[cell_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*filter(None, cells), strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[index]) if index < left else cell.rjust(widths[index])
            for index, cell in enumerate(row)
        ).rstrip()
        for row in cells
    )


def cell_text(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


def score_table(result: Score) -> str:
    summary = {"Overall": result.overall, "Unlabelled": result.unlabelled}
    if result.arguments != result.overall:
        summary["Arguments"] = result.arguments
    summary["Predicates"] = result.predicates
    if result.senses is not None:
        summary["Senses"] = result.senses
    summary["Propositions"] = result.propositions
    summary |= {name.replace("_", " ").capitalize(): row for name, row in result.details.items()}
    rows: list[Sequence[object]] = [
        ("", "correct", "excess", "missed", "precision", "recall", "F1")
    ]
    rows += [_row(name, counts) for name, counts in summary.items()]
    if result.roles:
        rows += [(), *(_row(role, counts) for role, counts in result.roles.items())]
    lines = [
        textwrap.fill(f"Scorer {result.scorer}, {result.counted}.", 80, break_on_hyphens=False),
        "",
        text_table(rows),
        "",
        f"Sentences: {result.sentences}, of which {result.exact_match:.2f}% match exactly",
        f"Perfect propositions: {result.perfect_propositions:.2f}%",
    ]
    if result.sense_accuracy is not None:
        lines.append(f"Sense accuracy: {result.sense_accuracy:.2f}%")
    lines += [f"Not counted: {kind} ({count})" for kind, count in result.uncounted.items()]
    if result.interval is not None:
        lines.append(f"F1: {result.f1:.2f} {_interval(result.interval)}")
    return "\n".join(lines)


def comparison_table(result: Comparison) -> str:
    assert result.baseline.interval is not None
    return (
        f"{score_table(result.system)}\n"
        f"Baseline F1: {result.baseline.f1:.2f} {_interval(result.baseline.interval)}\n"
        f"Difference: {result.difference:+.2f} {_interval(result.interval)}, "
        f"p = {result.p_value:.4g} (paired bootstrap, {result.interval.samples:,} samples)"
    )


def _row(name: str, counts: Counts) -> Sequence[object]:
    scores = counts.precision, counts.recall, counts.f1
    return name, counts.correct, counts.excess, counts.missed, *scores


def _interval(interval: Interval) -> str:
    return f"({100 * interval.confidence:g}% interval {interval.low:.2f} to {interval.high:.2f})"
