"""Scorers that match the official ones, with confidence intervals and significance.

The ``evaluate`` metrics are in ``hf_srl.scoring.metrics``, because that library is slow to import.
"""

from hf_srl.scoring.results import Comparison, Counts, Interval, Score
from hf_srl.scoring.scorers import SCORERS, compare, score

__all__ = ["SCORERS", "Comparison", "Counts", "Interval", "Score", "compare", "score"]
