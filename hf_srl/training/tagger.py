"""Setting a tagger up for training, scoring it, and exporting it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel

from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.labels import split_sense
from hf_srl.lexicons.propbank import read_rolesets
from hf_srl.models import checkpoints
from hf_srl.models.tagger.configuration import SrlTaggerConfig
from hf_srl.models.tagger.labelling import Labeller
from hf_srl.models.tagger.lexicon import Lexicon
from hf_srl.models.tagger.modeling import SrlTagger
from hf_srl.models.tagger.processing import Processor, Window
from hf_srl.models.tagger.targets import TaggerCollator
from hf_srl.runtime import hub
from hf_srl.scoring import score
from hf_srl.shipped import resolve_model
from hf_srl.training.lora import LORA_SCALE, add_lora
from hf_srl.training.mixture import harmonise
from hf_srl.training.recipe import TaggerSettings
from hf_srl.training.sense_inventory import extend_lexicon

_ARCHITECTURE = TaggerSettings.model_fields.keys() & SrlTaggerConfig.__annotations__.keys()
_LAYER_NUMBER = re.compile(r"\.(\d+)\.")


class TaggerLearner:
    def __init__(
        self,
        settings: TaggerSettings,
        train: list[list[Sentence]],
        validation: list[list[Sentence]],
    ) -> None:
        self.settings = settings
        self.start = self.start_config = None
        if settings.start_from:
            self.start = checkpoints.local_folder(resolve_model(settings.start_from))
            self.start_config = hub.load_config(self.start)
        config = deepcopy(self.start_config) or self._new_config()
        harmonise([*train, *validation], config.roles, config.head_convention)
        sentences = [sentence for corpus in train for sentence in corpus]
        known = Lexicon.load(self.start) if self.start else Lexicon()
        rolesets = read_rolesets(settings.frame_files) if settings.frame_files else {}
        lexicon = extend_lexicon(known, sentences, rolesets.values())
        self._fit_labels(config, lexicon, sentences)

        # An adapter goes on as an adapter. Any other start has its own encoder, which is merged.
        self.base = config.base_encoder if self.start else settings.encoder
        if self.start and settings.tuning == "full":
            self.base = None
        config.base_encoder = None if settings.tuning == "full" else self.base or str(self.start)
        self.model = SrlTagger(config, self._untuned_encoder(config))
        self.model.lexicon = lexicon
        self.model.tokenizer = hub.load_tokenizer(self._tokenizer_source())
        self.processor = Processor(self.model.tokenizer, config.encoder_config)
        self.collate = TaggerCollator(self.processor, config, lexicon)

        weights = checkpoints.load_weights(self.start) if self.start else {}
        self._choose_trainable({n: w for n, w in weights.items() if self.base})
        if not self.start:
            self._spell_senses()
        self._inherit(weights)

    def _new_config(self) -> SrlTaggerConfig:
        settings = self.settings
        encoder = hub.load_config(settings.encoder)
        if settings.encoder_layers:
            encoder.num_hidden_layers = settings.encoder_layers
        # Dropout inside attention would rule out the fused attention kernels.
        if hasattr(encoder, "attention_probs_dropout_prob"):
            encoder.attention_probs_dropout_prob = 0.0
        if settings.mark_predicate and getattr(encoder, "type_vocab_size", 0) < 2:
            raise SrlError(f"mark_predicate needs token types, which {settings.encoder} lacks.")
        architecture = settings.model_dump(include=_ARCHITECTURE)
        return SrlTaggerConfig(encoder_config=encoder, lora_scale=LORA_SCALE, **architecture)

    def _fit_labels(
        self, config: SrlTaggerConfig, lexicon: Lexicon, sentences: Sequence[Sentence]
    ) -> None:
        frames = [frame for sentence in sentences for frame in sentence.frames]
        arguments = [argument for frame in frames for argument in frame.arguments]
        config.roles = _extended(config.roles, (argument.role for argument in arguments))
        config.unique_roles = _unique_roles(frames, config.unique_roles)
        config.num_senses, config.num_traits = max(1, len(lexicon.senses)), len(lexicon.traits)
        if config.syntax_size:
            relations = (relation for s in sentences for relation in s.relations or ())
            config.relations = _extended(config.relations, relations)
        if not self.start:
            config.spans = any(argument.start is not None for argument in arguments)
            config.knows_verbs = any(s.upos for s in sentences) or any(f.is_verb for f in frames)
        config.spans = config.spans and self.settings.arguments != "heads"
        conventions = (sentence.head_convention for sentence in sentences)
        config.head_convention = config.head_convention or next(filter(None, conventions), None)

    def _untuned_encoder(self, config: SrlTaggerConfig) -> nn.Module:
        if self.base:
            return hub.load_model(AutoModel, self.base, config=config.encoder_config)
        return SrlTagger.from_pretrained(self.start or "").encoder

    def _tokenizer_source(self) -> str:
        if self.start_config is None:
            return self.settings.encoder
        return self.start_config.base_encoder or str(self.start)

    def _choose_trainable(self, start_weights: dict[str, Tensor]) -> None:
        encoder, settings = self.model.encoder, self.settings
        encoder.requires_grad_(settings.tuning == "full")
        adapted = {
            name.removeprefix("encoder.").rpartition(".lora_")[0]: min(weight.shape)
            for name, weight in start_weights.items()
            if checkpoints.is_adapter_weight(name)
        }
        if adapted:
            add_lora(encoder, max(adapted.values()), adapted)
        elif settings.tuning == "lora":
            linear = (n for n, module in encoder.named_modules() if isinstance(module, nn.Linear))
            layers = [name for name in linear if _layer_number(name) >= settings.frozen_layers]
            if not layers:
                raise SrlError("frozen_layers leaves nothing to adapt. Use 'tuning: frozen'.")
            add_lora(encoder, settings.lora_rank, layers)
        freeze_embeddings = settings.freeze_embeddings or settings.frozen_layers > 0
        for name, parameter in encoder.named_parameters():
            layer = _layer_number(name)
            is_low = freeze_embeddings if layer < 0 else layer < settings.frozen_layers
            if is_low or settings.tuning == "frozen":
                parameter.requires_grad_(False)

    @torch.no_grad()
    def _spell_senses(self) -> None:
        """Starts each sense at the encoder's embedding of its name, reduced to fit.

        Senses of like meaning then start out close, in any language that the encoder knows.
        """
        table = self.model.sense_head.senses.weight
        names = [split_sense(name)[0].lower().split("_") for name in self.model.lexicon.names]
        embeddings = self.model.get_input_embeddings().weight
        if min(len(names), embeddings.shape[1]) < table.shape[1]:
            return
        spelt = self.processor.subwords.split(names)
        vectors = torch.stack([embeddings[pieces.ids].mean(0) for pieces in spelt])
        reduced = torch.pca_lowrank(nn.functional.normalize(vectors), q=table.shape[1])[0]
        table.mul_(0.3).add_(2 * nn.functional.normalize(reduced))

    @torch.no_grad()
    def _inherit(self, weights: dict[str, Tensor]) -> None:
        """Takes over the start's weights. Labels that it lacks keep their fresh ones."""
        for name, target in self.model.tuned_weights().items():
            if name not in weights or (name.startswith("encoder.") and not self.base):
                continue
            source = weights[name].to(target.dtype)
            if source.shape == target.shape:
                target.copy_(source)
            elif name.startswith("role_head.tags."):
                tags, old_tags = self.model.config.tags, self.start_config.tags  # type: ignore[union-attr]
                rows = [tags.index(tag) for tag in old_tags]
                target.view(len(tags), -1)[rows] = source.view(len(old_tags), -1)
            else:
                target[: len(source)] = source

    def examples(self, sentences: Sequence[Sentence]) -> list[Window]:
        return [window for windows in self.processor.windows(sentences) for window in windows]

    def validate(self, sentences: Sequence[Sentence]) -> dict[str, float]:
        labelled = Labeller(self.model).label((sentence, True) for sentence in sentences)
        result = score(sentences, labelled, unit=None if self.model.config.spans else "heads")
        scores = {"f1": result.f1, "sense_accuracy": result.sense_accuracy}
        return {name: value for name, value in scores.items() if value is not None}

    def export(self, folder: Path) -> None:
        model, config = self.model, self.model.config
        # An adapter is of use elsewhere only if its base can be fetched by name.
        if config.base_encoder and Path(config.base_encoder).is_dir():
            config = deepcopy(config)
            config.base_encoder = None
            model = SrlTagger(config, self._untuned_encoder(config))
            model.lexicon, model.tokenizer = self.model.lexicon, self.model.tokenizer
            weights = {name: weight.cpu() for name, weight in self.model.tuned_weights().items()}
            model.adopt(weights)
        model.save_pretrained(folder)
        if config.base_encoder:
            checkpoints.halve_weights(folder)


def _extended(known: Sequence[str], found: Iterable[str]) -> list[str]:
    return [*known, *sorted(set(found).difference(known))]


def _unique_roles(frames: Sequence[Frame], known: Sequence[str]) -> list[str]:
    """Roles with ample evidence, or ``known`` already, that under 1 in 200 frames repeat."""
    used, repeated = Counter[str](), Counter[str]()
    for frame in frames:
        counts = Counter(argument.role for argument in frame.arguments)
        used.update(counts.keys())
        repeated.update(role for role, count in counts.items() if count > 1)
    attested = {*known, *(role for role, count in used.items() if count >= 200)}
    return sorted(role for role in attested if 200 * repeated[role] <= used[role])


def _layer_number(name: str) -> int:
    """Which transformer layer a module or weight belongs to; -1 outside them."""
    match = _LAYER_NUMBER.search(name)
    return int(match[1]) if match else -1
