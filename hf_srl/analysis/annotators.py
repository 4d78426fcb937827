"""How far several annotations of one text agree, layer by layer."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from hf_srl.analysis.naming import named_corpora
from hf_srl.analysis.pages import Html, Result, heading, note, table
from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.scoring.pairing import Corpus, Row, in_common_unit, line_up
from hf_srl.scoring.tally import Spellings

LAYERS = ("predicates", "senses", "roles", "spans", "heads")
_EXPLANATION = (
    "Senses, spans and heads are compared on the predicates that all annotations have, and roles "
    "on the arguments that all have. Overlap and kappa are means over pairs of annotations."
)


class Coefficients(NamedTuple):
    """Agreement on one layer. A coefficient that is undefined there is ``None``."""

    items: int
    overlap: float | None
    kappa: float | None
    alpha: float | None


@dataclass(slots=True)
class Agreement(Result):
    annotations: list[str]
    sentences: int
    layers: dict[str, Coefficients]

    def to_dict(self) -> dict[str, Any]:
        layers = {name: layer._asdict() for name, layer in self.layers.items()}
        return {"annotations": self.annotations, "sentences": self.sentences, "layers": layers}

    def rows(self) -> list[Sequence[object]]:
        return [
            ("Layer", "Items", "Overlap", "Cohen's kappa", "Krippendorff's alpha"),
            *(
                (name, layer.items, *(None if v is None else f"{v:.3f}" for v in layer[1:]))
                for name, layer in self.layers.items()
            ),
        ]

    def to_html(self) -> Html:
        title = f"Agreement between {', '.join(self.annotations)}"
        summary = note(f"{self.sentences:,} sentences. {_EXPLANATION}")
        return Html("Agreement", heading(title, 1) + summary + table(self.rows()))


def agreement(
    *annotations: Corpus | Mapping[str, Corpus], check_words: bool = True, format: str | None = None
) -> Agreement:
    """Measures overlap, Cohen's kappa and Krippendorff's alpha by layer.

    Args:
        annotations: Two or more files or iterables of records, with the same sentences in the
            same order, or a mapping from names to them.
    """
    named = named_corpora(annotations, "annotation")
    if len(named) < 2:
        raise SrlError("Agreement needs two or more annotations of the same sentences.")
    layers: dict[str, _Layer] = defaultdict(_Layer)
    names, sentences = list(named), 0
    rows = list(line_up(list(named.values()), names, format, check_words))
    spans = all(sentence.has_spans for row in rows for sentence in row)
    heads = not spans or all(_can_have_heads(row) for row in rows)
    for row in in_common_unit(rows, names, "heads" if heads else "spans")[1]:
        _add_sentence(layers, row, spans, heads)
        sentences += 1
    found = {name: layers[name].coefficients() for name in LAYERS if layers[name].decisions}
    return Agreement(names, sentences, found)


def coefficients(decisions: Sequence[Sequence[Any]], interval: bool = False) -> Coefficients:
    """Kappa and alpha from each item's labels, one for each annotation.

    With ``interval`` the labels are numbers, and alpha weighs their squared differences.
    """
    from nltk.metrics import AnnotationTask, interval_distance

    if len({label for labels in decisions for label in labels}) < 2:
        return Coefficients(len(decisions), None, None, None)
    data = [(coder, item, x) for item, xs in enumerate(decisions) for coder, x in enumerate(xs)]
    task = AnnotationTask(data)
    pairs = list(combinations(range(len(decisions[0])), 2))
    varied = all(len({x[coder] for x in decisions for coder in pair}) > 1 for pair in pairs)
    kappa = task.kappa() if varied else None
    alpha = (AnnotationTask(data, interval_distance) if interval else task).alpha()
    return Coefficients(len(decisions), None, kappa, alpha)


class _Layer:
    """Sets of marks for the overlap, and a label for every item for the chance-corrected two."""

    def __init__(self) -> None:
        self.decisions: list[tuple[str, ...]] = []
        self.sizes: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0])

    def add(self, marks: Sequence[set[Any]], decisions: Iterable[tuple[str, ...]]) -> None:
        self.decisions += decisions
        for a, b in combinations(range(len(marks)), 2):
            self.sizes[a, b][0] += len(marks[a] & marks[b])
            self.sizes[a, b][1] += len(marks[a] | marks[b])

    def add_labels(self, labels: Sequence[str]) -> None:
        self.add([{label} for label in labels], [tuple(labels)])

    def add_words(self, marks: Sequence[set[int]], size: int) -> None:
        self.add(marks, (tuple("OX"[word in own] for own in marks) for word in range(size)))

    def coefficients(self) -> Coefficients:
        overlaps = [shared / either for shared, either in self.sizes.values() if either]
        return coefficients(self.decisions)._replace(overlap=fmean(overlaps) if overlaps else None)


def _can_have_heads(row: Row) -> bool:
    return all(s.has_heads for s in row) or any(s.parents is not None for s in row)


def _add_sentence(
    layers: Mapping[str, _Layer], row: Sequence[Sentence], spans: bool, heads: bool
) -> None:
    size, spellings = len(row[0].words), Spellings(fold_case=True)
    by_position = [{frame.predicate: frame for frame in sentence.frames} for sentence in row]
    if not any(sentence.partial for sentence in row):
        layers["predicates"].add_words([set(frames) for frames in by_position], size)
    for position in sorted(set.intersection(*map(set, by_position))):
        frames = [own[position] for own in by_position]
        senses = [frame.sense for frame in frames if frame.sense]
        if len(senses) == len(frames):
            layers["senses"].add_labels(senses)
        if spans:
            extents = [{(a.start, a.end) for a in frame.arguments} for frame in frames]
            tags = (_boundary_tags(frame, size) for frame in frames)
            layers["spans"].add(extents, zip(*tags, strict=True))
        if heads:
            marked = [{a.head for a in f.arguments if a.head is not None} for f in frames]
            layers["heads"].add_words(marked, size)
        roles: list[dict[Hashable, set[str]]] = [defaultdict(set) for _ in frames]
        for own, frame in zip(roles, frames, strict=True):
            for a in frame.arguments:
                own[(a.start, a.end) if spans else a.head].add(spellings[a.role])
        for place in roles[0]:
            if all(place in own for own in roles):
                layers["roles"].add_labels(["|".join(sorted(own[place])) for own in roles])


def _boundary_tags(frame: Frame, size: int) -> list[str]:
    tags = ["O"] * size
    spans = sorted((a.start or 0, a.end or 0) for a in frame.arguments)
    for start, end in spans:
        tags[start:end] = "B" + "I" * (end - start - 1)
    return tags
