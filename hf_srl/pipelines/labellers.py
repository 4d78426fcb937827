"""The labeller for each kind of model, on the fastest engine that can run it."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import ModelError
from hf_srl.models.seq2seq.labelling import CopyLabeller
from hf_srl.models.seq2seq.modeling import CopySeq2Seq
from hf_srl.models.tagger.labelling import Labeller
from hf_srl.models.tagger.modeling import SrlTagger
from hf_srl.runtime.batching import chunks
from hf_srl.runtime.encoders import load_encoder
from hf_srl.shipped import pretrained


class SentenceLabeller(Protocol):
    def label(
        self,
        items: Iterable[tuple[Sentence, bool]],
        verbs_only: bool = False,
        batch_size: int | None = None,
    ) -> Iterator[Sentence]: ...


def create_labeller(model: Any, runtime: str) -> SentenceLabeller:
    if getattr(model.config, "translates_to", None):
        raise ModelError("This model translates while it labels. Use it with 'srl-translate'.")
    if isinstance(model, CopySeq2Seq):
        return _CopyWithTagger(model, runtime)
    if not isinstance(model, SrlTagger):
        raise ModelError(
            f"A '{model.config.model_type}' model does not label semantic roles. Use "
            "hf_srl.pretrained('base'), or train a tagger over it with 'hf-srl train'."
        )
    model.eval()
    # oneDNN keeps an LSTM kernel for each of 1,024 shapes of batch, which are seldom seen again and
    # pin the heap, so memory would grow with the corpus. It reads this when it first runs.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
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


def base_labeller(runtime: str, device: Any) -> SentenceLabeller:
    """The shipped tagger, for the models that must be told the predicates."""
    return create_labeller(SrlTagger.from_pretrained(pretrained("base")).to(device), runtime)


class _CopyWithTagger:
    """The copying model finds arguments. Predicates that are not given come from the tagger."""

    def __init__(self, model: CopySeq2Seq, runtime: str) -> None:
        self.model, self.runtime = model.eval(), runtime
        self.arguments = CopyLabeller(model)

    @cached_property
    def tagger(self) -> SentenceLabeller:
        return base_labeller(self.runtime, self.model.device)

    def label(
        self,
        items: Iterable[tuple[Sentence, bool]],
        verbs_only: bool = False,
        batch_size: int | None = None,
    ) -> Iterator[Sentence]:
        for chunk in chunks(items, 1024):
            unknown = [item for item in chunk if not item[1]]
            tagged = self.tagger.label(unknown, verbs_only, batch_size) if unknown else iter(())
            sentences = [_bare(sentence) if given else next(tagged) for sentence, given in chunk]
            yield from self.arguments.label(sentences, batch_size=batch_size)


def _bare(sentence: Sentence) -> Sentence:
    """Keeps the predicates alone, so that no given sense passes for the model's."""
    frames = [Frame(frame.predicate, lemma=frame.lemma, score=1.0) for frame in sentence.frames]
    return replace(sentence, frames=frames)
