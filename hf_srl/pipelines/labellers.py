"""The labeller for each kind of model, on the fastest engine that can run it."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from hf_srl.annotation import Sentence
from hf_srl.errors import ModelError
from hf_srl.models.tagger.labelling import Labeller
from hf_srl.models.tagger.modeling import SrlTagger
from hf_srl.runtime.encoders import load_encoder


class SentenceLabeller(Protocol):
    def label(
        self,
        items: Iterable[tuple[Sentence, bool]],
        verbs_only: bool = False,
        batch_size: int | None = None,
    ) -> Iterator[Sentence]: ...


def create_labeller(model: Any, runtime: str) -> SentenceLabeller:
    if not isinstance(model, SrlTagger):
        raise ModelError(
            f"A '{model.config.model_type}' model does not label semantic roles. Use "
            "hf_srl.pretrained('base'), or train a tagger over it with 'hf-srl train'."
        )
    model.eval()
    # These need more from the encoder than its last layer, which is all that the engines give.
    if model.config.top_layers > 1 or model.config.mark_predicate:
        return Labeller(model)
    encode = load_encoder(
        lambda: model.encoder,
        model.config.encoder_config,
        model.weights_key,
        runtime=runtime,
        device=model.device,
    )
    return Labeller(model, encode)
