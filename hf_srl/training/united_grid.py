"""The grid of training sets that the UNITED-SRL paper compares (Tripodi et al. 2021)."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from hf_srl.scoring import score
from hf_srl.scoring.results import Score
from hf_srl.training.mixture import read_corpus
from hf_srl.training.recipe import Corpus, Recipe
from hf_srl.training.run import is_main_process, train
from hf_srl.training.run_folder import RunFolder

DATASET = "hf_srl/united_srl"
LANGUAGES = ("en", "zh", "es", "fr")
UNITS = ("dependency", "span")
_WHOLE_SETS = (("en",), ("zh",), ("en", "zh"))


class Cell(NamedTuple):
    name: str
    unit: str
    recipe: Recipe


def grid(recipe: Recipe) -> Iterator[Cell]:
    """All of English, of Chinese, or of both; alone, and with the others' small sets."""
    for unit, whole, with_others in product(UNITS, _WHOLE_SETS, (False, True)):
        others = [lang for lang in LANGUAGES if with_others and lang not in whole]
        name = "+".join([*whole, *(["others"] if others else [])])
        changes = {
            "description": f"UNITED-SRL ({unit}), trained on {name}.",
            "train": [_corpus(lang, unit, "train") for lang in whole]
            + [_corpus(lang, unit, "train_extra") for lang in others],
            "validation": [_corpus(lang, unit, "validation") for lang in [*whole, *others]],
            "output_dir": str(Path(recipe.output_dir, f"{unit}-{name}")),
        }
        yield Cell(name, unit, recipe.model_copy(update=changes))


def run_grid(recipe: Recipe) -> dict[tuple[str, str], dict[str, Score]]:
    """Trains the cells that are not finished, and scores each on every language's test set.

    Returns:
        Scores by unit and cell, then language. They are empty in all but the main process.
    """
    tests = {
        (unit, lang): read_corpus(_corpus(lang, unit, "test"), recipe, "test")
        for unit, lang in product(UNITS, LANGUAGES)
    }
    cells = list(grid(recipe))
    for cell in cells:
        if recipe.overwrite or not RunFolder(cell.recipe.output_dir).is_finished:
            train(cell.recipe)

    from transformers import pipeline

    results: dict[tuple[str, str], dict[str, Score]] = {}
    for name, unit, trained in cells if is_main_process() else ():
        srl = pipeline("srl", model=trained.output_dir, runtime="fp32")
        results[unit, name] = {
            lang: score(gold, srl.label(gold, given_predicates=True), "united")
            for lang, gold in ((lang, tests[unit, lang]) for lang in LANGUAGES)
        }
    return results


def _corpus(lang: str, unit: str, split: str) -> Corpus:
    return Corpus(dataset=DATASET, config=f"{lang}_{unit}", split=split)
