"""The scorers as ``evaluate`` modules. The configuration's name picks the scorer."""

import json
from typing import Any

import datasets
import evaluate

from hf_srl.annotation import as_sentence
from hf_srl.scoring.scorers import compare, score, tally_class


class _RecordInputs:
    """Stores records as JSON, because their optional keys fit no one Arrow schema."""

    config_name: str
    input_names: tuple[str, ...]

    def add(self, *, prediction: Any = None, reference: Any = None, **inputs: Any) -> None:
        """Adds one sentence."""
        inputs = {"predictions": prediction, "references": reference} | inputs
        self.add_batch(**{name: [inputs[name]] for name in self.input_names})

    def add_batch(self, **inputs: Any) -> None:
        """Adds a list of sentences."""
        stored = {
            name: [json.dumps(as_sentence(item).to_record()) for item in items]
            for name, items in inputs.items()
        }
        super().add_batch(**stored)  # type: ignore[misc]

    def _described(self, description: str) -> dict[str, Any]:
        tally_class(self.config_name)
        return {
            "description": description,
            "citation": "",
            "inputs_description": "Each input is a list of records, one a sentence.",
            "features": datasets.Features(
                {name: datasets.Value("string") for name in self.input_names}
            ),
        }


class SrlMetric(_RecordInputs, evaluate.Metric):
    """Precision, recall and F1. ``compute`` takes the options of ``hf_srl.scoring.score``."""

    input_names = ("predictions", "references")

    def _info(self) -> Any:
        return evaluate.MetricInfo(**self._described("Semantic role labelling scores."))

    def _compute(self, predictions: Any, references: Any, **options: Any) -> dict[str, Any]:
        gold, system = map(json.loads, references), map(json.loads, predictions)
        return score(gold, system, self.config_name, **options).to_dict()


class SrlSignificance(_RecordInputs, evaluate.Comparison):
    """A paired bootstrap test. ``compute`` takes the options of ``hf_srl.scoring.compare``."""

    input_names = ("predictions", "references", "baseline")

    def _info(self) -> Any:
        return evaluate.ComparisonInfo(**self._described("Significance of a difference in F1."))

    def _compute(
        self, predictions: Any, references: Any, baseline: Any, **options: Any
    ) -> dict[str, Any]:
        gold, first, second = (map(json.loads, r) for r in (references, baseline, predictions))
        return compare(gold, first, second, self.config_name, **options).to_dict()
