"""Streaming readers and writers for the file formats of semantic role labelling."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from reprlib import repr as brief
from typing import Any, TextIO

from hf_srl.annotation import Sentence, as_sentence, check_size
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath, atomic_output, read_lines
from hf_srl.formats import detection
from hf_srl.formats.blocks import look_ahead
from hf_srl.formats.losses import Losses
from hf_srl.formats.registry import FORMATS, format_name, output_format
from hf_srl.formats.treebank import join as join_treebank

__all__ = [
    "FORMATS",
    "detect_format",
    "dump",
    "join_treebank",
    "output_format",
    "parse",
    "read",
    "write",
]


def detect_format(path: StrPath) -> str | None:
    """The format of a corpus file, from its content. ``None`` for plain text or an empty file."""
    return detection.recognise(detection.take_sample(read_lines(path)))


def read(
    path: StrPath, format: str | None = None, *, treebank: StrPath | None = None
) -> Iterator[Sentence]:
    """Yields the sentences of a file, gzipped if its name ends in ``.gz``.

    Args:
        format: One of ``FORMATS``. By default it is recognised from the content.
        treebank: A CoNLL-U file of the same sentences, whose words and trees they take.

    Raises:
        SrlError: The file cannot be read. A ``FormatError`` names the line.
    """
    sentences = parse(read_lines(path), format, path)
    return sentences if treebank is None else join_treebank(sentences, read(treebank))


def parse(
    lines: Iterable[str], format: str | None = None, name: StrPath = "<input>"
) -> Iterator[Sentence]:
    """As ``read``, for lines without their endings. Errors give ``name`` as the file."""
    if format is not None:
        return FORMATS[format_name(format)].read(lines, name)
    lines = iter(lines)
    sample = detection.take_sample(lines)
    format = detection.recognise(sample)
    lines = chain(sample, lines)
    if format is not None:
        return FORMATS[format].read(lines, name)
    for number, line in enumerate(lines, 1):
        if line.strip():
            raise FormatError(
                name,
                number,
                f"no corpus format starts like {brief(line)}. Give JSON Lines, or one word a line "
                "with unquoted cells parted by tabs or spaces (hf-srl convert --help lists the "
                "formats). Plain text can be labelled with hf-srl label.",
            )
    return iter(())


def write(
    sentences: Iterable[Sentence | Mapping[str, Any]],
    path: StrPath,
    format: str | None = None,
    *,
    allow_loss: bool = False,
) -> list[str]:
    """Writes sentences or records to a file, whole or not at all.

    Args:
        format: One of ``FORMATS``. By default the extension decides, and ``.conllu`` means
            ``up1`` for sentences that have frames.
        allow_loss: Leave out labels that the format cannot hold, instead of refusing.

    Returns:
        Notes for the user on what was left out or derived. There are none if all was kept.

    Raises:
        SrlError: A label does not fit the format, or the file cannot be written.
    """
    name = output_format(path, format)
    with atomic_output(path) as file:
        if format is None and name == "conllu":
            first, sentences = look_ahead(map(as_sentence, sentences))
            name = "up1" if any(sentence.frames for sentence in first) else name
        return dump(sentences, file, name, allow_loss=allow_loss)


def dump(
    sentences: Iterable[Sentence | Mapping[str, Any]],
    file: TextIO,
    format: str = "jsonl",
    *,
    allow_loss: bool = False,
) -> list[str]:
    """As ``write``, to an open file such as standard output."""
    name = format_name(format)
    losses = Losses(name, allow_loss)
    try:
        for text in FORMATS[name].write(_writable(sentences, name, losses), losses):
            file.write(text)
    except UnicodeEncodeError as error:
        raise SrlError(
            f"{error.object[error.start : error.end]!a} cannot be written as {error.encoding}. "
            "Check the encoding of the input."
        ) from None
    return losses.notes()


def _writable(
    sentences: Iterable[Sentence | Mapping[str, Any]], format: str, losses: Losses
) -> Iterator[Sentence]:
    for sentence in map(as_sentence, sentences):
        check_size(len(sentence.words), len(sentence.frames))
        if sentence.words or format in ("jsonl", "allennlp", "srl-s2s"):
            yield sentence
        else:
            losses.note("Sentences of no words were left out, as they would have no lines.")
