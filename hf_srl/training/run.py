"""A training run, from its recipe to the exported model, its card and the Hub."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.training.hub import ModelRepository
from hf_srl.training.mixture import read_corpus
from hf_srl.training.provenance import DELIVERY_KEYS
from hf_srl.training.recipe import Recipe
from hf_srl.training.run_folder import RunFolder


def train(recipe: Recipe) -> Path:
    """Trains, resuming an interrupted run, and returns the folder that ``pipeline`` loads.

    Every process of a distributed run calls this. The first of them does the writing.

    Raises:
        SrlError: The folder, the token or the data is at fault, which is found before any model
            is loaded, or the final push failed.
    """
    folder = RunFolder(recipe.output_dir)
    _check_output(recipe, folder)
    with ExitStack() as stack:
        repository = None
        if is_main_process():
            stack.enter_context(folder.claimed())
            if recipe.push_to_hub:
                repository = ModelRepository(recipe.hub_model_id or folder.path.resolve().name)
        training = [read_corpus(corpus, recipe, "train") for corpus in recipe.train]
        held_out = [read_corpus(corpus, recipe, "validation") for corpus in recipe.validation]
        identity = _identity(recipe, [*training, *held_out])
        resume_from = folder.resumable(identity, recipe.overwrite)
        if repository:
            # A run that was killed just after its last push finds its own model there.
            may_be_ours = resume_from is not None and folder.has_model
            repository.create(bool(recipe.hub_private), recipe.overwrite or may_be_ours)

        # Imported only now, so that a mistake in the recipe or the data is reported at once.
        from hf_srl.training.session import Session

        Session(recipe, folder, repository, training, held_out).run(identity, resume_from)
    return folder.path


def is_main_process() -> bool:
    """From what the launchers set, and so known before the processes have joined."""
    return os.environ.get("RANK", "0") == "0"


def _check_output(recipe: Recipe, folder: RunFolder) -> None:
    folder.check_free(recipe.overwrite)
    start = getattr(recipe.model, "start_from", None)
    if start and Path(start).resolve() == folder.path.resolve():
        raise SrlError(f"{start} is both start_from and output_dir. Choose another --output_dir.")
    if recipe.hub_model_id and "push_to_hub" not in recipe.model_fields_set:
        raise SrlError("hub_model_id has no effect by itself. Add --push_to_hub.")


def _identity(recipe: Recipe, corpora: Sequence[Sequence[Sentence]]) -> dict[str, Any]:
    """All that decides the weights. A run resumes only if none of it has changed."""
    labels = {"__all__": {"credit", "licence"}}
    excluded: dict[str, Any] = dict.fromkeys(DELIVERY_KEYS, True)
    values = recipe.model_dump(
        mode="json", exclude=excluded | {"train": labels, "validation": labels}
    )
    digest = hashlib.sha256()
    for sentences in corpora:
        for s in sentences:
            frames = [
                (f.predicate, f.sense, [(a.role, a.start, a.end, a.head) for a in f.arguments])
                for f in s.frames
            ]
            source = s.source and s.source.words
            digest.update(repr((s.lang, s.words, s.upos, s.parents, frames, source)).encode())
    return {
        **{f"model.{key}": value for key, value in values.pop("model").items()},
        **values,
        "the sentences": digest.hexdigest(),
        "the number of processes": int(os.environ.get("WORLD_SIZE", "1")),
    }
