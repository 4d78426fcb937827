"""Labelled sentences as HTML: a row for each frame, and a translation beside its source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import escape
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from hf_srl.analysis.marking import Marker, Meanings, hue, predicate_name
from hf_srl.analysis.pages import Html, note, write_page
from hf_srl.annotation import Argument, Dropped, Frame, Sentence, as_sentence
from hf_srl.files import StrPath
from hf_srl.scoring.pairing import sentences_of

_TITLE = "Semantic roles"
Viewable = StrPath | Sentence | Mapping[str, Any] | Iterable[Any]


def view(sentences: Viewable, propbank: StrPath | None = None) -> Html:
    """Draws labelled sentences, to be shown in a notebook or saved.

    Args:
        sentences: A file, a record, or whatever a pipeline returned.
        propbank: PropBank's frame files, to show each role's meaning.
    """
    return Html(_TITLE, "".join(_sections(sentences, propbank)))


def write_html(sentences: Viewable, path: StrPath, propbank: StrPath | None = None) -> None:
    """Streams the view into a page, in constant memory. The arguments are those of ``view``."""
    write_page(_sections(sentences, propbank), path, _TITLE)


def role_meanings(propbank: StrPath | None) -> Meanings | None:
    """Looks roles up in PropBank's frame files, if there are any."""
    if propbank is None:
        return None
    rolesets = _rolesets(Path(propbank).resolve())
    return lambda sense, role: rolesets[sense].meaning(role) if sense in rolesets else None


@lru_cache(maxsize=1)
def _rolesets(path: Path) -> Mapping[str, Any]:
    # Reading them takes seconds, and a notebook or the demo draws again and again.
    from hf_srl.lexicons import read_rolesets

    return read_rolesets(path)


def _sections(sentences: Viewable, propbank: StrPath | None) -> Iterator[str]:
    meanings, number = role_meanings(propbank), 0
    for number, sentence in enumerate(_flattened(sentences), 1):
        name = f'<div class="name">{escape(sentence.id or str(number))}</div>'
        if sentence.source is None:
            rows = _rows(name, sentence, meanings)
        else:
            rows = _parallel_rows(name, sentence.source, sentence, meanings)
        yield from chain(['<section class="sentence">'], rows, ["</section>\n"])
    if not number:
        yield note("No sentences.")


def _flattened(items: Viewable) -> Iterator[Sentence]:
    if isinstance(items, str | PathLike):
        yield from sentences_of(items)
    elif isinstance(items, Sentence | Mapping):
        yield as_sentence(items)
    else:
        for item in items:
            # A pipeline gives a list of records for each of several inputs.
            records: list[Any] = item if isinstance(item, list) else [item]
            yield from map(as_sentence, records)


def row(*cells: str) -> str:
    return f'<div class="row{" parallel" * (len(cells) > 2)}">{"".join(cells)}</div>\n'


def text_cell(sentence: Sentence, marker: Marker) -> str:
    return (
        f'<div class="text" dir="auto" lang="{escape(sentence.lang or "")}">{marker.whole()}</div>'
    )


def sense_cell(sentence: Sentence, frame: Frame) -> str:
    return f'<div class="name sense">{escape(predicate_name(sentence, frame))}</div>'


def _rows(name: str, sentence: Sentence, meanings: Meanings | None) -> Iterator[str]:
    marker = Marker(sentence, meanings)
    yield row(name, text_cell(sentence, marker))
    for frame in sentence.frames:
        yield row(sense_cell(sentence, frame), f"<div>{marker.line(frame)}</div>")


def _parallel_rows(
    name: str, source: Sentence, target: Sentence, meanings: Meanings | None
) -> Iterator[str]:
    left, right = Marker(source, meanings), Marker(target, meanings)
    yield row(name, text_cell(source, left), text_cell(target, right))
    dropped: dict[int, list[Dropped]] = defaultdict(list)
    for item in target.dropped or ():
        dropped[item.predicate].append(item)
    for original, frame in _pair_with_source(source, target, dropped):
        if original is None:
            assert frame is not None
            yield row(sense_cell(target, frame), "<div></div>", f"<div>{right.line(frame)}</div>")
            continue
        cells = [sense_cell(source, original), f"<div>{left.line(original)}</div>"]
        lost = dropped[original.predicate]
        if frame is None:
            cells.append(_reason(next((item for item in lost if item.role is None), None)))
        else:
            cells.append(f"<div>{right.line(frame)}</div>")
            cells.append(f'<div class="links">{_links(original, frame, left, right, lost)}</div>')
        yield row(*cells)


def _pair_with_source(
    source: Sentence, target: Sentence, dropped: Mapping[int, list[Dropped]]
) -> Iterator[tuple[Frame | None, Frame | None]]:
    """A frame that does not name its source predicate is matched by sense, in order."""
    waiting: dict[int | str | None, list[Frame]] = defaultdict(list)
    for frame in reversed(target.frames):
        origin = frame.source_predicate
        waiting[frame.sense if origin is None else origin].append(frame)
    for original in source.frames:
        found = waiting[original.predicate]
        if not found and all(item.role for item in dropped.get(original.predicate, ())):
            found = waiting[original.sense]
        yield original, found.pop() if found else None
    yield from ((None, frame) for frames in waiting.values() for frame in reversed(frames))


def _links(original: Frame, frame: Frame, left: Marker, right: Marker, lost: list[Dropped]) -> str:
    """One link for each role. Several arguments with one role share it."""
    gone = {(item.role, item.start, item.head): item for item in lost}
    sides: dict[str, tuple[list[Argument], list[Argument]]] = defaultdict(lambda: ([], []))
    broken = []
    for argument in original.arguments:
        if item := gone.get((argument.role, argument.start, argument.head)):
            broken.append(_link(argument.role, _phrases(left, [argument]), _reason(item), True))
        else:
            sides[argument.role][0].append(argument)
    for argument in frame.arguments:
        sides[argument.role][1].append(argument)
    kept = [
        _link(role, _phrases(left, ours), _phrases(right, theirs), not theirs)
        for role, (ours, theirs) in sides.items()
    ]
    return "".join(kept + broken)


def _link(role: str, ours: str, theirs: str, lost: bool) -> str:
    opener = f'<div class="link{" lost" * lost}" style="--hue:{hue(role)}">'
    return f"{ours}{opener}<span>{escape(role)}</span></div>{theirs}"


def _phrases(marker: Marker, arguments: list[Argument]) -> str:
    return f"<div><bdi>{' · '.join(map(marker.phrase, arguments))}</bdi></div>"


def _reason(item: Dropped | None) -> str:
    text = f"dropped: {item.reason.replace('_', ' ')}" if item else "not in this translation"
    return f'<div class="gap">{escape(text)}</div>'
