"""From the encoder states of two sentences to the strength of each link between their words."""

from collections.abc import Sequence

import numpy as np

# These were chosen on XL-WA's Spanish, Dutch and Italian development sets. All are flat optima.
_TEMPERATURE = 0.04
_JUMP_WIDTH = 3.0
_FREE_JUMP = 0.04
_CENTRING_PRIOR = 5
_MIN_SIMILARITY = 0.15
LINK_THRESHOLD = 0.5
# Beyond this a near jump weighs nothing beside a free one.
_LONGEST_JUMP = 80


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def word_sums(states: np.ndarray, bounds: Sequence[int]) -> np.ndarray:
    """``[pieces, hidden]`` to ``[words, hidden]``."""
    return np.add.reduceat(states, bounds[:-1], axis=0)


def word_similarity(
    source: np.ndarray,
    source_bounds: Sequence[int],
    target: np.ndarray,
    target_bounds: Sequence[int],
) -> np.ndarray:
    """``[source words, target words]``: the mean of the words' cosine and their best pieces'.

    The best pair of pieces finds one part of a compound, and whole words keep a shared suffix
    from counting for much.
    """
    source, target = _without_topic(source), _without_topic(target)
    best = np.maximum.reduceat(source @ target.T, source_bounds[:-1], axis=0)
    best = np.maximum.reduceat(best, target_bounds[:-1], axis=1)
    whole = (
        unit_rows(word_sums(source, source_bounds)) @ unit_rows(word_sums(target, target_bounds)).T
    )
    return (best + whole) / 2


def _without_topic(states: np.ndarray) -> np.ndarray:
    """Takes out what a sentence's pieces share, though less of it where there are only a few."""
    states = unit_rows(states)
    return unit_rows(states - states.sum(0) / (len(states) + _CENTRING_PRIOR))


def link_strength(similarity: np.ndarray) -> np.ndarray:
    """The mean of each link's posterior under two hidden Markov models, one in each direction.

    A word emits by similarity, and neighbours prefer to land near each other. That settles
    repeated words and function words, which similarity alone cannot tell apart.
    """
    strength = (_posteriors(similarity) + _posteriors(similarity.T).T) / 2
    # Every word must emit somewhere, even one that has no counterpart.
    return np.where(
        similarity > _MIN_SIMILARITY, strength, np.minimum(strength, LINK_THRESHOLD / 2)
    )


def _posteriors(similarity: np.ndarray) -> np.ndarray:
    """Forward-backward, with the rows as steps and the columns as states."""
    steps, states = similarity.shape
    scaled = similarity.astype(np.float64) / _TEMPERATURE
    emission = np.exp(scaled - scaled.max(1, keepdims=True))
    # In a long sentence, the sum of the jumps to anywhere must not swamp the rest.
    free = _FREE_JUMP * min(1, 40 / states) ** 2
    reach = min(states, _LONGEST_JUMP)
    near = np.exp(-np.abs(np.arange(-reach, reach + 1) - 1) / _JUMP_WIDTH)

    def jump(weights: np.ndarray, kernel: np.ndarray) -> np.ndarray:
        """A product with the matrix of jumps, in time linear in the number of states."""
        return np.convolve(weights, kernel)[reach:-reach] + free * weights.sum()

    totals = jump(np.ones(states), near[::-1])
    forward, backward = np.empty_like(emission), np.ones_like(emission)
    belief = free + np.exp(-np.arange(states) / _JUMP_WIDTH)
    for step in range(steps):
        belief = belief * emission[step]
        forward[step] = belief / belief.sum()
        belief = jump(forward[step] / totals, near)
    for step in range(steps - 2, -1, -1):
        belief = jump(emission[step + 1] * backward[step + 1], near[::-1]) / totals
        backward[step] = belief / belief.sum()
    posterior = forward * backward
    return posterior / posterior.sum(1, keepdims=True)
