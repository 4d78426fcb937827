"""Model cards: a README generated from a run, with its scores as ``model-index`` metadata."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub import EvalResult, ModelCard
from jinja2 import Environment, StrictUndefined

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.files import atomic_output
from hf_srl.runtime import hub
from hf_srl.training import provenance
from hf_srl.training.recipe import Recipe

CARD_NAME = "README.md"
TEMPLATE = Path(__file__).with_name("model_card_template.md")
_RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
_USAGE = re.compile(r'(?<=model=)"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True)
class Result:
    """A model's scores, in percent and by name, on one language of one split."""

    dataset: str
    config: str | None
    split: str
    lang: str
    sentences: int
    scores: Mapping[str, float]


def write_card(
    folder: Path, name: str, recipe: Recipe, training: Sequence[Sequence[Sentence]]
) -> None:
    """Writes the card of the model in ``folder``, which users will load as ``name``."""
    config = hub.load_config(folder)
    corpora = [
        {
            "info": provenance.corpus_info(corpus),
            "languages": _languages(sentences),
            "sentences": len(sentences),
        }
        for corpus, sentences in zip(recipe.train, training, strict=True)
    ]
    others = provenance.other_sources(recipe)
    sources = list(dict.fromkeys([*map(provenance.corpus_info, recipe.train), *others]))
    languages = _languages(sentence for sentences in training for sentence in sentences)
    base = provenance.base_model(recipe)
    metadata: dict[str, Any] = {
        "library_name": "hf-srl",
        "license": provenance.joint_licence(sources),
        "language": languages,
        "tags": ["semantic-role-labeling", "hf-srl"],
    }
    if base and "/" in provenance.public_name(base):
        metadata["base_model"] = base
    recipe_text = provenance.public_recipe(recipe)
    body = _template().render(
        title=name.rpartition("/")[2],
        name=json.dumps(name, ensure_ascii=False),
        description=recipe.description,
        kind=recipe.model.kind,
        config=config.to_dict(),
        translates=getattr(config, "translates_to", None),
        base=base and provenance.public_name(base),
        started=bool(getattr(recipe.model, "start_from", None)),
        corpora=corpora,
        sources=sources,
        languages=languages,
        licence=metadata["license"],
        recipe=recipe_text,
        fence="`" * max([3, *(len(run) + 1 for run in re.findall("`+", recipe_text))]),
    )
    _write(folder / CARD_NAME, metadata, body)


def record_results(path: Path, results: Iterable[Result]) -> None:
    """Adds scores to a card's metadata and table. The rest of the card stays as it is.

    They replace any earlier scores for the same dataset, config, split and language.
    """
    card = _read(path)
    fresh = [entry for result in results for entry in _entries(result)]
    if not fresh:
        return
    replaced = {entry.unique_identifier for entry in fresh}
    kept = [e for e in card.data.eval_results or () if e.unique_identifier not in replaced]
    card.data.eval_results = kept + fresh
    title = re.search(r"^# (.+)", card.text, re.MULTILINE)
    card.data.model_name = card.data.model_name or (title[1] if title else path.parent.name)
    table = _results_table(card.data.eval_results)
    _write(path, card.data.to_dict(), _RESULTS.sub(lambda _: table, card.text))


def for_repository(path: Path, repo_id: str) -> bytes:
    """The card, with its example loading the model from the Hub."""
    return _USAGE.sub(f'"{repo_id}"', path.read_text("utf-8-sig"), count=1).encode()


def _entries(result: Result) -> list[EvalResult]:
    # The Hub groups scores by config, so that must tell the languages of a dataset apart.
    config = result.config or result.lang
    return [
        EvalResult(
            task_type="token-classification",
            task_name="Semantic role labelling",
            dataset_type=result.dataset,
            dataset_name=result.dataset,
            dataset_config=config
            if result.lang in config.split("_")
            else f"{config}_{result.lang}",
            dataset_split=result.split,
            dataset_args={"sentences": result.sentences},
            metric_type=re.sub(r"\W+", "_", name.lower()).strip("_"),
            metric_name=name,
            metric_value=round(value, 2),
        )
        for name, value in result.scores.items()
    ]


def _results_table(entries: Sequence[EvalResult]) -> str:
    names = list(dict.fromkeys(entry.metric_name or entry.metric_type for entry in entries))
    rows: dict[tuple, dict[str, Any]] = defaultdict(dict)
    for e in entries:
        size = (e.dataset_args or {}).get("sentences", "")
        place = (e.dataset_name, e.dataset_config or "", e.dataset_split or "", size)
        rows[place][e.metric_name or e.metric_type] = e.metric_value
    lines = [["Data", "Config", "Split", "Sentences", *names], ["---"] * (4 + len(names))]
    lines += [[*place, *(scores.get(name, "") for name in names)] for place, scores in rows.items()]
    return "".join(f"| {' | '.join(map(_plain, line))} |\n" for line in lines)


def _languages(sentences: Iterable[Sentence]) -> list[str]:
    return sorted({sentence.lang for sentence in sentences if sentence.lang})


def _plain(value: object) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", " ".join(str(value).split()))


def _template() -> Any:
    environment = Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    environment.filters["plain"] = _plain
    return environment.from_string(TEMPLATE.read_text("utf-8"))


def _read(path: Path) -> Any:
    try:
        return ModelCard(path.read_text("utf-8-sig"))
    except (OSError, ValueError, yaml.YAMLError) as error:
        cause = str(error).partition("\n")[0]
        raise SrlError(f"Cannot read the model card {path}: {cause}") from None


def _write(path: Path, metadata: Mapping[str, Any], body: str) -> None:
    front = yaml.safe_dump(dict(metadata), sort_keys=False, allow_unicode=True)
    with atomic_output(path) as file:
        file.write(f"---\n{front}---\n\n{body.lstrip()}")
