"""Reading lines of text, and writing files whole or not at all."""

import errno
import gzip
import io
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from hf_srl import limits
from hf_srl.errors import FormatError, SrlError

StrPath = str | PathLike[str]

_CHUNK_CHARACTERS = 2**16
# NUL marks binary files and UTF-16. The surrogates stand for bytes that are not UTF-8.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def is_gzipped(path: StrPath) -> bool:
    return str(path).lower().endswith(".gz")


def read_lines(path: StrPath) -> Iterator[str]:
    """Yields the lines of a UTF-8 file, gzipped if its name says so, without their endings.

    Raises:
        SrlError: The file is missing, unreadable, damaged, not UTF-8, or past a limit.
    """
    return chain.from_iterable(_line_batches(path, _chunks(path)))


def read_stream(stream: io.TextIOWrapper, name: str) -> Iterator[str]:
    """`read_lines` for a pipe or a terminal, whose lines are wanted as they come."""
    stream.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    chunks = iter(partial(stream.readline, _CHUNK_CHARACTERS), "")
    return chain.from_iterable(_line_batches(name, chunks))


def _line_batches(path: StrPath, chunks: Iterable[str]) -> Iterator[list[str]]:
    lines_read, blank_lines, unfinished = 0, 0, ""
    try:
        for chunk in chunks:
            if ("\0" in chunk or not chunk.isascii()) and (found := _NOT_TEXT.search(chunk)):
                raise FormatError(
                    path,
                    lines_read + chunk.count("\n", 0, found.start()) + 1,
                    "this is not UTF-8 text. Save the file as UTF-8 or, if it is gzipped, end its "
                    "name in .gz.",
                )
            lines = chunk.split("\n")
            lines[0] = unfinished + lines[0]
            if len(lines[0]) > limits.MAX_LINE_CHARACTERS:
                raise FormatError(
                    path,
                    lines_read + 1,
                    f"the line is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} "
                    "characters. Split it into shorter lines.",
                )
            unfinished = lines.pop()
            lines_read += len(lines)
            blank_lines = blank_lines + len(lines) if chunk.isspace() else 0
            if blank_lines > limits.MAX_BLANK_LINES:
                limit = f"{limits.MAX_BLANK_LINES:,} blank lines in a row"
                raise FormatError(path, lines_read, f"the limit is {limit}. Remove them.")
            yield lines
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(
            path,
            lines_read + 1,
            f"the gzip data is damaged ({error}). Copy the file again or, if it is not "
            "compressed, drop .gz from its name.",
        ) from None
    except OSError as error:
        raise SrlError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if unfinished:
        yield [unfinished]


def _chunks(path: StrPath) -> Iterator[str]:
    opener = gzip.open if is_gzipped(path) else open
    with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
        limit = limits.decompressed_limit(Path(path).stat().st_size) if is_gzipped(path) else None
        size = 0
        while chunk := file.read(_CHUNK_CHARACTERS):
            size += len(chunk)
            if limit is not None and size > limit:
                raise SrlError(
                    f"{path} expands to more than {limit // 2**20:,} MiB, the limit for a gzip "
                    "file of its size. If that is meant, decompress it first."
                )
            yield chunk


@contextmanager
def atomic_output(path: StrPath) -> Iterator[TextIO]:
    """Opens a text file that takes the place of ``path`` only once it is complete.

    The file is gzipped if its name says so. A pipe or a device is written directly.
    """
    given = Path(path)
    if given.is_dir():
        raise SrlError(f"Cannot write {path}: it is a folder. Name a file.")
    if given.exists() and not given.is_file():
        with _text_writer(given, path) as file:
            yield file
        return
    target = given.resolve()
    draft = target.with_name(f".hf-srl-{uuid4().hex}.tmp")
    try:
        with _text_writer(draft, path) as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise SrlError(
            f"Cannot write {path}: {error.strerror}. Make room, and run the command again."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def _text_writer(destination: Path, name: StrPath) -> Iterator[TextIO]:
    try:
        raw = destination.open("wb")
    except OSError as error:
        raise SrlError(
            f"Cannot write {name}: {error.strerror}. Check that its folder exists and is writable."
        ) from None
    with raw:
        # With no name or time in the gzip header, equal content gives equal bytes.
        stream = gzip.GzipFile("", "wb", 6, raw, mtime=0) if is_gzipped(name) else raw
        with io.TextIOWrapper(stream, encoding="utf-8", newline="\n") as file:
            yield file
