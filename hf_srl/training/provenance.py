"""Where a model comes from: its data, their credit and licences, and its recipe."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from hf_srl.corpora import CorpusInfo, describe, sample
from hf_srl.shipped import SHIPPED, resolve_model
from hf_srl.training.recipe import Corpus, Recipe

# These say where a run's output goes and how it is described. They have no effect on its weights.
DELIVERY_KEYS = {
    "description",
    "output_dir",
    "overwrite",
    "report_to",
    "push_to_hub",
    "hub_model_id",
    "hub_private",
}
_BASE_KEYS = ("start_from", "encoder", "translator", "word_encoder")
_PATH_KEYS = {"data_dir", "file", "source_file", "frame_examples", "frame_files", "glove"}
_HUB_LICENCE = re.compile(r"apache-2\.0|mit|cc0-1\.0|odbl|cc-by(-nc)?(-sa)?-4\.0|cc-by-sa-3\.0")
_PERMISSIVE = {"apache-2.0", "mit", "cc0-1.0", "cc-by-4.0"}
_SHARE_ALIKE: dict[str, Any] = {"licence": "CC BY-SA 4.0.", "licence_id": "cc-by-sa-4.0"}
_FRAME_FILES = CorpusInfo(
    "propbank-frames",
    "PropBank frame files",
    credit="The authors of the PropBank frame files (propbank/propbank-frames).",
    **_SHARE_ALIKE,
)


def corpus_info(corpus: Corpus) -> CorpusInfo:
    """The dataset's own description, with what the recipe says in its place."""
    if corpus.dataset:
        info = describe(corpus.dataset)
        if (info.name, corpus.split) == ("xsrl", "sample"):
            info = sample.INFO
    else:
        info = _FRAME_FILES if corpus.frame_examples else CorpusInfo(corpus.name, corpus.name)
    if corpus.licence:
        spelt = corpus.licence.lower().rstrip(".").replace(" ", "-")
        known = spelt if _HUB_LICENCE.fullmatch(spelt) else "other"
        info = replace(info, licence=corpus.licence, licence_id=known)
    return replace(info, credit=corpus.credit or info.credit)


def other_sources(recipe: Recipe) -> list[CorpusInfo]:
    """What shapes the model besides the corpora that it is trained on."""
    sources = [_FRAME_FILES] if getattr(recipe.model, "frame_files", None) else []
    if start := getattr(recipe.model, "start_from", None):
        info = CorpusInfo(start, f"The model {public_name(start)}", credit="See its own card.")
        is_shipped = Path(resolve_model(start)).resolve().parent == SHIPPED.resolve()
        sources.append(replace(info, **_SHARE_ALIKE) if is_shipped else info)
    return sources


def joint_licence(sources: Iterable[CorpusInfo]) -> str:
    """The Hub's id for the one licence that binds the sources, if there is just one."""
    licences = {source.licence_id for source in sources}
    binding = licences - _PERMISSIVE or licences
    return binding.pop() if len(binding) == 1 else "other"


def base_model(recipe: Recipe) -> str | None:
    return next(filter(None, (getattr(recipe.model, key, None) for key in _BASE_KEYS)), None)


def public_name(name: str) -> str:
    """A Hub id or dataset name as it is, and a local path without its folders."""
    is_local = not name.startswith("hf_srl/") and (Path(name).exists() or Path(name).is_absolute())
    return Path(name).absolute().name if is_local else name


def full_recipe(recipe: Recipe) -> str:
    """Every key, so that the file gives the same run even if the defaults change."""
    return _as_yaml(recipe.model_dump(exclude={"overwrite"}, exclude_none=True))


def public_recipe(recipe: Recipe) -> str:
    """The keys that decide the weights, without the folders of the user's machine."""

    def without_folders(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {k: without_folders(k, item) for k, item in value.items()}
        if isinstance(value, list):
            return [without_folders(key, item) for item in value]
        if key in _PATH_KEYS:
            return Path(value).absolute().name
        return public_name(value) if key in (*_BASE_KEYS, "dataset") else value

    values = recipe.model_dump(exclude=DELIVERY_KEYS, exclude_none=True)
    return _as_yaml(without_folders("", values))


def _as_yaml(values: Any) -> str:
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True)
