"""The part of a run that needs the model: training it, exporting it and pushing it."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import gather_object
from transformers import set_seed

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.runtime.hub import quiet
from hf_srl.training import model_card, provenance
from hf_srl.training.final_scores import final_scores
from hf_srl.training.hub import ModelRepository
from hf_srl.training.learner import Learner, create_learner
from hf_srl.training.progress import say
from hf_srl.training.recipe import Recipe
from hf_srl.training.run_folder import CONFIG_NAME, RunFolder, file_names
from hf_srl.training.trainer import RecipeTrainer, training_arguments


@dataclass
class Session:
    """One process's attempt at a run. Only the main process has a ``repository``."""

    recipe: Recipe
    folder: RunFolder
    repository: ModelRepository | None
    training: list[list[Sentence]]
    held_out: list[list[Sentence]]

    @quiet()
    def run(self, identity: Mapping[str, Any], resume_from: Path | None) -> None:
        recipe, folder = self.recipe, self.folder
        args = training_arguments(recipe, folder.checkpoints)
        is_main = args.process_index == 0
        # Gathering also keeps the folder unchanged until every process has looked at it.
        if len(set(gather_object([resume_from and resume_from.name]))) > 1:
            raise SrlError(
                f"The machines see different checkpoints. Share {folder.path} among them."
            )
        if is_main:
            self._announce(args, resume_from)
        set_seed(recipe.seed)
        learner = create_learner(recipe, self.training, self.held_out)
        validation = _by_name([corpus.name for corpus in recipe.validation], self.held_out)
        trainer = RecipeTrainer(recipe, args, learner, self.training, validation, self._on_save)
        if is_main:
            folder.begin(identity, resume_from)
        trainer.accelerator.wait_for_everyone()
        trainer.fit(resume_from)
        if is_main:
            self._export(trainer)
            if self.repository:
                self.repository.push_model(folder)
                say(f"Pushed the model to the Hub as {self.repository.id}.")
            folder.finish()
        trainer.accelerator.wait_for_everyone()

    def _announce(self, args: Any, resume_from: Path | None) -> None:
        recipe = self.recipe
        if recipe.description:
            say(f"Training: {' '.join(recipe.description.split())}")
        names = ", ".join(dict.fromkeys(corpus.name for corpus in recipe.train))
        processes = f"{args.world_size} processes" if args.world_size > 1 else "1 process"
        say(
            f"Training a {recipe.model.kind} model on {sum(map(len, self.training)):,} sentences "
            f"({names}), with {processes} on {args.device.type}, in {self.folder.path}."
        )
        if resume_from:
            say(f"Resuming from {resume_from}.")

    def _on_save(self, trainer: RecipeTrainer) -> None:
        state, repository = trainer.state, self.repository
        self.folder.seal_checkpoint(state.global_step, state.best_global_step)
        is_last = trainer.control.should_training_stop
        if repository and not repository.is_uploading and not is_last:
            draft = self.folder.scratch("upload")
            # Exporting may build a model, and pushing must not change what training draws next.
            with torch.random.fork_rng(devices=[]):
                _export_to(draft, trainer.learner)
            repository.push_checkpoint(draft, state.global_step, say)

    def _export(self, trainer: RecipeTrainer) -> None:
        recipe, learner, state = self.recipe, trainer.learner, trainer.state
        draft = self.folder.scratch("export")
        _export_to(draft, learner)
        name = self.repository.id if self.repository else self.folder.path.resolve().name
        model_card.write_card(draft, name, recipe, self.training)
        try:
            learner.model.eval()
            with trainer.mixed_precision(recipe.model.kind != "tagger"):
                results = list(final_scores(draft, recipe, learner, self.training, self.held_out))
        except SrlError as error:
            say(f"The card has no scores, because they could not be measured. {error}")
            results = []
        model_card.record_results(draft / model_card.CARD_NAME, results)
        record = {
            "steps": state.global_step,
            "best_step": state.best_global_step,
            "processes": trainer.args.world_size,
            "history": state.log_history,
        }
        self.folder.install(draft, provenance.full_recipe(recipe), record)
        if state.best_global_step:
            say(f"Kept the model of step {state.best_global_step:,}, the best on validation.")
        for r in results:
            scores = "; ".join(f"{name} {value:.1f}" for name, value in r.scores.items())
            say(f"{r.dataset} ({r.lang}, {r.split}, {r.sentences:,} sentences): {scores}")


def _export_to(folder: Path, learner: Learner) -> None:
    learner.export(folder)
    config = folder / CONFIG_NAME
    # Transformers notes where each part was loaded from, which may be a folder of the user's.
    values = json.loads(
        config.read_bytes(),
        object_hook=lambda part: {k: v for k, v in part.items() if k != "_name_or_path"},
    )
    config.write_text(json.dumps(values, indent=2) + "\n", "utf-8")
    # safetensors ignores the umask, and lets only the owner read its files.
    for name in file_names(folder):
        shutil.copymode(config, folder / name)


def _by_name(names: list[str], corpora: list[list[Sentence]]) -> dict[str, list[Sentence]]:
    """Numbers the corpora that share a name, such as ``de/dev.jsonl`` and ``fr/dev.jsonl``."""
    return {
        f"{name}#{number}" if names.count(name) > 1 else name: corpus
        for number, (name, corpus) in enumerate(zip(names, corpora, strict=True), 1)
    }
