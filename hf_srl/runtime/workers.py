"""Giving each core batches of its own.

Cores that share one batch wait for each other in every small kernel, and all but one sit idle while
Python decodes. The engines release the GIL, so threads with a batch each keep them all busy.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import local
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

# About a tenth of the work holds the GIL, so more threads than these would only queue for it.
_MOST_WORKERS = 8
_THREAD = local()


def worker_count() -> int:
    """How many threads, the calling one among them, are working through the same batches."""
    return getattr(_THREAD, "workers", 1)


def most_workers() -> int:
    return min(torch.get_num_threads(), _MOST_WORKERS)


def map_in_threads(function: Callable[[T], R], batches: Sequence[T], each: int = 2) -> list[R]:
    """``map``, with torch's threads divided among workers if there are ``each`` batches for each.

    One is enough where the batches are of similar cost. Otherwise most workers would sit idle.
    """
    threads, workers = torch.get_num_threads(), most_workers()
    if workers == 1 or len(batches) < each * workers:
        return list(map(function, batches))

    def start() -> None:
        _THREAD.workers = workers
        # A thread's first question makes it adopt the process's setting, over any of its own.
        torch.get_num_threads()
        torch.set_num_threads(threads // workers)

    try:
        with ThreadPoolExecutor(workers, initializer=start) as pool:
            return list(pool.map(function, batches))
    finally:
        # The workers' setting has also become the one that new threads adopt.
        torch.set_num_threads(threads)
