"""Resampling sentences, for confidence intervals and paired significance."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from hf_srl.scoring.results import Interval

# Sentences with equal counts are interchangeable, so only how often each kind occurs is kept.
# A kind is (correct, system, gold) for each system in turn.
Kinds = Counter[tuple[int, ...]]

_DRAWS_PER_BLOCK = 1_000_000


@dataclass(frozen=True, slots=True)
class Resamples:
    """F1 on each resampled test set, as an array of shape ``[samples, systems]``."""

    f1: Any
    confidence: float
    kinds: Kinds

    @classmethod
    def draw(
        cls, kinds: Kinds, systems: int, samples: int, confidence: float, seed: int
    ) -> "Resamples":
        ordered = sorted(kinds.items()) or [((0, 0, 0) * systems, 1)]
        counts = np.array([kind for kind, _ in ordered], dtype=np.float64)
        frequencies = np.array([frequency for _, frequency in ordered])
        size, generator = int(frequencies.sum()), np.random.default_rng(seed)
        block = max(1, _DRAWS_PER_BLOCK // len(ordered))
        totals = np.concatenate(
            [
                generator.multinomial(size, frequencies / size, min(block, samples - done)) @ counts
                for done in range(0, samples, block)
            ]
        ).reshape(samples, systems, 3)
        f1 = 200 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1)
        return cls(f1, confidence, kinds)

    def interval(self, system: int) -> Interval:
        return self._percentiles(self.f1[:, system])

    def difference_interval(self) -> Interval:
        return self._percentiles(self.f1[:, 1] - self.f1[:, 0])

    def p_value(self, observed: float) -> float:
        """Two-sided: how often the difference strays from ``observed`` by as much as that is."""
        strayed = np.abs(self.f1[:, 1] - self.f1[:, 0] - observed) >= abs(observed) - 1e-9
        # Resampling a handful of sentences shows too little variance. Equal systems would put all
        # the differing sentences on one side with this probability, so no p-value is lower.
        differing = sum(count for kind, count in self.kinds.items() if kind[:3] != kind[3:])
        floor = min(1.0, 2.0 ** (1 - differing))
        return max(floor, (int(strayed.sum()) + 1) / (len(strayed) + 1))

    def _percentiles(self, values: Any) -> Interval:
        tail = (1 - self.confidence) / 2
        low, high = np.quantile(values, [tail, 1 - tail])
        return Interval(float(low), float(high), self.confidence, len(values))
