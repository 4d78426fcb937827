"""Exact inference over well-formed tag sequences.

Tags are laid out as ``O``, then every ``B-role``, then every ``I-role``. The one constraint between
neighbours is that ``I-role`` continues a span of that role, so a step costs time linear in the
number of roles, where a general Viterbi step costs its square.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

# Finite, because gradients through sums of infinities are NaN.
IMPOSSIBLE = -1e4


class Span(NamedTuple):
    role: int
    start: int
    end: int


def constrain(log_probs: Tensor, blocked: Tensor) -> Tensor:
    """Makes ``O`` certain at the ``blocked`` words: padding, and the predicate itself.

    Args:
        log_probs: [predicates, words, tags]
        blocked: [predicates, words]
    """
    outside = log_probs.new_full(log_probs.shape[-1:], IMPOSSIBLE)
    outside[0] = 0
    return torch.where(blocked[..., None], outside, log_probs)


def log_partition(log_probs: Tensor) -> Tensor:
    """The log of the total probability of all well-formed sequences, for each predicate."""
    roles = log_probs.shape[-1] // 2
    total = log_probs.new_zeros(len(log_probs), 1)
    in_span = log_probs.new_full((len(log_probs), roles), IMPOSSIBLE)
    steps = (part.unbind(1) for part in log_probs.split([1, roles, roles], dim=-1))
    for outside, begin, inside in zip(*steps, strict=True):
        in_span = torch.logaddexp(total + begin, in_span + inside)
        total = torch.cat([total + outside, in_span], dim=1).logsumexp(1, keepdim=True)
    return total[:, 0]


def best_spans(log_probs: np.ndarray) -> list[list[Span]]:
    """The spans of each predicate's most probable well-formed sequence, left to right."""
    predicates, words, tags = log_probs.shape
    roles = tags // 2
    rows = np.arange(predicates)
    best = np.zeros((predicates, 1), log_probs.dtype)
    in_span = np.full((predicates, roles), -np.inf, log_probs.dtype)
    start = np.zeros((predicates, roles), np.int64)
    # The span that ends at each word on the best path up to it; role -1 stands for none.
    last_role = np.empty((predicates, words), np.int64)
    last_start = np.empty((predicates, words), np.int64)
    for word in range(words):
        step = log_probs[:, word]
        begun, continued = best + step[:, 1 : roles + 1], in_span + step[:, roles + 1 :]
        start[begun >= continued] = word
        in_span = np.maximum(begun, continued)
        role = in_span.argmax(1)
        inside, outside = in_span[rows, role], best[:, 0] + step[:, 0]
        last_role[:, word] = np.where(inside > outside, role, -1)
        last_start[:, word] = start[rows, role]
        best = np.maximum(inside, outside)[:, None]
    return list(map(_trace_back, last_role.tolist(), last_start.tolist()))


def _trace_back(last_role: list[int], last_start: list[int]) -> list[Span]:
    spans, end = [], len(last_role)
    while end:
        if last_role[end - 1] < 0:
            end -= 1
        else:
            spans.append(Span(last_role[end - 1], last_start[end - 1], end))
            end = spans[-1].start
    return spans[::-1]
