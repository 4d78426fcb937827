"""Long jobs in blocks that are kept on disk, so that they can resume and be shared by processes."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from tqdm import tqdm

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.files import StrPath

T = TypeVar("T")


def rank_and_world() -> tuple[int, int]:
    """This process's number and how many there are, as ``accelerate launch`` announces them."""
    if "LOCAL_RANK" not in os.environ:
        return 0, 1
    return int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))


def progress_bar(total: int | None, output: object) -> tqdm:
    """A bar that short jobs never show, and that stays out of a terminal's results."""
    hidden = not sys.stderr.isatty() or (output is None and sys.stdout.isatty())
    rank, world = rank_and_world()
    share = total and total // world
    return tqdm(total=share, unit=" sentences", delay=10, disable=hidden or rank > 0)


def run_in_blocks(
    blocks: Iterator[list[T]],
    work: Callable[[list[T]], Iterable[Sentence]],
    finish: Callable[[Iterable[Sentence]], None],
    output: StrPath | None,
    settings: Callable[[], str],
) -> None:
    """Does the blocks that are this process's and not yet done; the last process runs ``finish``.

    A block's file is named after its input and the ``settings``, so a result is never reused for
    anything but the very same work. Results for a pipe or a device are streamed, and not kept.
    """
    if not output or (Path(output).exists() and not Path(output).is_file()):
        finish(sentence for block in blocks for sentence in work(block))
        return
    rank, world = rank_and_world()
    first, second = next(blocks, []), next(blocks, None)
    if second is None:
        if rank == 0:
            finish(work(first))
        return
    folder = Path(f"{Path(output)}.unfinished")
    folder.mkdir(exist_ok=True)
    paths, key = [], settings()
    for number, block in enumerate(chain([first, second], blocks)):
        digest = hashlib.sha256(repr((key, block)).encode()).hexdigest()[:32]
        paths.append(folder / f"{number}-{digest}.jsonl")
        if number % world == rank and not paths[-1].exists():
            formats.write(work(block), paths[-1], "jsonl")
    if not all(path.exists() for path in paths):
        return
    with FileLock(folder / "lock"):
        # Two processes may have seen the work complete, and the first has then cleared it away.
        if paths[0].exists():
            finish(sentence for path in paths for sentence in formats.read(path, "jsonl"))
            paths[0].unlink()
        shutil.rmtree(folder, ignore_errors=True)
