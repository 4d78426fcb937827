"""What the training loop needs from a kind of model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from hf_srl.annotation import Sentence
from hf_srl.training.recipe import Recipe


class Learner(Protocol):
    model: Any

    def examples(self, sentences: Sequence[Sentence]) -> list[Any]:
        """Training examples, each with a ``length`` by which it is batched."""

    def collate(self, examples: Sequence[Any]) -> dict[str, Any]:
        """The arguments with which ``model`` returns a batch's ``loss``."""

    def validate(self, sentences: Sequence[Sentence]) -> dict[str, float]:
        """Named scores. The best checkpoint is the one that is highest on the first."""

    def export(self, folder: Path) -> None:
        """Writes what ``pipeline`` loads."""


def create_learner(
    recipe: Recipe, train: list[list[Sentence]], validation: list[list[Sentence]]
) -> Learner:
    settings = recipe.model
    if settings.kind == "tagger":
        from hf_srl.training.tagger import TaggerLearner

        return TaggerLearner(settings, train, validation)
    from hf_srl.training.seq2seq import CopyLearner, JointLearner

    if settings.kind == "joint":
        return JointLearner(settings, train, validation)
    return CopyLearner(settings, train, validation)
