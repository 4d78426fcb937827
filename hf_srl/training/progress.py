"""What a run tells its user: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from typing import Any

from tqdm import tqdm
from transformers import TrainerCallback

from hf_srl.scoring.table import printable


def say(message: str) -> None:
    tqdm.write(printable(message), file=sys.stderr)


class Progress(TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.started, self.first_step = time.monotonic(), state.global_step
        self.bar = tqdm(
            total=state.max_steps,
            initial=state.global_step,
            unit="step",
            disable=not (state.is_world_process_zero and sys.stderr.isatty()),
        )

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.update()

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **_: Any) -> None:
        if not state.is_world_process_zero:
            return
        step = f"Step {state.global_step:,} of {state.max_steps:,}"
        if "eval_score" in logs:
            scores = (
                f"{name.removeprefix('eval_')} {value:.2f}"
                for name, value in logs.items()
                if name.startswith("eval_") and name != "eval_score"
            )
            say(f"{step}: validation score {logs['eval_score']:.2f} ({', '.join(scores)})")
        elif "loss" in logs and self.bar.disable:
            pace = (time.monotonic() - self.started) / (state.global_step - self.first_step)
            left = tqdm.format_interval(pace * (state.max_steps - state.global_step))
            say(f"{step}: loss {logs['loss']:.3f}, {left} left")
        elif "loss" in logs:
            self.bar.set_postfix_str(f"loss {logs['loss']:.3f}")

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.close()
