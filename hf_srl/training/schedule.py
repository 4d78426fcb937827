"""The batches of a whole run, and its learning rate, fixed in advance by the seed."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from hf_srl.runtime.batching import chunks, length_batches
from hf_srl.training.recipe import Recipe

# Sorting within pools keeps padding low, while batch mates still change from epoch to epoch.
_POOL = 2000


def plan_batches(
    corpora: Sequence[Sequence[Any]], recipe: Recipe, per_step: int
) -> list[list[Any]]:
    """Every batch of the run, in order, of examples that have a ``length``.

    An epoch takes ``weight`` times each corpus's size from it, going through a corpus completely
    before repeating any of it.

    Args:
        per_step: How many batches one optimiser step takes, over all processes.
    """
    generator = random.Random(recipe.seed)
    streams = [_endless(corpus, random.Random(generator.random())) for corpus in corpora]
    sizes = [
        max(1, round(len(examples) * corpus.weight))
        for examples, corpus in zip(corpora, recipe.train, strict=True)
    ]
    batches: list[list[Any]] = []
    wanted = recipe.max_steps and recipe.max_steps * per_step
    while not wanted or len(batches) < wanted:
        epoch = [
            x for stream, size in zip(streams, sizes, strict=True) for x in islice(stream, size)
        ]
        generator.shuffle(epoch)
        fresh = [batch for pool in chunks(epoch, _POOL) for batch in _batches(pool, recipe)]
        generator.shuffle(fresh)
        batches += fresh
        wanted = wanted or max(1, round(len(fresh) * recipe.epochs / per_step)) * per_step
    return batches[:wanted]


def _batches(pool: list[Any], recipe: Recipe) -> Iterator[list[Any]]:
    lengths = [example.length for example in pool]
    pieces = max(lengths) * recipe.batch_size if recipe.batch_size else recipe.batch_pieces
    for batch in length_batches(lengths, pieces, recipe.batch_size):
        yield [pool[index] for index in batch]


def _endless(examples: Sequence[Any], generator: random.Random) -> Iterator[Any]:
    while examples:
        yield from generator.sample(examples, len(examples))


def rate_factor(step: int, steps: int, recipe: Recipe) -> float:
    """Rises to 1 over ``warmup``, falls to ``final_rate`` by ``decay_until``, and stays there."""
    peak, floor = recipe.warmup * steps, recipe.decay_until * steps
    if step < peak:
        return min(1.0, (step + 1) / peak)
    progress = min(1.0, (step - peak) / max(1.0, floor - peak))
    return 1 - (1 - recipe.final_rate) * progress
