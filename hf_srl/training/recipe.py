"""A training recipe: validated YAML, with overrides from the command line."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from hf_srl.errors import SrlError
from hf_srl.files import StrPath, read_lines
from hf_srl.training.section import Location, Section, Share
from hf_srl.training.seq2seq_settings import CopySettings, JointSettings

RECIPES = Path(__file__).parent / "recipes"


class Corpus(Section):
    """One source of sentences: a dataset, a file, or the examples in PropBank's frame files."""

    dataset: str | None = None
    config: str | None = None
    split: str | None = None
    data_dir: Location | None = None
    file: Location | None = None
    format: str | None = None
    # With this, ``file`` is plain text: the translation, line by line, of this English file.
    source_file: Location | None = None
    frame_examples: Location | None = None
    lang: str | None = None
    max_sentences: PositiveInt | None = None
    weight: PositiveFloat = 1.0
    max_words: PositiveInt | None = None
    max_dropped: Share | None = None
    projected: bool = False
    bare_clauses: bool = False
    verbs_only: bool = False
    rename_roles: dict[str, str] = Field(default_factory=dict)
    without: list["Corpus"] = Field(default_factory=list)
    # For the model card, where the dataset does not supply them.
    credit: str | None = None
    licence: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> "Corpus":
        if [self.dataset, self.file, self.frame_examples].count(None) != 2:
            raise ValueError("give exactly one of 'dataset', 'file' and 'frame_examples'")
        return self

    @property
    def name(self) -> str:
        source = self.dataset or Path(self.file or self.frame_examples or "").name
        return "/".join(filter(None, [source, self.config]))


class TaggerSettings(Section):
    """What to train. Keys from ``top_layers`` on are those of ``SrlTaggerConfig``."""

    kind: Literal["tagger"] = "tagger"
    encoder: str = "FacebookAI/xlm-roberta-base"
    start_from: str | None = None
    tuning: Literal["lora", "full", "frozen"] = "lora"
    lora_rank: PositiveInt = 32
    encoder_layers: PositiveInt | None = None
    frozen_layers: NonNegativeInt = 0
    freeze_embeddings: bool = False
    frame_files: Location | None = None
    arguments: Literal["auto", "heads"] = "auto"
    top_layers: PositiveInt = 1
    word_layers: NonNegativeInt = 0
    pair_layers: NonNegativeInt = 2
    pair_size: Annotated[int, Field(gt=0, multiple_of=2)] = 320
    sense_size: PositiveInt = 128
    syntax_size: NonNegativeInt = 128
    role_scorer: Literal["linear", "biaffine"] = "linear"
    mark_predicate: bool = False
    crf_loss: bool = True
    dropout: Share = 0.1


_KINDS: dict[str, type[Section]] = {
    "tagger": TaggerSettings,
    "copy-seq2seq": CopySettings,
    "joint": JointSettings,
}


class Recipe(Section):
    description: str = ""
    model: TaggerSettings | CopySettings | JointSettings = TaggerSettings()
    train: list[Corpus] = Field(min_length=1)
    validation: list[Corpus] = Field(default_factory=list)
    data_dir: Location | None = None

    output_dir: Location = "runs/model"
    overwrite: bool = False
    seed: int = 0
    epochs: PositiveFloat = 3
    max_steps: PositiveInt | None = None
    batch_pieces: PositiveInt = 640
    batch_size: PositiveInt | None = None
    gradient_accumulation: PositiveInt = 1
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: PositiveFloat | None = None
    warmup: Share = 0.05
    decay_until: Share = 1.0
    final_rate: Share = 0.0
    weight_decay: Share = 0.01
    max_grad_norm: PositiveFloat = 1.0
    precision: Literal["auto", "fp32", "bf16", "fp16", "int8"] = "auto"
    checkpoint_steps: PositiveInt | None = None
    patience: PositiveInt | None = None
    report_to: list[str] = Field(default_factory=list)
    push_to_hub: bool = False
    hub_model_id: str | None = None
    hub_private: bool | None = None

    @model_validator(mode="after")
    def _spare_a_fully_tuned_encoder(self) -> "Recipe":
        """The default rate suits heads and adapters, and would wipe out an encoder's weights."""
        is_set = self.model_fields_set & {"learning_rate", "encoder_learning_rate"}
        if getattr(self.model, "tuning", None) == "full" and not is_set:
            self.encoder_learning_rate = 3e-5
        return self

    @field_validator("model", mode="before")
    @classmethod
    def _of_its_kind(cls, values: Any) -> Any:
        """Picks the class by ``kind``. A union would report the errors of every class."""
        if isinstance(values, Section):
            return values
        kind = values.get("kind", "tagger") if isinstance(values, dict) else "tagger"
        if str(kind) not in _KINDS:
            raise ValueError(f"there is no kind '{kind}'. Use: {', '.join(_KINDS)}.")
        return _KINDS[kind].model_validate(values)


def load_recipe(name: StrPath, overrides: Sequence[str] = ()) -> Recipe:
    """Reads a recipe file, or a bundled recipe by name, and applies ``--key value`` overrides."""
    path = _find(name)
    try:
        values = yaml.safe_load("\n".join(read_lines(path)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SrlError(f"{path}:{line}: this is not valid YAML: {error.problem}.") from None
    if not isinstance(values, dict):
        raise SrlError(
            f"{path}: a recipe is a YAML mapping, with keys such as 'model' and 'train'."
        )
    for key, value in _parse_overrides(overrides):
        if key == "dataset":
            values |= _corpora_named(value)
        else:
            _assign(values, key, value)
    try:
        return Recipe.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise SrlError(": ".join(filter(None, [str(path), place, cause]))) from None


def _find(name: StrPath) -> Path:
    for path in (Path(name), RECIPES / f"{name}.yaml", RECIPES / name):
        if path.is_file():
            return path
    bundled = ", ".join(sorted(path.stem for path in RECIPES.glob("*.yaml")))
    raise SrlError(f"There is no recipe file {name}. The bundled recipes are: {bundled}.")


def _parse_overrides(words: Sequence[str]) -> Iterator[tuple[str, Any]]:
    pending = list(words)
    while pending:
        word = pending.pop(0)
        if not word.startswith("--"):
            raise SrlError(f"Unexpected argument '{word}'. Overrides look like --max_steps 100.")
        key, equals, text = word[2:].partition("=")
        if not equals:
            text = pending.pop(0) if pending and not pending[0].startswith("--") else "true"
        # Scalars stay text for the recipe to convert: to YAML, the language "no" is a boolean.
        try:
            value = yaml.safe_load(text) if text[:1] in "[{" or text == "null" else text
        except yaml.YAMLError:
            raise SrlError(f"--{key}: {text} is not valid YAML.") from None
        yield key.replace("-", "_"), value


def _corpora_named(name: str) -> dict[str, Any]:
    """What ``--dataset`` stands for: a file, or a dataset with an optional ``:config``."""
    if Path(name).is_file():
        return {"train": [{"file": name}], "validation": []}
    dataset, _, config = name.partition(":")
    corpus = {"dataset": dataset, "config": config or None}
    return {"train": [corpus], "validation": [corpus.copy()]}


def _assign(values: Any, key: str, value: Any) -> None:
    *sections, last = key.split(".")
    try:
        for name in sections:
            values = values[int(name)] if isinstance(values, list) else values.setdefault(name, {})
        values[int(last) if isinstance(values, list) else last] = value
    except (ValueError, IndexError, TypeError, AttributeError):
        raise SrlError(f"--{key} names no place in the recipe. Lists count from 0.") from None
