"""Adding data to a training set in steps, to see what each kind of data is worth."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.scoring import score
from hf_srl.training.mixture import read_corpus
from hf_srl.training.provenance import full_recipe
from hf_srl.training.recipe import Corpus, Recipe
from hf_srl.training.run import is_main_process, train
from hf_srl.training.run_folder import RECIPE_NAME, RunFolder


class Step(NamedTuple):
    data: str
    sentences: int
    recipe: Recipe


def plan_steps(recipe: Recipe, files: Mapping[str, str], steps: int) -> Iterator[Step]:
    """The recipe alone, then with equal amounts of each file, up to the smallest's size."""
    corpora = {name: Corpus(file=file) for name, file in files.items()}
    most = min(len(read_corpus(corpus, recipe, "train")) for corpus in corpora.values())

    def step(data: str, size: int, added: list[Corpus]) -> Step:
        folder = str(Path(recipe.output_dir, f"{data}-{size}"))
        changes = {"train": [*recipe.train, *added], "output_dir": folder}
        return Step(data, size, recipe.model_copy(update=changes))

    yield step("none", 0, [])
    for size in sorted({most * number // steps for number in range(1, steps + 1)} - {0}):
        for name, corpus in corpora.items():
            yield step(name, size, [corpus.model_copy(update={"max_sentences": size})])


def run_steps(recipe: Recipe, files: Mapping[str, str], steps: int) -> list[tuple[Step, float]]:
    """Trains the steps that are not finished, and gives each one's F1 with given predicates.

    Returns:
        The mean F1 over the recipe's validation corpora. It is empty in all but the main process.
    """
    if not recipe.validation:
        raise SrlError("The recipe has no 'validation' corpus to report F1 on. Add one.")
    if recipe.model.kind == "joint" or getattr(recipe.model, "task", "") == "translate":
        raise SrlError("The recipe trains a translator, which has no F1. Use a labeller's recipe.")
    if recipe.push_to_hub:
        raise SrlError("The steps are not pushed. Upload the one you want with 'hf-srl push'.")
    held_out = [read_corpus(corpus, recipe, "validation") for corpus in recipe.validation]
    plan = list(plan_steps(recipe, files, steps))
    for step in plan:
        if recipe.overwrite or not _is_done(step):
            train(step.recipe)
    return [(step, _mean_f1(step, held_out)) for step in plan if is_main_process()]


def _is_done(step: Step) -> bool:
    folder = RunFolder(step.recipe.output_dir)
    if not folder.is_finished:
        return False
    stored = folder.path / RECIPE_NAME
    files = [Path(corpus.file) for corpus in step.recipe.train if corpus.file]
    if (
        not stored.is_file()
        or stored.read_text(encoding="utf-8") != full_recipe(step.recipe)
        or any(file.stat().st_mtime > stored.stat().st_mtime for file in files)
    ):
        raise SrlError(
            f"{folder.path} holds a model of another recipe, or of older data. Choose another "
            "--output_dir, or add --overwrite."
        )
    return True


def _mean_f1(step: Step, corpora: Sequence[list[Sentence]]) -> float:
    from transformers import pipeline

    srl = pipeline("srl", model=step.recipe.output_dir, runtime="fp32")
    return fmean(score(gold, srl.label(gold, given_predicates=True)).f1 for gold in corpora)
