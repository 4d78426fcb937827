"""Sentences, frames and arguments, and the plain record that they are exchanged as.

Word positions count from 0 and ends are exclusive. What a source lacks is ``None``.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral
from operator import attrgetter
from reprlib import repr as brief
from typing import Any, Literal, get_args

from hf_srl import limits
from hf_srl.errors import SrlError
from hf_srl.fields import list_of, objects, position, scalar, sequence

Record = dict[str, Any]
HeadConvention = Literal["content", "function"]

# Stands for each word of a file that has labels but no words, such as a CoNLL-2005 props file.
NO_WORD = ""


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
        lemma: The predicate's lemma, where a file names it but gives no sense (CoNLL-2005).
        frame_file: The PropBank frame file, where it is not named after the sense's lemma.
        verb_spans: The ``V`` and ``C-V`` spans of a file that marks them irregularly. Read them
            through ``verb_pieces``.
        source_predicate: In a translation, where this frame's predicate is in the source.
    """

    predicate: int
    sense: str | None = None
    arguments: list[Argument] = field(default_factory=list)
    score: float | None = None
    is_verb: bool | None = None
    predicate_words: list[int] | None = None
    lemma: str | None = None
    frame_file: str | None = None
    verb_spans: list[Argument] | None = None
    source_predicate: int | None = None

    def with_arguments(self, arguments: list[Argument]) -> "Frame":
        """As ``dataclasses.replace``, but several times faster."""
        frame = Frame(*_FRAME_VALUES(self))
        frame.arguments = arguments
        return frame

    def verb_pieces(self) -> list[Argument]:
        """The predicate as spans: ``V`` for its first run of words, ``C-V`` for later ones."""
        if self.verb_spans is not None:
            return self.verb_spans
        pieces: list[Argument] = []
        for word in self.predicate_words or (self.predicate,):
            if pieces and pieces[-1].end == word:
                pieces[-1].end = word + 1
            else:
                pieces.append(Argument("C-V" if pieces else "V", word, word + 1))
        return pieces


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
class ExtraRow:
    """A CoNLL-U row that is no word (``4-5``, ``8.1``). It stands before the word at ``before``."""

    before: int
    cells: list[str]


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
        document: The document's name in CoNLL-2012 and PropBank files.
        part: The part of that document in CoNLL-2012.
        columns: A file's further columns by name (``feats``, ``parse``, ...), one cell a word.
            A record lists them as ``{"name": ..., "values": [...]}``.
        comments: A file's comment lines, as written.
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
    document: str | None = None
    part: int | None = None
    columns: dict[str, list[str]] | None = None
    comments: list[str] | None = None
    extra_rows: list[ExtraRow] | None = None

    @property
    def has_words(self) -> bool:
        """False where the file withholds the words (props, skeleton and UP 2.0 files)."""
        return any(word not in (NO_WORD, "[WORD]") for word in self.words)

    @property
    def has_spans(self) -> bool:
        """Whether every argument has a span."""
        return None not in [a.start for frame in self.frames for a in frame.arguments]

    @property
    def has_heads(self) -> bool:
        """Whether every argument has a head."""
        return None not in [a.head for frame in self.frames for a in frame.arguments]

    def with_frames(self, frames: list[Frame]) -> "Sentence":
        """As ``dataclasses.replace``, but several times faster."""
        sentence = Sentence(*_SENTENCE_VALUES(self))
        sentence.frames = frames
        return sentence

    def span_text(self, start: int, end: int) -> str:
        """``words[start:end]`` as written, or joined by spaces where the text is unknown."""
        if self.text is None or self.offsets is None:
            return " ".join(self.words[start:end])
        shift = self.text_start or 0
        return self.text[self.offsets[start][0] - shift : self.offsets[end - 1][1] - shift]

    def to_record(self) -> Record:
        """The sentence as plain data. Its lists of words and tags are shared, not copied."""
        record = _present(self)
        if self.offsets is not None:
            record["offsets"] = list(map(list, self.offsets))
        record["frames"] = [self._frame_record(frame) for frame in self.frames]
        if self.source is not None:
            record["source"] = self.source.to_record()
        if self.dropped is not None:
            record["dropped"] = [_present(item) for item in self.dropped]
        if self.columns is not None:
            record["columns"] = [{"name": k, "values": v} for k, v in self.columns.items()]
        if self.extra_rows is not None:
            record["extra_rows"] = [_present(row) for row in self.extra_rows]
        return record

    def _frame_record(self, frame: Frame) -> Record:
        record = _present(frame)
        record["arguments"] = [self._argument_record(argument) for argument in frame.arguments]
        if frame.verb_spans is not None:
            record["verb_spans"] = [_present(span) for span in frame.verb_spans]
        return record

    def _argument_record(self, argument: Argument) -> Record:
        start, end = argument.start, argument.end
        record: Record
        if start is None or end is None:
            record = {"role": argument.role, "head": argument.head}
        else:
            record = {"role": argument.role, "start": start, "end": end}
            if argument.head is not None:
                record["head"] = argument.head
            if self.words[start] != NO_WORD:
                record["text"] = self.span_text(start, end)
            if self.offsets is not None:
                record["char_start"] = self.offsets[start][0]
                record["char_end"] = self.offsets[end - 1][1]
        if argument.score is not None:
            record["score"] = argument.score
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Sentence":
        """Reads a record or a dataset row. Nulls count as absent, and unknown keys are ignored.

        Raises:
            SrlError: A key is missing, has the wrong type, or points outside the sentence.
        """
        return _read_sentence(record)


def as_sentence(item: Sentence | Mapping[str, Any]) -> Sentence:
    """Accepts a sentence or its record."""
    return item if isinstance(item, Sentence) else Sentence.from_record(item)


def check_size(words: int, predicates: int = 0) -> None:
    """Refuses a sentence with more words or predicates than the limits allow."""
    for count, limit, things in (
        (words, limits.MAX_WORDS_PER_SENTENCE, "words"),
        (predicates, limits.MAX_PREDICATES_PER_SENTENCE, "predicates"),
    ):
        if count > limit:
            raise SrlError(
                f"the sentence has {count:,} {things}, and the limit is {limit:,}. "
                "Split it into shorter sentences."
            )


def _field_names(kind: type, first: tuple[str, ...] = ()) -> tuple[tuple[str, ...], Any]:
    names = (*first, *(f.name for f in fields(kind) if f.name not in first))
    return names, attrgetter(*names)


_SENTENCE_VALUES, _FRAME_VALUES = _field_names(Sentence)[1], _field_names(Frame)[1]
_FIELDS: dict[type, tuple[tuple[str, ...], Any]] = {
    Sentence: _field_names(Sentence, ("id", "lang", "text", "text_start", "words", "offsets")),
    Frame: _field_names(Frame, ("predicate", "sense", "score")),
    **{kind: _field_names(kind) for kind in (Argument, Dropped, ExtraRow)},
}


def _present(item: Any) -> Record:
    names, values = _FIELDS[type(item)]
    return {k: v for k, v in zip(names, values(item), strict=True) if v is not None}


_SENTENCE_SCALARS = {
    "lang": str,
    "text": str,
    "text_start": int,
    "head_convention": str,
    "partial": bool,
    "document": str,
    "part": int,
}
_FRAME_SCALARS = {
    "sense": str,
    "score": float,
    "is_verb": bool,
    "lemma": str,
    "frame_file": str,
    "source_predicate": int,
}
_DROPPED_SCALARS = {"sense": str, "role": str, "start": int, "end": int, "head": int, "text": str}


def _read_sentence(record: Any, depth: int = 0) -> Sentence:
    if not isinstance(record, Mapping):
        raise SrlError(f'a record is an object with "words" and "frames", not {brief(record)}.')
    words = list_of(str, record.get("words"), "words")
    frames = objects(record.get("frames"), "frames")
    size = len(words)
    check_size(size, len(frames))
    sentence = Sentence(words, [_read_frame(frame, size) for frame in frames])
    _read_scalars(sentence, record, _SENTENCE_SCALARS)
    if sentence.head_convention not in (None, *get_args(HeadConvention)):
        raise SrlError(
            f'"head_convention" is {brief(sentence.head_convention)}. Use "content" or "function".'
        )
    if (name := record.get("id")) is not None:
        sentence.id = str(name) if isinstance(name, Integral) else scalar(str, name, "id")
    for key in ("lemmas", "upos", "xpos", "relations"):
        if (values := record.get(key)) is not None:
            setattr(sentence, key, list_of(str, values, key, size))
    if (parents := record.get("parents")) is not None:
        sentence.parents = list_of(int, parents, "parents", size)
        if size and not -1 <= min(sentence.parents) <= max(sentence.parents) < size:
            raise SrlError(f'"parents" must lie between -1 (a root) and {size - 1}.')
    if (offsets := record.get("offsets")) is not None:
        sentence.offsets = _read_offsets(offsets, size)
    if (source := record.get("source")) is not None:
        sentence.source = _read_source(source, depth + 1)
    if (dropped := record.get("dropped")) is not None:
        sentence.dropped = [_read_dropped(item) for item in objects(dropped, "dropped")]
    _read_file_details(sentence, record)
    return sentence


def _read_source(record: Any, depth: int) -> Sentence:
    if depth > limits.MAX_SOURCE_DEPTH:
        raise SrlError(f"sources nest deeper than the limit of {limits.MAX_SOURCE_DEPTH}.")
    try:
        return _read_sentence(record, depth)
    except SrlError as error:
        raise SrlError(f'in "source": {error}') from None


def _read_file_details(sentence: Sentence, record: Mapping[str, Any]) -> None:
    size = len(sentence.words)
    if (columns := record.get("columns")) is not None:
        sentence.columns = {
            scalar(str, c.get("name"), "name"): list_of(str, c.get("values"), "values", size)
            for c in objects(columns, "columns")
        }
    if (comments := record.get("comments")) is not None:
        sentence.comments = list_of(str, comments, "comments")
    if (rows := record.get("extra_rows")) is not None:
        sentence.extra_rows = [
            ExtraRow(
                position(row.get("before"), "before", size + 1),
                list_of(str, row.get("cells"), "cells"),
            )
            for row in objects(rows, "extra_rows")
        ]


def _read_frame(record: Mapping[str, Any], size: int) -> Frame:
    frame = Frame(position(record.get("predicate"), "predicate", size))
    _read_scalars(frame, record, _FRAME_SCALARS)
    if (arguments := record.get("arguments")) is not None:
        frame.arguments = [_read_argument(a, size) for a in objects(arguments, "arguments")]
    if (words := record.get("predicate_words")) is not None:
        listed = {position(w, "predicate_words", size) for w in sequence(words, "predicate_words")}
        listed.add(frame.predicate)
        frame.predicate_words = sorted(listed) if len(listed) > 1 else None
    if (spans := record.get("verb_spans")) is not None:
        frame.verb_spans = [_read_argument(a, size) for a in objects(spans, "verb_spans")]
        if any(span.start is None for span in frame.verb_spans):
            raise SrlError('each of "verb_spans" needs "start" and "end".')
    return frame


def _read_argument(record: Mapping[str, Any], size: int) -> Argument:
    role, start, end = record.get("role"), record.get("start"), record.get("end")
    head, score = record.get("head"), record.get("score")
    if not scalar(str, role, "role"):
        raise SrlError('an argument has an empty "role". Name it, as in "ARG0".')
    if start is not None or end is not None:
        start, end = scalar(int, start, "start"), scalar(int, end, "end")
        if not 0 <= start < end <= size:
            raise SrlError(
                f"the {brief(role)} argument runs from {start} to {end} in a sentence of {size} "
                'words. Words count from 0, and "end" is one past the last.'
            )
    elif head is None:
        raise SrlError(f'the {brief(role)} argument needs "start" and "end", or "head".')
    return Argument(
        str(role),
        start,
        end,
        head if head is None else position(head, "head", size),
        score if score is None else scalar(float, score, "score"),
    )


def _read_dropped(record: Mapping[str, Any]) -> Dropped:
    dropped = Dropped(
        scalar(str, record.get("reason"), "reason"),
        scalar(int, record.get("predicate"), "predicate"),
    )
    _read_scalars(dropped, record, _DROPPED_SCALARS)
    return dropped


def _read_offsets(pairs: Any, size: int) -> list[tuple[int, int]]:
    offsets = []
    for pair in sequence(pairs, "offsets", size):
        numbers = list_of(int, pair, "offsets")
        if len(numbers) != 2 or not 0 <= numbers[0] <= numbers[1]:
            raise SrlError(f'"offsets" holds {brief(pair)}. Give [start, end] for each word.')
        offsets.append((numbers[0], numbers[1]))
    return offsets


def _read_scalars(target: Any, record: Mapping[str, Any], kinds: Mapping[str, type]) -> None:
    for key, kind in kinds.items():
        if (value := record.get(key)) is not None:
            setattr(target, key, value if type(value) is kind else scalar(kind, value, key))
