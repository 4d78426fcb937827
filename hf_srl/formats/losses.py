"""What a format cannot hold. Other layers are left out with a note, but labels never are."""

import re
from collections.abc import Callable, Collection, Sequence
from operator import attrgetter
from reprlib import repr as brief
from typing import Any

from hf_srl.annotation import NO_WORD, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.labels import split_sense

_BREAKS = re.compile(r"[\0\t\n\r]")
_BREAKS_OR_SPACE = re.compile(r"[\0 \t-\r\x1c-\x1f]")
_PLAIN_ROLE = re.compile(r"[^\0\s()*|]+")


def _in_frames(name: str) -> Callable[[Sentence], bool]:
    value = attrgetter(name)
    return lambda sentence: any(map(value, sentence.frames))


# Each layer's name among the fields of a record, its name for users, and its test.
_LAYERS: dict[str, tuple[str, Callable[[Sentence], Any]]] = {
    "spans": (
        "argument spans",
        lambda s: {a.start for f in s.frames for a in f.arguments} - {None},
    ),
    "heads": ("argument heads", lambda s: {a.head for f in s.frames for a in f.arguments} - {None}),
    "sense": ("senses", _in_frames("sense")),
    "predicate_words": ("the further words of predicates", _in_frames("predicate_words")),
    "frame_file": ("frame file names", _in_frames("frame_file")),
    "score": ("scores", _in_frames("score")),
    "words": ("words", attrgetter("has_words")),
    **{
        name: (title, attrgetter(name))
        for name, title in {
            "id": "sentence ids",
            "lang": "language codes",
            "text": "raw text",
            "text_start": "positions in the document",
            "lemmas": "lemmas",
            "upos": "universal tags",
            "xpos": "treebank tags",
            "parents": "dependency trees",
            "partial": "marks for partly labelled sentences",
            "source": "source sentences",
            "dropped": "lists of dropped labels",
            "document": "document names",
            "part": "document parts",
            "comments": "comments",
            "extra_rows": "multiword tokens and empty nodes",
        }.items()
    },
}


class Losses:
    """Collects what one writer leaves out or changes.

    Args:
        format: The name of the format being written.
        allowed: Leave out labels that do not fit, and count them, instead of refusing.
    """

    def __init__(self, format: str, allowed: bool = False) -> None:
        self.format, self.allowed = format, allowed
        self._left_out: dict[str, None] = {}
        self._changes: dict[str, None] = {}
        self._lost_labels: dict[str, int] = {}
        self._plain_roles: set[str] = set()
        self._number, self._id = 0, ""
        self._kept: Collection[str] = ()
        self._unkept: list[tuple[str, Callable[[Sentence], Any]]] = []

    def keep(self, layers: str, *more: str) -> None:
        """Names the layers and columns that the writer holds, parted by spaces."""
        self._kept = {*layers.split(), *more}
        self._unkept = [layer for name, layer in _LAYERS.items() if name not in self._kept]

    def begin(self, sentence: Sentence) -> None:
        """Turns to the next sentence, and notes its layers that the writer does not hold."""
        self._number += 1
        self._id = f" ({sentence.id})" if sentence.id else ""
        for layer in self._unkept:
            if layer[1](sentence):
                self._left_out[layer[0]] = None
                self._unkept = [other for other in self._unkept if other is not layer]
        for name in sentence.columns or ():
            if name not in self._kept:
                self._left_out[f"the {name} column"] = None

    def note(self, change: str) -> None:
        self._changes[change] = None

    def lose(self, what: str, remedy: str = "Write jsonl, which holds everything") -> None:
        """Refuses to go on without a label, unless that is allowed."""
        if not self.allowed:
            raise SrlError(
                f"Sentence {self._number}{self._id}: {self.format} cannot hold {what}. {remedy}, "
                "or pass --allow-loss to hf-srl convert (allow_loss=True in Python) to leave out "
                "what does not fit."
            )
        self._lost_labels[what] = self._lost_labels.get(what, 0) + 1

    def notes(self) -> list[str]:
        """One sentence for each kind of loss so far."""
        notes = [
            f"Left out {what}: {count:,} time(s)." for what, count in self._lost_labels.items()
        ]
        if self._left_out:
            notes.append(f"{self.format} has no place for {', '.join(self._left_out)}.")
        return notes + list(self._changes)

    def cells(self, values: Sequence[str] | None, size: int, empty: str, tabs: bool) -> list[str]:
        """A column that can be read back: no cell is empty or holds a separator."""
        if values is None:
            return [empty] * size
        joined = "".join(values)
        if joined.isprintable() and " " not in joined and all(values):
            return list(values)
        cells = [
            (_BREAKS.sub(" ", value).strip(" ") if tabs else _BREAKS_OR_SPACE.sub("_", value))
            for value in values
        ]
        if cells != list(values):
            self.note("White space that would have split a cell was replaced.")
        return [cell or empty for cell in cells]

    def words(self, sentence: Sentence, tabs: bool, unknown: str = "_") -> list[str]:
        if NO_WORD in sentence.words:
            self.note(f"The input lacks words, which are written as {unknown}.")
        return self.cells(sentence.words, len(sentence.words), unknown, tabs)

    def role(self, role: str) -> str:
        if role in self._plain_roles:
            return role
        if role in ("_", "-") or not _PLAIN_ROLE.fullmatch(role):
            raise SrlError(
                f"Sentence {self._number}{self._id}: the role {brief(role)} cannot be written in "
                f"{self.format}. Rename it, without spaces or any of ( ) * |."
            )
        self._plain_roles.add(role)
        return role

    def frames(self, sentence: Sentence) -> list[Frame]:
        """The frames from left to right, one to a word, as column formats need them."""
        if len(sentence.frames) < 2:
            return sentence.frames
        by_word: dict[int, Frame] = {}
        for frame in sentence.frames:
            if frame.predicate in by_word:
                self.lose("a second frame on one word")
            else:
                by_word[frame.predicate] = frame
        return [by_word[word] for word in sorted(by_word)]

    def sense(self, sentence: Sentence, frame: Frame) -> str:
        """The cell that marks a predicate: its sense or, lacking one, its lemma."""
        if frame.sense and frame.sense not in ("_", "-"):
            return frame.sense
        self.note("Predicates without a sense are marked by their lemma.")
        return lemma_of(sentence, frame)


def lemma_of(sentence: Sentence, frame: Frame) -> str:
    """The best name for a predicate that cannot be taken for an empty cell."""
    names = (
        frame.sense and split_sense(frame.sense)[0],
        frame.lemma,
        sentence.lemmas and sentence.lemmas[frame.predicate],
        sentence.words[frame.predicate],
    )
    for name in names:
        if name and name.strip() not in ("", "_", "-") and "*" not in name:
            return name
    return "unknown"
