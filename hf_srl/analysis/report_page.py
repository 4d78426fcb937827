"""An error analysis as a page."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape

from hf_srl.analysis import charts
from hf_srl.analysis.marking import Marker, Meanings, extent, predicate_name
from hf_srl.analysis.mistakes import OVERLAPS, Report, SystemAnalysis, WorstSentence, pieces
from hf_srl.analysis.pages import Html, folded, heading, note, table
from hf_srl.analysis.viewing import role_meanings, row, sense_cell, text_cell
from hf_srl.annotation import Frame
from hf_srl.scoring.pairing import pair_frames
from hf_srl.scoring.results import Counts, percent
from hf_srl.scoring.tally import Item, Tally, unmatched

Systems = Mapping[str, SystemAnalysis]

# The plots show the commonest roles. The tables under them list all.
_ROLES_PLOTTED = 20
_ROLES_IN_MATRIX = 18


def report_page(report: Report) -> Html:
    systems = report.systems
    parts = [
        heading(f"Error analysis against {report.gold}", 1),
        *_summary(systems),
        *_by_role(systems),
        *_confusion(systems),
        *_overlap(systems),
        *_per_proposition(systems),
        *_repeats(systems),
        *_f1_by(systems, "F1 by sentence length", "words in the sentence", lambda s: s.by_length),
        *_f1_by(
            systems,
            "F1 by distance from the predicate",
            "words between predicate and argument",
            lambda s: s.by_distance,
        ),
        *_by_position(systems),
        *_worst(report),
    ]
    return Html("Error analysis", "".join(parts))


def _summary(systems: Systems) -> Iterator[str]:
    first = next(iter(systems.values())).score
    yield note(f"{first.sentences:,} sentences. Counted: {first.counted}.")
    header = ["System", "Precision", "Recall", "F1", "95% interval", "Unlabelled F1"]
    header += ["Predicate F1", "Sense accuracy", "Perfect propositions", "p against the first"]
    rows: list[list[object]] = [[*header]]
    for name, system in systems.items():
        s = system.score
        assert s.interval is not None
        rows.append(
            [
                *(name, s.precision, s.recall, s.f1, f"{s.interval.low:.2f}–{s.interval.high:.2f}"),
                *(s.unlabelled.f1, s.predicates.f1, s.sense_accuracy, s.perfect_propositions),
                None if system.p_value is None else f"{system.p_value:.4f}",
            ]
        )
    yield table(rows if len(systems) > 1 else [cells[:-1] for cells in rows])
    for name, system in systems.items():
        for kind, count in system.score.uncounted.items():
            yield note(f"Not counted for {name}: {kind} ({count:,}).")


def _counts_table(groups: Mapping[str, Mapping[str, Counts]], key: str) -> str:
    rows: list[Sequence[object]] = [
        (key, "System", "Gold", "Correct", "Excess", "Missed", "Precision", "Recall", "F1")
    ]
    for label in dict.fromkeys(label for counts in groups.values() for label in counts):
        for name, counts in groups.items():
            if (c := counts.get(label)) and (c.gold or c.system):
                numbers = c.gold, c.correct, c.excess, c.missed, c.precision, c.recall, c.f1
                rows.append((label, name, *numbers))
    return folded("All figures", table(rows, left=2))


def _by_role(systems: Systems) -> Iterator[str]:
    yield heading("Precision, recall and F1 by role")
    gold = {role: c.gold for s in systems.values() for role, c in s.score.roles.items()}
    roles = [role for role, _ in Counter(gold).most_common(_ROLES_PLOTTED)]
    panels = {
        title: {
            name: [getattr(system.score.roles.get(r, Counts()), title.lower()) for r in roles]
            for name, system in systems.items()
        }
        for title in ("Precision", "Recall", "F1")
    }
    yield note(f"The {len(roles)} commonest of {len(gold)} roles, with their number in gold.")
    yield charts.inline(charts.bars([f"{r} ({gold[r]})" for r in roles], panels), "Scores by role")
    yield _counts_table({name: system.score.roles for name, system in systems.items()}, "Role")


def _confusion(systems: Systems) -> Iterator[str]:
    yield heading("Confusion of roles")
    yield note(
        "Arguments that both sides have in the same place. Shading is the share of the row. Rare "
        "roles are pooled, so their corner cell also holds confusions between them."
    )
    for name, system in systems.items():
        yield heading(name, 3)
        cells = {(g, s): n for g, found in system.confusion.items() for s, n in found.items()}
        frequency: Counter[str] = Counter()
        for (gold, found), count in cells.items():
            frequency[gold] += count
            frequency[found] += count
        if not cells:
            yield note("No argument is in the same place on both sides.")
            continue
        common = sorted(role for role, _ in frequency.most_common(_ROLES_IN_MATRIX))
        shown = common + ["all others"] * (len(frequency) > len(common))
        index = {role: position for position, role in enumerate(common)}
        matrix = [[0] * len(shown) for _ in shown]
        for (gold, found), count in cells.items():
            matrix[index.get(gold, -1)][index.get(found, -1)] += count
        figure = charts.heat_map(
            [[percent(count, sum(line)) for count in line] for line in matrix],
            shown,
            shown,
            ("gold", "system"),
            "% of the gold role",
            texts=[[str(count or "") for count in line] for line in matrix],
            limits=(0, 100),
        )
        yield charts.inline(figure, f"Confusion matrix of {name}")
        confused = [(g, s, n) for (g, s), n in Counter(cells).most_common() if g != s]
        yield folded("All confusions", table([("Gold", "System", "Count"), *confused], left=2))


def _shares(counts: Mapping[str, int]) -> list[float]:
    return [percent(count, sum(counts.values())) for count in counts.values()]


def _overlap(systems: Systems) -> Iterator[str]:
    yield heading("Exact, partly overlapping and disjoint arguments")
    yield note("Each argument against the other side's in its proposition, whatever their roles.")
    panels = {
        f"Of {side} arguments": {name: _shares(s.overlap[side]) for name, s in systems.items()}
        for side in ("system", "gold")
    }
    yield charts.inline(charts.bars(OVERLAPS, panels), "Overlap of arguments")


def _per_proposition(systems: Systems) -> Iterator[str]:
    yield heading("Missing and excess arguments per proposition")
    panels = {
        "Missing": {name: _shares(system.missing) for name, system in systems.items()},
        "Excess": {name: _shares(system.excess) for name, system in systems.items()},
    }
    bins = list(next(iter(systems.values())).missing)
    yield charts.inline(charts.bars(bins, panels, "% of propositions"), "Errors per proposition")


def _repeats(systems: Systems) -> Iterator[str]:
    yield heading("Repeated core roles")
    yield note("Propositions in which a core role is given more than once.")
    sides = [("gold", next(iter(systems.values())).repeated_core_roles["gold"])]
    sides += [(name, system.repeated_core_roles["system"]) for name, system in systems.items()]
    roles = list(dict.fromkeys(role for _, counts in sides for role in counts))
    yield table([["", *roles], *([name, *(c.get(r, 0) for r in roles)] for name, c in sides)])


def _f1_by(
    systems: Systems, title: str, axis: str, bins_of: Callable[[SystemAnalysis], dict[str, Counts]]
) -> Iterator[str]:
    groups = {name: bins_of(system) for name, system in systems.items()}
    series = {
        name: [c.f1 if c.gold or c.system else None for c in bins.values()]
        for name, bins in groups.items()
    }
    yield heading(title)
    figure = charts.lines(list(next(iter(groups.values()))), {"F1": series}, axis)
    yield charts.inline(figure, title)
    yield _counts_table(groups, axis.capitalize())


def _by_position(systems: Systems) -> Iterator[str]:
    groups = {name: system.by_position for name, system in systems.items()}
    panels = {
        "% of gold arguments missed": {
            name: [100 - c.recall if c.gold else None for c in bins.values()]
            for name, bins in groups.items()
        },
        "% of system arguments in excess": {
            name: [100 - c.precision if c.system else None for c in bins.values()]
            for name, bins in groups.items()
        },
    }
    yield heading("Errors by position in the sentence")
    figure = charts.lines(list(next(iter(groups.values()))), panels, "where the argument starts")
    yield charts.inline(figure, "Errors by position")
    yield _counts_table(groups, "Position")


def _worst(report: Report) -> Iterator[str]:
    meanings = role_meanings(report.propbank)
    for name, system in report.systems.items():
        yield heading(f"The worst sentences of {name}")
        yield note(
            "Only frames with errors are shown. Missed and excess arguments are outlined."
            if system.worst
            else "None to show."
        )
        for sentence in system.worst:
            tally = Tally(system.score.unit, report.gold_predicates_only)
            yield f'<section class="sentence">{"".join(_rows(sentence, tally, meanings))}</section>'


def _rows(worst: WorstSentence, tally: Tally, meanings: Meanings | None) -> Iterator[str]:
    marker = Marker(worst.gold, meanings)
    name = f"Sentence {worst.number}<br>{worst.errors} error{'s' * (worst.errors > 1)}"
    yield row(f'<div class="name">{name}</div>', text_cell(worst.gold, marker))
    for gold, system in pair_frames(worst.gold.frames, worst.system.frames):
        missed, excess = unmatched(tally.gold_items_of(gold), tally.system_items_of(system))
        waived = gold is None and (tally.gold_predicates_only or worst.gold.partial)
        if (frame := gold or system) is None or waived or not (missed or excess):
            continue
        found = "" if system is None else predicate_name(worst.gold, system)
        other_sense = gold is not None and found not in ("", predicate_name(worst.gold, gold))
        label = "system" + f"<br>{escape(found)}" * other_sense
        lines = (
            f'<div class="name">gold</div><div>{_line(marker, gold, missed, tally)}</div>'
            f'<div class="name">{label}</div><div>{_line(marker, system, excess, tally)}</div>'
        )
        yield row(sense_cell(worst.gold, frame), f'<div class="side">{lines}</div>')


def _line(marker: Marker, frame: Frame | None, errors: list[Item], tally: Tally) -> str:
    if frame is None:
        return '<span class="gap">no such predicate</span>'
    faults = {(item[0].removeprefix("C-"), span) for item in errors for span in pieces(item)}
    wrong = set()
    for index, argument in enumerate(frame.arguments):
        head = argument.head or 0
        span = extent(argument) if tally.unit == "spans" else (head, head + 1)
        if (tally.gold_spellings[argument.role].removeprefix("C-"), span) in faults:
            wrong.add(index)
    return marker.line(frame, wrong)
