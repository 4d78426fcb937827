"""BERTScore (Zhang et al., 2020), for judging the words of generated translations.

It needs an encoder, and so stands apart from ``hf_srl.scoring``.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import datasets
import evaluate
import torch
from torch import Tensor
from transformers import AutoModel

from hf_srl.errors import SrlError
from hf_srl.runtime import hub
from hf_srl.runtime.batching import map_by_length
from hf_srl.runtime.subwords import Subwords

ENCODER, LAYER = "google-bert/bert-base-multilingual-cased", 9


@torch.inference_mode()
def bertscore(
    predictions: Sequence[str],
    references: Sequence[str],
    encoder: str = ENCODER,
    layer: int = LAYER,
) -> dict[str, float]:
    """Mean ``precision``, ``recall`` and ``f1`` in percent, without idf weights or rescaling."""
    if not references or len(predictions) != len(references):
        raise SrlError(
            f"There are {len(predictions)} predictions and {len(references)} references. "
            "Give one prediction for each reference."
        )
    layers = hub.load_config(encoder).num_hidden_layers
    if not 1 <= layer <= layers:
        raise SrlError(f"{encoder} has no layer {layer}. Choose one from 1 to {layers}.")
    model = hub.load_model(AutoModel, encoder, num_hidden_layers=layer)
    subwords = Subwords(hub.load_tokenizer(encoder), model.config)
    texts = [text for pair in zip(predictions, references, strict=True) for text in pair]
    rows = subwords.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
    for index, row in enumerate(rows):
        if len(row) > subwords.window:
            raise SrlError(
                f"Pair {index // 2 + 1} has a text of {len(row)} subwords, and {encoder} reads "
                f"{subwords.window}. Score it sentence by sentence."
            )

    def encode(batch: list[list[int]]) -> list[Tensor]:
        input_ids, mask = subwords.pad(batch)
        states = model(input_ids=input_ids, attention_mask=mask).last_hidden_state
        unit = torch.nn.functional.normalize(states, dim=-1)
        return [row[keep.bool()] for row, keep in zip(unit, mask, strict=True)]

    vectors = map_by_length(encode, rows, len)
    inner = slice(len(subwords.prefix), -len(subwords.suffix) or None)
    scores = [_match(found @ next(vectors).T, inner) for found in vectors]
    means = (100 * fmean(column) for column in zip(*scores, strict=True))
    return dict(zip(("precision", "recall", "f1"), means, strict=True))


def _match(similarity: Tensor, inner: slice) -> tuple[float, float, float]:
    """Special tokens can be matched but are not counted, as in the authors' code."""
    if not similarity[inner, inner].numel():
        return 0.0, 0.0, 0.0
    precision = similarity[inner].amax(1).mean().item()
    recall = similarity[:, inner].amax(0).mean().item()
    return precision, recall, 2 * precision * recall / (precision + recall)


class BertScore(evaluate.Metric):
    """``bertscore`` as an ``evaluate`` module. ``compute`` takes its options."""

    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="Similarity of two texts' subwords under an encoder.",
            citation="",
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def _compute(self, predictions: Any, references: Any, **options: Any) -> dict[str, float]:
        return bertscore(predictions, references, **options)
