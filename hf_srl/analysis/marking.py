"""One frame as a line of marked-up words."""

import zlib
from collections.abc import Callable, Container, Sequence
from html import escape
from itertools import pairwise

from hf_srl import labels
from hf_srl.annotation import Argument, Frame, Sentence

# Gives a role's meaning from the sense and the role.
Meanings = Callable[[str, str], str | None]

# Every frame repeats its sentence, so longer stretches are shortened to keep the page linear.
_LONGEST_STRETCH = 60
_KEPT_AT_EDGES = 12
_CONTEXT_WORDS = 6

_HUES = {
    "ARG0": 212, "ARG1": 135, "ARG2": 32, "ARG3": 275, "ARG4": 335, "ARG5": 95,
    "ARGM-TMP": 55, "ARGM-LOC": 178, "ARGM-MNR": 305, "ARGM-NEG": 0, "ARGM-MOD": 248,
    "ARGM-ADV": 15, "ARGM-DIS": 78, "ARGM-ADJ": 195,
}  # fmt: skip


def hue(role: str) -> int:
    """A role's colour, which is the same in every spelling and on every page."""
    base = labels.respell(labels.base_role(role).upper(), "long")
    return _HUES.get(base, zlib.crc32(base.encode()) % 360)


def extent(argument: Argument) -> tuple[int, int]:
    """The argument's span, or else its head word."""
    if argument.start is not None and argument.end is not None:
        return argument.start, argument.end
    assert argument.head is not None
    return argument.head, argument.head + 1


def predicate_name(sentence: Sentence, frame: Frame) -> str:
    return frame.sense or frame.lemma or sentence.words[frame.predicate]


class Marker:
    """Writes one sentence's words as HTML."""

    def __init__(self, sentence: Sentence, meanings: Meanings | None = None) -> None:
        self.meanings = meanings
        size = len(sentence.words)
        self.words = (
            [escape(word) for word in sentence.words]
            if sentence.has_words
            else [str(number) for number in range(1, size + 1)]
        )
        self.gaps = [""] + [" "] * size
        for position, (before, after) in enumerate(pairwise(sentence.offsets or ()), 1):
            if before[1] == after[0]:
                self.gaps[position] = ""

    def whole(self) -> str:
        return self._joined(0, len(self.words))

    def phrase(self, argument: Argument) -> str:
        """The argument's words, with its head in bold where it has several."""
        start, end = extent(argument)
        head = argument.head
        if head is None or end - start == 1 or not start <= head < end:
            return self._stretch(start, end)
        marked = (head, head + 1, f"<b>{self.words[head]}</b>")
        return self._around([marked], start, end)

    def line(self, frame: Frame, wrong: Container[int] = ()) -> str:
        """The sentence with a frame marked. Arguments that overlap go on further lines.

        Args:
            wrong: The indices of the arguments to outline as errors.
        """
        marks = [
            (word, word + 1, f'<span class="verb">{self.words[word]}</span>')
            for word in frame.predicate_words or (frame.predicate,)
        ]
        marks += [
            (*extent(argument), self._role(frame, argument, index in wrong))
            for index, argument in enumerate(frame.arguments)
        ]
        return "".join(map(self._lane, _lanes(marks)))

    def _lane(self, marks: Sequence[tuple[int, int, str]]) -> str:
        size, first, last = len(self.words), marks[0][0], marks[-1][1]
        start = first - _CONTEXT_WORDS if first > 2 * _CONTEXT_WORDS else 0
        end = last + _CONTEXT_WORDS if size - last > 2 * _CONTEXT_WORDS else size
        shown = "… " * (start > 0) + self._around(marks, start, end) + " …" * (end < size)
        return f'<div class="words" dir="auto">{shown}</div>'

    def _role(self, frame: Frame, argument: Argument, wrong: bool) -> str:
        label = escape(argument.role)
        if self.meanings and frame.sense and (meaning := self.meanings(frame.sense, argument.role)):
            label += f"<span>: {escape(meaning)}</span>"
        title = "" if argument.score is None else f' title="score {argument.score:.2f}"'
        return (
            f'<span class="role{" wrong" * wrong}" style="--hue:{hue(argument.role)}"{title}>'
            f"{self.phrase(argument)}<small>{label}</small></span>"
        )

    def _around(self, marks: Sequence[tuple[int, int, str]], start: int, end: int) -> str:
        parts: list[str] = []
        at = start
        for first, last, markup in marks:
            if at < first:
                parts += self.gaps[at], self._stretch(at, first)
            parts += self.gaps[first], markup
            at = last
        if at < end:
            parts += self.gaps[at], self._stretch(at, end)
        return "".join(parts[1:])

    def _stretch(self, start: int, end: int) -> str:
        if end - start <= _LONGEST_STRETCH:
            return self._joined(start, end)
        left, right = start + _KEPT_AT_EDGES, end - _KEPT_AT_EDGES
        gap = f' <span class="gap">… {right - left} words …</span> '
        return self._joined(start, left) + gap + self._joined(right, end)

    def _joined(self, start: int, end: int) -> str:
        return "".join(
            self.words[i] if i == start else self.gaps[i] + self.words[i] for i in range(start, end)
        )


def _lanes(marks: list[tuple[int, int, str]]) -> list[list[tuple[int, int, str]]]:
    lanes: list[list[tuple[int, int, str]]] = []
    for mark in sorted(marks, key=lambda mark: mark[0]):
        for lane in lanes:
            if lane[-1][1] <= mark[0]:
                lane.append(mark)
                break
        else:
            lanes.append([mark])
    return lanes
