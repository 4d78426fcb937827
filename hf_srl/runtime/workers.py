"""Giving each core batches of its own.

Cores that share one batch wait for each other in every small kernel, and all but one sit idle while
Python decodes. The engines release the GIL, so threads with a batch each keep them all busy.
Even a lone sentence gets only one worker's share: a second OpenMP team beside torch's makes more
threads than cores, and OpenMP then puts them all to sleep between kernels.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from threading import local
from typing import TypeVar

import torch

from hf_srl.runtime.batching import chunks

T = TypeVar("T")
R = TypeVar("R")

# About a tenth of the work holds the GIL, so more threads than these would only queue for it.
_MOST_WORKERS = 8
_THREAD = local()


def thread_shares() -> tuple[int, int]:
    """The number of workers, and how many of torch's threads each has."""
    threads = torch.get_num_threads()
    workers = min(threads, _MOST_WORKERS)
    return getattr(_THREAD, "shares", (workers, threads // workers))


def map_in_threads(function: Callable[[T], R], jobs: Sequence[T]) -> list[R]:
    """``map``, with torch's threads divided among the workers."""
    threads = torch.get_num_threads()
    workers, each = shares = thread_shares()
    if min(workers, len(jobs)) <= 1:
        return list(map(function, jobs))

    def start() -> None:
        _THREAD.shares = shares
        # A thread's first question makes it adopt the process's setting, over any of its own.
        torch.get_num_threads()
        torch.set_num_threads(each)

    try:
        with ThreadPoolExecutor(workers, initializer=start) as pool:
            return list(pool.map(function, jobs))
    finally:
        # The workers' setting has also become the one that new threads adopt.
        torch.set_num_threads(threads)


def map_batches(function: Callable[[list[T]], R], batches: Sequence[list[T]]) -> list[R]:
    """`map_in_threads`, with batches cut in parts if they are too few to keep every worker busy."""
    workers, _ = thread_shares()
    parts = ceil((2 * workers - 1) / max(1, len(batches)))
    jobs = [part for batch in batches for part in chunks(batch, ceil(len(batch) / parts))]
    return map_in_threads(function, jobs)
