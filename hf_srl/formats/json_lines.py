"""JSON Lines of records, and the reading of JSON objects that all three JSON formats share."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from reprlib import repr as brief
from typing import Any

import orjson

from hf_srl import limits
from hf_srl.annotation import Record, Sentence
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath
from hf_srl.formats.blocks import Item
from hf_srl.formats.losses import Losses

_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY


def read_objects(
    lines: Iterable[str], path: StrPath, interpret: Callable[[Record], Item]
) -> Iterator[Item]:
    """Interprets each object of JSON Lines, or of one indented JSON object or array."""
    for line_number, value in _values(lines, path):
        for index, item in enumerate(value if isinstance(value, list) else (value,), 1):
            place = f"item {index}: " if isinstance(value, list) else ""
            try:
                if not isinstance(item, dict):
                    raise SrlError(f"found {brief(item)} where a JSON object belongs.")
                result = interpret(item)
            except SrlError as error:
                raise FormatError(path, line_number, f"{place}{error}") from None
            yield result


def _values(lines: Iterable[str], path: StrPath) -> Iterator[tuple[int, Any]]:
    lines, is_first = iter(lines), True
    for line_number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        if is_first and line.strip() in ("[", "{", "[{"):
            line = _whole_document(chain([line], lines), path, line_number)
        is_first = False
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise FormatError(
                path,
                line_number + error.lineno - 1,
                f"this is not valid JSON ({error.msg}, column {error.colno}). Write one complete "
                "JSON object on each line.",
            ) from None
        yield line_number, value


def _whole_document(lines: Iterable[str], path: StrPath, line_number: int) -> str:
    document = io.StringIO()
    for line in lines:
        document.write(f"{line}\n")
        if document.tell() > limits.MAX_SENTENCE_CHARACTERS:
            raise FormatError(
                path,
                line_number,
                f"an indented JSON document is limited to {limits.MAX_SENTENCE_CHARACTERS:,} "
                "characters. Write one object on each line.",
            )
    return document.getvalue()


def json_line(value: Record) -> str:
    try:
        return orjson.dumps(value, option=_OPTIONS).decode()
    except orjson.JSONEncodeError as error:
        raise SrlError(f"A record cannot be written as JSON ({error}): {brief(value)}") from None


def read(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    return read_objects(lines, path, Sentence.from_record)


def write(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    return (json_line(sentence.to_record()) for sentence in sentences)
