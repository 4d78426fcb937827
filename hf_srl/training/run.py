"""A training run, from its recipe to the exported model."""

from pathlib import Path

from hf_srl.training.mixture import read_corpus
from hf_srl.training.recipe import Recipe


def train(recipe: Recipe) -> Path:
    """Trains, resuming an interrupted run, and returns the folder that ``pipeline`` loads."""
    folder = Path(recipe.output_dir)
    training = [read_corpus(corpus, recipe, "train") for corpus in recipe.train]
    held_out = [read_corpus(corpus, recipe, "validation") for corpus in recipe.validation]

    # Imported only now, so that a mistake in the recipe or the data is reported at once.
    from transformers import set_seed
    from transformers.trainer_utils import get_last_checkpoint

    from hf_srl.training.learner import create_learner
    from hf_srl.training.trainer import RecipeTrainer, training_arguments

    args = training_arguments(recipe, folder / "checkpoints")
    set_seed(recipe.seed)
    learner = create_learner(recipe, training, held_out)
    validation = {c.name: s for c, s in zip(recipe.validation, held_out, strict=True)}
    trainer = RecipeTrainer(recipe, args, learner, training, validation)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(args.output_dir))
    if trainer.is_world_process_zero():
        learner.export(folder)
    return folder
