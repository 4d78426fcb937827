"""Sentences, frames and arguments, and the plain record that they are exchanged as.

Word positions count from 0 and ends are exclusive. What a source lacks is ``None``.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

Record = dict[str, Any]
HeadConvention = Literal["content", "function"]


@dataclass(slots=True)
class Argument:
    """A role filled by ``words[start:end]``, by the word at ``head``, or both."""

    role: str
    start: int | None = None
    end: int | None = None
    head: int | None = None
    score: float | None = None


@dataclass(slots=True)
class Frame:
    """A predicate and its arguments.

    Attributes:
        predicate_words: Every word of a predicate that has several (``turned ... down``), in
            order and with ``predicate`` among them. ``None`` for a one-word predicate.
    """

    predicate: int
    sense: str | None = None
    arguments: list[Argument] = field(default_factory=list)
    score: float | None = None
    is_verb: bool | None = None
    predicate_words: list[int] | None = None


@dataclass(slots=True)
class Dropped:
    """A source frame (``role`` is ``None``) or argument that found no place in a translation.

    Positions refer to the source sentence.
    """

    reason: str
    predicate: int
    sense: str | None = None
    role: str | None = None
    start: int | None = None
    end: int | None = None
    head: int | None = None
    text: str | None = None


@dataclass(slots=True)
class Sentence:
    """Words and their frames.

    Attributes:
        offsets: Each word's characters in the string that the caller passed. ``text`` is the
            stretch of that string from ``text_start`` on.
        parents: Each word's parent in the dependency tree, with -1 for a root.
        head_convention: Whether content words or function words head arguments.
        partial: The sentence may have predicates that ``frames`` does not list.
        source: The labelled sentence that this one was translated or projected from.
    """

    words: list[str]
    frames: list[Frame] = field(default_factory=list)
    id: str | None = None
    lang: str | None = None
    text: str | None = None
    text_start: int | None = None
    offsets: list[tuple[int, int]] | None = None
    lemmas: list[str] | None = None
    upos: list[str] | None = None
    xpos: list[str] | None = None
    parents: list[int] | None = None
    relations: list[str] | None = None
    head_convention: HeadConvention | None = None
    partial: bool | None = None
    source: "Sentence | None" = None
    dropped: list[Dropped] | None = None

    def span_text(self, start: int, end: int) -> str:
        """``words[start:end]`` as written, or joined by spaces where the text is unknown."""
        if self.text is None or self.offsets is None:
            return " ".join(self.words[start:end])
        shift = self.text_start or 0
        return self.text[self.offsets[start][0] - shift : self.offsets[end - 1][1] - shift]

    def to_record(self) -> Record:
        record = _present(self)
        if self.offsets is not None:
            record["offsets"] = [list(pair) for pair in self.offsets]
        record["frames"] = [
            _present(frame) | {"arguments": [self._argument_record(a) for a in frame.arguments]}
            for frame in self.frames
        ]
        if self.source is not None:
            record["source"] = self.source.to_record()
        if self.dropped is not None:
            record["dropped"] = [_present(item) for item in self.dropped]
        return record

    def _argument_record(self, argument: Argument) -> Record:
        record = _present(argument)
        if argument.start is not None and argument.end is not None:
            record["text"] = self.span_text(argument.start, argument.end)
            if self.offsets is not None:
                record["char_start"] = self.offsets[argument.start][0]
                record["char_end"] = self.offsets[argument.end - 1][1]
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Sentence":
        sentence = cls(**_known(cls, record))
        sentence.frames = [
            Frame(
                **_known(Frame, frame)
                | {"arguments": [Argument(**_known(Argument, a)) for a in frame["arguments"]]}
            )
            for frame in record["frames"]
        ]
        return sentence


def _present(item: Any) -> Record:
    return {f.name: value for f in fields(item) if (value := getattr(item, f.name)) is not None}


def _known(kind: type, record: Mapping[str, Any]) -> Record:
    return {f.name: record[f.name] for f in fields(kind) if record.get(f.name) is not None}
