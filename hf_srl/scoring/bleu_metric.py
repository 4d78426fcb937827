"""``sequence_bleu`` as an ``evaluate`` module, apart because that library is slow to import."""

from typing import Any

import datasets
import evaluate

from hf_srl.scoring.bleu import sequence_bleu


class SequenceBleu(evaluate.Metric):
    """Takes linearised sequences as strings. ``compute`` also takes ``threshold``."""

    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="BLEU on labelled sequences, on their words, and on their labels.",
            citation="",
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def _compute(self, predictions: Any, references: Any, **options: Any) -> dict[str, float]:
        return sequence_bleu(predictions, references, **options)
