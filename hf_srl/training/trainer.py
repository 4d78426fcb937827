"""The Transformers ``Trainer``, set up from a recipe."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate.utils import gather_object
from torch.optim.lr_scheduler import LambdaLR
from transformers import (
    EarlyStoppingCallback,
    PrinterCallback,
    Trainer,
    TrainerState,
    TrainingArguments,
)
from transformers.integrations import get_available_reporting_integrations
from transformers.trainer import TRAINER_STATE_NAME

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.training.learner import Learner
from hf_srl.training.precision import prepare_for_precision, resolve_precision
from hf_srl.training.progress import Progress
from hf_srl.training.recipe import Recipe
from hf_srl.training.schedule import plan_batches, rate_factor

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def training_arguments(recipe: Recipe, folder: Path) -> TrainingArguments:
    """Creating these also joins the other processes of a distributed run."""
    precision = resolve_precision(recipe.precision)
    trackers = [name for name in recipe.report_to if name != "none"]
    installed = get_available_reporting_integrations() if trackers else []
    if missing := [name for name in trackers if name not in installed]:
        raise SrlError(
            f"report_to names '{missing[0]}', which is not an installed tracker (those are: "
            f"{', '.join(installed) or 'none'}). Install it, or check its spelling."
        )
    accelerated = torch.accelerator.is_available()
    return TrainingArguments(
        output_dir=str(folder),
        use_cpu=not accelerated,
        dataloader_pin_memory=accelerated,
        bf16=precision == "bf16",
        fp16=precision == "fp16",
        seed=recipe.seed,
        # The dataset is the run's batches, already formed and in order.
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        num_train_epochs=1,
        remove_unused_columns=False,
        gradient_accumulation_steps=recipe.gradient_accumulation,
        max_grad_norm=recipe.max_grad_norm,
        # A batch without predicates, or without trees, leaves some heads unused.
        ddp_find_unused_parameters=True,
        logging_steps=50,
        disable_tqdm=True,
        restore_callback_states_from_checkpoint=True,
        report_to=trackers or "none",
        log_level="error",
        **(_CHOOSING_THE_BEST if recipe.validation else {}),
    )


_CHOOSING_THE_BEST = {
    "eval_strategy": "steps",
    "metric_for_best_model": "score",
    "greater_is_better": True,
}


class RecipeTrainer(Trainer):
    """Trains on planned batches, and chooses checkpoints by the real task metric.

    Args:
        on_save: Called in the main process, once every process has written its checkpoint files.
    """

    control: Any

    def __init__(
        self,
        recipe: Recipe,
        args: TrainingArguments,
        learner: Learner,
        train: Sequence[Sequence[Sentence]],
        validation: Mapping[str, Sequence[Sentence]],
        on_save: Callable[["RecipeTrainer"], None],
    ) -> None:
        self.learner, self.validation, self.on_save = learner, validation, on_save
        per_step = args.world_size * recipe.gradient_accumulation
        batches = plan_batches([learner.examples(corpus) for corpus in train], recipe, per_step)
        steps = len(batches) // per_step
        per_epoch = steps if recipe.max_steps else ceil(steps / max(1, recipe.epochs))
        args.save_steps = args.eval_steps = recipe.checkpoint_steps or per_epoch
        # Batches are planned for one device each; more GPUs take more processes.
        args._n_gpu = min(args.n_gpu, 1)
        self.compute_dtype = _DTYPES["bf16" if args.bf16 else "fp16" if args.fp16 else "fp32"]
        learner.model.to(args.device)
        prepare_for_precision(learner.model, self.compute_dtype, recipe.precision == "int8")
        optimizer = _optimizer(learner.model, recipe)
        rates = LambdaLR(optimizer, partial(rate_factor, steps=steps, recipe=recipe))
        stopping = recipe.patience and validation
        super().__init__(
            model=learner.model,
            args=args,
            train_dataset=batches,
            eval_dataset=list(validation) or None,
            data_collator=lambda one: learner.collate(one[0]),
            optimizers=(optimizer, rates),
            callbacks=[Progress(), *([EarlyStoppingCallback(recipe.patience)] if stopping else [])],
        )
        self.remove_callback(PrinterCallback)
        # The models average their own loss.
        self.model_accepts_loss_kwargs = False

    def fit(self, resume_from: Path | None) -> None:
        """Trains to the end, and leaves the best weights in the model, or else the last."""
        state = resume_from and TrainerState.load_from_json(str(resume_from / TRAINER_STATE_NAME))
        # Left to itself, the Trainer would train on past an early stop.
        if state and state.stateful_callbacks["TrainerControl"]["args"]["should_training_stop"]:
            self.state = state
        else:
            self.train(resume_from_checkpoint=resume_from and str(resume_from))
        if self.is_world_process_zero():
            step = self.state.best_global_step or self.state.global_step
            self._load_from_checkpoint(str(Path(self.args.output_dir, f"checkpoint-{step}")))

    def _save_checkpoint(self, *args: Any, **options: Any) -> None:
        if not all(p.isfinite().all() for p in self.model.parameters() if p.requires_grad):
            raise SrlError(
                f"Training has diverged: by step {self.state.global_step} some weights are not "
                "finite. Lower the learning_rate, or use --precision fp32."
            )
        super()._save_checkpoint(*args, **options)
        self.accelerator.wait_for_everyone()
        if self.is_world_process_zero():
            self.on_save(self)

    def _issue_warnings_after_load(self, load_result: Any) -> None:
        # Missing weights are normal: an adapter's checkpoint leaves the base model out.
        if load_result.unexpected_keys:
            raise SrlError(
                f"The checkpoint in {self.args.output_dir} does not fit the model: it has "
                f"{load_result.unexpected_keys[0]}. Delete it, or choose another --output_dir."
            )

    def mixed_precision(self, wanted: bool = True) -> AbstractContextManager:
        enabled = wanted and self.compute_dtype != torch.float32
        return torch.autocast(self.args.device.type, self.compute_dtype, enabled)

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Scores each validation corpus. ``eval_score`` is the mean of their main scores."""
        self.model.eval()
        share = list(self.validation)[self.args.process_index :: self.args.world_size]
        with self.mixed_precision():
            own = [(name, self.learner.validate(self.validation[name])) for name in share]
        results = dict(gather_object(own))
        metrics = {"eval_score": fmean(next(iter(scores.values())) for scores in results.values())}
        for corpus, scores in results.items():
            metrics |= {f"eval_{corpus}_{name}": value for name, value in scores.items()}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics


def _optimizer(model: torch.nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[torch.Tensor]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            rate = recipe.encoder_learning_rate if name.startswith("encoder.") else None
            decay = recipe.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((rate or recipe.learning_rate, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": p, "lr": rate, "weight_decay": decay} for (rate, decay), p in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )
