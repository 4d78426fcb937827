"""Reading lines of text, and writing files whole or not at all."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TextIO
from uuid import uuid4

StrPath = str | PathLike[str]


def read_lines(path: StrPath) -> Iterator[str]:
    """Yields the lines of a UTF-8 file, gzipped if its name says so, without their endings."""
    opener = gzip.open if str(path).endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8-sig") as file:
        for line in file:
            yield line.removesuffix("\n")


@contextmanager
def atomic_output(path: StrPath) -> Iterator[TextIO]:
    """Opens a text file that takes the place of ``path`` only once it is complete."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{uuid4().hex}")
    opener = gzip.open if target.suffix == ".gz" else open
    try:
        with opener(draft, "wt", encoding="utf-8", newline="\n") as file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
