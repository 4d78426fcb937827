"""A pretrained translator, adapted to write roles in brackets as it translates."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM, GenerationConfig, PreTrainedModel
from transformers import initialization as init

from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.models import checkpoints
from hf_srl.models.seq2seq.configuration import JointConfig
from hf_srl.models.seq2seq.constraints import BracketIds
from hf_srl.models.seq2seq.loading import checkpoint_folder, require_weights
from hf_srl.runtime import hub

# Adam's steps have a fixed size, while translators' embeddings differ in scale a thousandfold.
# Brackets are therefore learned at this scale, and multiplied up to the translator's.
_LEARNED_SCALE = 0.03


class Brackets(nn.Module):
    """Embeddings and output weights for the ids from ``first_id`` on.

    They are spliced in by hooks, which leaves the translator's own tables frozen and unsaved.
    """

    def __init__(self, first_id: int, count: int, width: int) -> None:
        super().__init__()
        self.first_id = first_id
        self.inputs = nn.Parameter(torch.empty(count, width))
        self.outputs = nn.Parameter(torch.empty(count, width))
        self.scales = nn.Parameter(torch.empty(2), requires_grad=False)

    def embed(self, _: nn.Module, arguments: tuple[Tensor], vectors: Tensor) -> Tensor:
        own = arguments[0] - self.first_id
        learned = nn.functional.embedding(own.clamp_min(0), self.inputs * self.scales[0])
        return torch.where(own[..., None] >= 0, learned, vectors)

    def score(self, _: nn.Module, arguments: tuple[Tensor], logits: Tensor) -> Tensor:
        learned = nn.functional.linear(arguments[0], self.outputs * self.scales[1])
        return torch.cat([logits[..., : self.first_id], learned], dim=-1)


class JointTranslator(PreTrainedModel):
    """Any ``AutoModelForSeq2SeqLM`` with an opening bracket and a closing one per role.

    A checkpoint holds the brackets and a LoRA adapter. The translator comes from its own source.

    Attributes:
        weights_key: Identifies the files that the weights were loaded from.
    """

    config_class = JointConfig

    def __init__(self, config: JointConfig) -> None:
        super().__init__(config)
        self.tokenizer = hub.load_tokenizer(config.translator)
        self.translator = translator = hub.load_model(AutoModelForSeq2SeqLM, config.translator)
        size, width = translator.get_output_embeddings().weight.shape
        if translator.get_input_embeddings().weight.shape != (size, width):
            raise SrlError(
                f"{config.translator} has separate source and target vocabularies. "
                "Choose a translator that shares one."
            )
        count = 1 + len(config.roles)
        self.brackets = Brackets(size, count, width)
        with hub.quiet():
            translator.resize_token_embeddings(size + count, mean_resizing=False)
        # A translator's own settings, such as a ban on repeats, do not know about brackets.
        translator.generation_config = GenerationConfig(
            decoder_start_token_id=translator.config.decoder_start_token_id,
            eos_token_id=self.tokenizer.eos_token_id,
            pad_token_id=self.tokenizer.pad_token_id,
        )
        sides = (translator.get_encoder(), translator.get_decoder())
        for embedding in {side.get_input_embeddings() for side in sides}:
            embedding.register_forward_hook(self.brackets.embed)
        translator.get_output_embeddings().register_forward_hook(self.brackets.score)
        self._merged_adapter: dict[str, Tensor] = {}
        self.weights_key: str | None = None
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if module is not self.brackets:
            return
        words = torch.arange(min(module.first_id, 4096))
        # Calling `forward` includes any scaling that the embedding does, and skips the hook.
        embedded = self.translator.get_input_embeddings().forward(words)
        scored = self.translator.get_output_embeddings().weight[words]
        init.copy_(module.scales, torch.stack([embedded.std(), scored.std()]) / _LEARNED_SCALE)
        init.normal_(module.inputs, std=_LEARNED_SCALE / 2)
        # Each bracket starts out as likely as an average word.
        init.copy_(module.outputs, (scored.mean(0) / module.scales[1]).expand_as(module.outputs))

    @property
    def bracket_ids(self) -> BracketIds:
        first, end = self.brackets.first_id, self.tokenizer.eos_token_id
        closing = range(first + 1, first + 1 + len(self.config.roles))
        # Many translators have spare rows that no token names.
        spare = range(len(self.tokenizer), first)
        unwritten = sorted(
            {*self.tokenizer.all_special_ids, *spare} - {end, self.tokenizer.unk_token_id}
        )
        return BracketIds(first, closing, end, unwritten)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor | None = None, **inputs: Any
    ) -> Any:
        return self.translator(
            input_ids=input_ids, attention_mask=attention_mask, labels=labels, **inputs
        )

    def train(self, mode: bool = True) -> "JointTranslator":
        """Leaves dropout off: the adapter is to keep the translator's words, and add brackets."""
        if mode:
            self.weights_key = None
        super().train(mode)
        self.translator.eval()
        return self

    def generate(self, *arguments: Any, **options: Any) -> Any:
        return self.translator.generate(*arguments, **options)

    def plain_translator(self) -> Any:
        """The translator with the brackets written into its tables, for another engine to read."""
        translator, brackets = deepcopy(self.translator).cpu(), self.brackets
        tables = [
            (translator.get_encoder().get_input_embeddings(), brackets.inputs * brackets.scales[0]),
            (translator.get_decoder().get_input_embeddings(), brackets.inputs * brackets.scales[0]),
            (translator.get_output_embeddings(), brackets.outputs * brackets.scales[1]),
        ]
        for table, rows in tables:
            table.weight = nn.Parameter(torch.cat([table.weight[: brackets.first_id], rows]))
        return translator

    def tuned_weights(self) -> dict[str, Tensor]:
        return self._merged_adapter | {
            name: tensor
            for name, tensor in self.state_dict().items()
            if name.startswith("brackets.") or checkpoints.is_adapter_weight(name)
        }

    def save_pretrained(self, save_directory: StrPath, **_: Any) -> None:
        self.config.save_pretrained(save_directory)
        checkpoints.save_weights(self.tuned_weights(), Path(save_directory))

    @classmethod
    def from_pretrained(cls, name: StrPath, *_: Any, **options: Any) -> "JointTranslator":
        """Loads a folder or Hub model in fp32, merging its adapter into the translator."""
        with checkpoint_folder(name, options) as folder:
            model = cls(JointConfig.from_pretrained(folder))
            weights = checkpoints.load_weights(folder)
            require_weights(model.tuned_weights().keys() - weights.keys())
            adapted = {key.rpartition(".lora_")[0].removeprefix("translator.") for key in weights}
            require_weights(set(model.config.adapted_layers) - adapted)
            adapter = checkpoints.Adapter(model, weights, model.config.lora_scale)
            adapter.merge()
            model.load_state_dict(adapter.others, strict=False)
            model._merged_adapter = {n: w for n, w in weights.items() if n not in adapter.others}
            model.name_or_path = str(folder.resolve())
            model.weights_key = " ".join(map(hub.fingerprint, (folder, model.config.translator)))
            return model.eval()
