"""The tagger as a Transformers model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from hf_srl.errors import ModelError, SrlError
from hf_srl.files import StrPath
from hf_srl.models import checkpoints
from hf_srl.models.tagger.configuration import FORMAT_VERSION, SrlTaggerConfig
from hf_srl.models.tagger.heads import RoleHead, Roles, SenseHead, Senses, WordHead, Words
from hf_srl.models.tagger.layers import pool_words
from hf_srl.models.tagger.lexicon import Lexicon
from hf_srl.models.tagger.losses import role_loss, sense_loss, word_loss
from hf_srl.runtime import hub
from hf_srl.runtime.tokenizers import load_built_tokenizer


@dataclass
class TaggerOutput(ModelOutput):
    """Scores by word, [sentences, words], and by given predicate, [predicates, ...]."""

    loss: Tensor | None = None
    predicate_logits: Tensor | None = None
    verb_logits: Tensor | None = None
    sense_log_probs: Tensor | None = None
    tag_log_probs: Tensor | None = None
    head_logits: Tensor | None = None


class SrlTagger(PreTrainedModel):
    """Any encoder, with heads for predicates, senses, argument spans and their head words.

    Attributes:
        lexicon: Saved and loaded with the weights, as is ``tokenizer``.
        weights_key: Identifies the files that the weights were loaded from.
    """

    config_class = SrlTaggerConfig
    base_model_prefix = "encoder"
    _supports_sdpa = True

    def __init__(self, config: SrlTaggerConfig, encoder: Any = None) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config) if encoder is None else encoder
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None
        self.word_head = WordHead(config)
        self.sense_head = SenseHead(config)
        self.role_head = RoleHead(config)
        self.lexicon = Lexicon()
        self.tokenizer: Any = None
        self.weights_key: str | None = None
        self._adapter: checkpoints.Adapter | None = None
        self.register_state_dict_pre_hook(SrlTagger._merge)
        self.register_load_state_dict_pre_hook(SrlTagger._merge)
        self.post_init()

    def adopt(self, weights: dict[str, Tensor]) -> None:
        """Takes over heads and an adapter.

        The adapter is merged when the encoder is first asked for. With an int8 copy in the cache it
        never is, and the encoder's weights are not even read from disk.
        """
        adapter = checkpoints.Adapter(self, weights, self.config.lora_scale)
        self.load_state_dict(adapter.others, strict=False)
        self._adapter = adapter

    def _merge(self, *_: Any) -> None:
        if adapter := self.__dict__.get("_adapter"):
            adapter.merge()

    def __getattr__(self, name: str) -> Any:
        if name == "encoder":
            self._merge()
        return super().__getattr__(name)

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding | nn.EmbeddingBag):
            init.normal_(module.weight, std=0.1)
            if module.padding_idx is not None:
                init.zeros_(module.weight[module.padding_idx])
        elif isinstance(module, nn.LSTM):
            for parameter in module.parameters():
                init.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        else:
            super()._init_weights(module)

    def get_input_embeddings(self) -> Any:
        return self.encoder.get_input_embeddings()

    def encode(self, input_ids: Tensor, attention_mask: Tensor, **marks: Tensor) -> Tensor:
        layers = self.config.top_layers
        output = self.encoder(
            input_ids=input_ids,
            attention_mask=attention_mask,
            output_hidden_states=layers > 1,
            **marks,
        )
        if layers > 1:
            return torch.cat(output.hidden_states[-layers:], dim=-1)
        return output.last_hidden_state

    def read_words(self, piece_states: Tensor, piece_words: Tensor) -> Words:
        lengths = piece_words.amax(1, keepdim=True) + 1
        mask = torch.arange(int(lengths.max()), device=lengths.device) < lengths
        return self.word_head(pool_words(piece_states, piece_words, mask.shape[1]), mask)

    def read_frames(
        self,
        words: Words,
        input_ids: Tensor,
        attention_mask: Tensor,
        piece_words: Tensor,
        predicates: Tensor,
        candidates: Tensor,
        candidate_traits: Tensor,
    ) -> tuple[Senses, Roles]:
        rows, positions = predicates.unbind(1)
        if self.config.mark_predicate:
            marks = (piece_words[rows] == positions[:, None]).long()
            states = self.encode(input_ids[rows], attention_mask[rows], token_type_ids=marks)
            pooled = pool_words(states, piece_words[rows], words.mask.shape[1])
            words = self.word_head(pooled, words.mask[rows])
            rows = torch.arange(len(rows), device=rows.device)
        senses = self.sense_head(words.states[rows, positions], candidates, candidate_traits)
        return senses, self.role_head(words, rows, positions, senses.best_vector)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        piece_words: Tensor,
        labels: dict[str, Tensor] | None = None,
        **predicate_inputs: Tensor,
    ) -> TaggerOutput:
        """Scores a batch made by ``Processor`` and ``predicate_inputs``, or ``TaggerCollator``."""
        words = self.read_words(self.encode(input_ids, attention_mask), piece_words)
        scores = {"predicate_logits": words.predicate_logits, "verb_logits": words.verb_logits}
        loss = None if labels is None else word_loss(self.word_head, words, labels)
        if len(predicate_inputs.get("predicates", ())):
            senses, roles = self.read_frames(
                words, input_ids, attention_mask, piece_words, **predicate_inputs
            )
            scores |= {
                "sense_log_probs": senses.log_probs,
                "tag_log_probs": roles.tag_log_probs,
                "head_logits": roles.head_logits,
            }
            if labels is not None and loss is not None:
                loss = loss + sense_loss(senses, self.sense_head.score_all(senses.query), labels)
                loss = loss + role_loss(roles, labels, self.config.crf_loss)
        return TaggerOutput(loss=None if loss is None else loss / words.mask.sum(), **scores)

    def train(self, mode: bool = True) -> "SrlTagger":
        if mode:
            self._merge()
            self.weights_key = None
        return super().train(mode)

    def save_pretrained(self, save_directory: StrPath, **options: Any) -> None:
        """Saves everything, or the adapter and heads alone while ``config.base_encoder`` is set."""
        folder = Path(save_directory)
        if self.config.base_encoder is None:
            with hub.quiet():
                super().save_pretrained(folder, **options)
            self.tokenizer.save_pretrained(folder)
        else:
            self.config.save_pretrained(folder)
            checkpoints.save_weights(self.tuned_weights(), folder)
        self.lexicon.save(folder)

    def tuned_weights(self) -> dict[str, Tensor]:
        return {
            name: tensor
            for name, tensor in self.state_dict().items()
            if not name.startswith("encoder.") or checkpoints.is_adapter_weight(name)
        }

    @classmethod
    def from_pretrained(cls, name: StrPath, *_: Any, **options: Any) -> "SrlTagger":
        """Loads a folder or Hub model in fp32, merging an adapter into its base encoder."""
        try:
            folder = checkpoints.local_folder(name, **options)
            with checkpoints.reading(folder, FORMAT_VERSION):
                return cls._from_folder(folder).eval()
        except SrlError as error:
            raise ModelError(str(error)) from error

    @classmethod
    def _from_folder(cls, folder: Path) -> "SrlTagger":
        config = SrlTaggerConfig.from_pretrained(folder)
        base, config.base_encoder = config.base_encoder, None
        if base is None:
            with hub.quiet():
                model, report = super().from_pretrained(
                    folder, dtype=torch.float32, use_safetensors=True, output_loading_info=True
                )
            missing = report["missing_keys"]
        else:
            model = cls(config, hub.load_model(AutoModel, base, config=config.encoder_config))
            weights = checkpoints.load_weights(folder)
            missing = model.tuned_weights().keys() - weights.keys()
            model.adopt(weights)
        if missing:
            raise SrlError(
                f"The model in {folder} lacks {len(missing)} of its weights, such as "
                f"{min(missing)}. Download or export it again."
            )
        model.lexicon = Lexicon.load(folder)
        model.tokenizer = load_built_tokenizer(base) if base else hub.load_tokenizer(folder)
        model.name_or_path = str(folder.resolve())
        model.weights_key = " ".join(hub.fingerprint(source) for source in (folder, base) if source)
        return model
