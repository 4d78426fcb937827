"""Batches of similar length from a stream, with the results in the stream's order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def length_batches(
    lengths: Sequence[int], max_pieces: int, max_items: int | None = None
) -> Iterator[list[int]]:
    """Groups positions by length, each group within ``max_pieces`` once padded.

    The longest come first, so that workers end together, on the remainder. An item that is longer
    than ``max_pieces`` has a batch to itself.
    """
    order = iter(sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True))
    for longest in order:
        size = min(max_pieces // max(1, lengths[longest]), max_items or len(lengths))
        yield [longest, *islice(order, max(0, size - 1))]


def map_by_length(
    function: Callable[[list[T]], Iterable[R]],
    items: Iterable[T],
    length: Callable[[T], int],
    *,
    max_pieces: int = 1024,
    max_items: int | None = None,
    window: int = 512,
    mapper: Callable[..., Iterable[Iterable[R]]] = map,
) -> Iterator[R]:
    """Applies ``function`` to batches of similar length, and yields a result per item, in order.

    No more than ``window`` items are held at a time.

    Args:
        mapper: Runs ``function`` over a list of batches, as `workers.map_batches` does. It may
            cut them in parts, in order.
    """
    for chunk in chunks(items, window):
        batches = list(length_batches([length(item) for item in chunk], max_pieces, max_items))
        outputs = mapper(function, [[chunk[index] for index in batch] for batch in batches])
        results = dict(zip(chain(*batches), chain.from_iterable(outputs), strict=True))
        yield from (results[index] for index in range(len(chunk)))
