"""The encoder-decoder with copying of Daza and Frank (2018, 2019), as a Transformers model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import GenerationMixin, PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from hf_srl.files import StrPath
from hf_srl.models.seq2seq.configuration import CopySeq2SeqConfig
from hf_srl.models.seq2seq.layers import Decoder, DecoderState, EncodedSource, Encoder
from hf_srl.models.seq2seq.loading import checkpoint_folder, require_weights
from hf_srl.models.seq2seq.vocabulary import Vocabulary
from hf_srl.runtime import hub

IGNORED = -100


@dataclass
class CopyOutput(ModelOutput):
    """The decoder's output.

    Attributes:
        logits: Log-probabilities, [batch, steps, outputs]. With copying, output ``vocab_size + j``
            is the unknown word that first stands at source position ``j``.
        cache: The state after the last step. ``generate`` looks for it by this name.
        attention: [batch, steps, source].
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    cache: DecoderState | None = None
    attention: Tensor | None = None


class CopySeq2Seq(PreTrainedModel, GenerationMixin):
    """Writes a sentence or its translation with one predicate's roles in brackets.

    Attributes:
        vocabulary: Saved and loaded with the weights.
        weights_key: Identifies the files that the weights were loaded from.
    """

    config_class = CopySeq2SeqConfig

    def __init__(self, config: CopySeq2SeqConfig) -> None:
        super().__init__(config)
        self.encoder, self.decoder = Encoder(config), Decoder(config)
        self.vocabulary = Vocabulary([], [], [])
        self.weights_key: str | None = None
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.5)
        elif isinstance(module, nn.Linear | nn.LSTM | nn.LSTMCell):
            for parameter in module.parameters():
                (init.xavier_uniform_ if parameter.ndim > 1 else init.zeros_)(parameter)

    def get_encoder(self, modality: str | None = None) -> Encoder:
        return self.encoder

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        predicate_mask: Tensor | None = None,
        source_language: Tensor | None = None,
        word_vectors: Tensor | None = None,
        target_language: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        labels: Tensor | None = None,
        encoder_outputs: EncodedSource | None = None,
        cache: DecoderState | None = None,
        **_: Any,
    ) -> CopyOutput:
        """Scores a batch from ``CopyWriter.inputs``, under teacher forcing if it has ``labels``."""
        assert attention_mask is not None
        source = encoder_outputs or self.encoder(
            input_ids, attention_mask, predicate_mask, source_language, word_vectors
        )
        if decoder_input_ids is None and labels is not None:
            start = self.config.decoder_start_token_id
            decoder_input_ids = nn.functional.pad(labels[:, :-1].clamp_min(0), (1, 0), value=start)
        mask = attention_mask.bool()
        state = cache or self.decoder.first_state(source, mask)
        log_probs, attention, state = self.decoder(
            decoder_input_ids, target_language, source, mask, state
        )
        loss = None
        if labels is not None:
            loss = nn.functional.nll_loss(
                log_probs.flatten(0, 1), labels.flatten(), ignore_index=IGNORED
            )
        # Training has no use for the state, and its wrappers take only tensors.
        return CopyOutput(loss, log_probs, state if labels is None else None, attention)

    def prepare_inputs_for_generation(
        self,
        input_ids: Tensor,
        encoder_outputs: EncodedSource,
        attention_mask: Tensor,
        target_language: Tensor | None = None,
        cache: DecoderState | None = None,
        use_cache: bool = True,
        **_: Any,
    ) -> dict[str, Any]:
        cache = cache if use_cache else None
        return {
            "decoder_input_ids": input_ids if cache is None else input_ids[:, -1:],
            "encoder_outputs": encoder_outputs,
            "attention_mask": attention_mask,
            "target_language": target_language,
            "cache": cache,
        }

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def save_pretrained(self, save_directory: StrPath, **options: Any) -> None:
        with hub.quiet():
            super().save_pretrained(save_directory, **options)
        self.vocabulary.save(Path(save_directory))

    @classmethod
    def from_pretrained(cls, name: StrPath, *_: Any, **options: Any) -> "CopySeq2Seq":
        """Loads a folder or Hub model in fp32, with its vocabulary."""
        with checkpoint_folder(name, options) as folder, hub.quiet():
            model, report = super().from_pretrained(
                folder, dtype=torch.float32, use_safetensors=True, output_loading_info=True
            )
            require_weights(report["missing_keys"])
            model.vocabulary = Vocabulary.load(folder)
            if len(model.vocabulary) != model.config.vocab_size:
                raise ValueError("its vocabulary does not fit its weights")
            model.name_or_path = str(folder.resolve())
            model.weights_key = hub.fingerprint(folder)
            return model
