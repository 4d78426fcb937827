"""What the two kinds of model have in common to those who train or run them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessor, LogitsProcessorList

from hf_srl.errors import SrlError
from hf_srl.models.seq2seq.constraints import BracketIds
from hf_srl.models.seq2seq.tasks import Task, Written
from hf_srl.runtime import hub
from hf_srl.runtime.batching import map_by_length

# A longer sentence is not translated, and is labelled in a window around each predicate.
LONGEST_SOURCE = 200


class Writer(ABC):
    """Turns tasks into a model's tensors, and its output ids into words and brackets."""

    def __init__(self, model: Any, brackets: BracketIds) -> None:
        self.model, self.config, self.brackets = model, model.config, brackets

    @abstractmethod
    def inputs(self, tasks: Sequence[Task]) -> dict[str, Tensor]:
        """The arguments of ``forward`` and ``generate`` that describe the sources."""

    @abstractmethod
    def target_ids(self, task: Task) -> list[int] | None:
        """What the model should write, or ``None`` if it cannot spell the target."""

    @abstractmethod
    def _write_batch(self, tasks: list[Task], num_beams: int, constrained: bool) -> list[Written]:
        """Decodes tasks that all translate, or all do not."""

    def write(
        self,
        tasks: Iterable[Task],
        num_beams: int = 1,
        constrained: bool = True,
        batch_size: int | None = None,
    ) -> Iterator[Written]:
        """Yields each task's answer, in order. The tasks must all translate, or all not.

        Args:
            constrained: Keep the brackets balanced and, unless translating, the words the source's.
        """
        if not isinstance(num_beams, int) or num_beams < 1:
            raise SrlError(f"num_beams is {num_beams!r}. Give a whole number from 1 up.")
        budget = 4096 if self.model.device.type == "cpu" else 8192
        return map_by_length(
            partial(self._write_batch, num_beams=num_beams, constrained=constrained),
            tasks,
            lambda task: len(task.source.words) + 8,
            max_pieces=budget // num_beams,
            max_items=batch_size,
        )

    @torch.inference_mode()
    def _generate(
        self, inputs: dict[str, Tensor], rule: LogitsProcessor, limit: int, num_beams: int
    ) -> list[list[int]]:
        """Each row's ids, between the one that starts the decoder and the end."""
        with hub.quiet():
            rows = self.model.generate(
                **{name: tensor.to(self.model.device) for name, tensor in inputs.items()},
                logits_processor=LogitsProcessorList([rule]),
                max_length=limit + 1,
                num_beams=num_beams,
            )
        end = self.brackets.end
        return [row[: row.index(end)] if end in row else row for row in rows[:, 1:].tolist()]
