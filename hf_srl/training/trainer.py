"""The Transformers ``Trainer``, set up from a recipe."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate.utils import gather_object
from torch.optim.lr_scheduler import LambdaLR
from transformers import EarlyStoppingCallback, Trainer, TrainingArguments

from hf_srl.annotation import Sentence
from hf_srl.training.learner import Learner
from hf_srl.training.precision import fastest_precision, prepare_for_precision
from hf_srl.training.recipe import Recipe
from hf_srl.training.schedule import plan_batches, rate_factor

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def training_arguments(recipe: Recipe, folder: Path) -> TrainingArguments:
    """Creating these also joins the other processes of a distributed run."""
    precision = fastest_precision() if recipe.precision == "auto" else recipe.precision
    accelerated = torch.accelerator.is_available()
    return TrainingArguments(
        output_dir=str(folder),
        use_cpu=not accelerated,
        dataloader_pin_memory=accelerated,
        bf16=precision in ("bf16", "int8"),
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
        save_total_limit=2,
        restore_callback_states_from_checkpoint=True,
        report_to=recipe.report_to or "none",
        log_level="error",
        **(_CHOOSING_THE_BEST if recipe.validation else {}),
    )


_CHOOSING_THE_BEST = {
    "eval_strategy": "steps",
    "metric_for_best_model": "score",
    "greater_is_better": True,
    "load_best_model_at_end": True,
}


class RecipeTrainer(Trainer):
    """Trains on planned batches, and chooses checkpoints by the real task metric."""

    def __init__(
        self,
        recipe: Recipe,
        args: TrainingArguments,
        learner: Learner,
        train: Sequence[Sequence[Sentence]],
        validation: Mapping[str, Sequence[Sentence]],
    ) -> None:
        self.learner, self.validation = learner, validation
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
            callbacks=[EarlyStoppingCallback(recipe.patience)] if stopping else None,
        )
        # The models average their own loss.
        self.model_accepts_loss_kwargs = False

    def _mixed_precision(self) -> AbstractContextManager:
        enabled = self.compute_dtype != torch.float32
        return torch.autocast(self.args.device.type, self.compute_dtype, enabled)

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Scores each validation corpus. ``eval_score`` is the mean of their main scores."""
        self.model.eval()
        share = list(self.validation)[self.args.process_index :: self.args.world_size]
        with self._mixed_precision():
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
