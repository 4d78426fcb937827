"""Inference over well-formed tag sequences.

Tags are laid out as ``O``, then every ``B-role``, then every ``I-role``. The one constraint between
neighbours is that ``I-role`` continues a span of that role, so a step costs time linear in the
number of roles, where a general Viterbi step costs its square.
"""

from collections.abc import Container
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


def span_probabilities(log_probs: np.ndarray, spans: list[list[Span]]) -> list[list[float]]:
    """For each span, the share of the well-formed sequences' probability that has exactly it."""
    predicates, words, tags = log_probs.shape
    roles = tags // 2
    # Doubles hold the product of a window's probabilities without rescaling.
    probs = np.exp(log_probs.transpose(1, 0, 2).clip(min=-60).astype(np.float64))
    outside, begin, inside = probs[..., 0], probs[..., 1 : roles + 1], probs[..., roles + 1 :]
    # The probability of all that comes before a boundary between spans, and after it.
    before, after = np.ones((2, words + 1, predicates))
    in_span, to_go = np.zeros((predicates, roles)), np.ones((predicates, roles))
    for word, back in zip(range(words), reversed(range(words)), strict=True):
        in_span = before[word, :, None] * begin[word] + in_span * inside[word]
        before[word + 1] = before[word] * outside[word] + in_span.sum(1)
        after[back] = after[back + 1] * outside[back] + (begin[back] * to_go).sum(1)
        to_go = after[back, :, None] + to_go * inside[back]

    def probability(row: int, role: int, start: int, end: int) -> float:
        own = begin[start, row, role] * inside[start + 1 : end, row, role].prod()
        return float(before[start, row] * own * after[end, row] / max(after[0, row], 1e-300))

    return [[probability(row, *span) for span in found] for row, found in enumerate(spans)]


def best_spans(log_probs: np.ndarray, unique_roles: Container[int] = ()) -> list[list[Span]]:
    """The spans of each predicate's most probable well-formed sequence, left to right.

    Where that sequence has one of ``unique_roles`` twice, the role is barred from beginning on one
    side of its second span, whichever side costs less, and the search is repeated.
    """
    spans, _ = _viterbi(log_probs)
    rows, tables = list(range(len(spans))), list(log_probs)
    while clashes := {row: span for row in rows if (span := _repeat(spans[row], unique_roles))}:
        rows = list(clashes)
        options = np.stack([tables[row] for row in rows for _ in range(2)])
        for index, (role, start, _) in enumerate(clashes.values()):
            options[2 * index, :start, 1 + role] = options[
                2 * index + 1, start:, 1 + role
            ] = -np.inf
        decoded, scores = _viterbi(options)
        for index, row in enumerate(rows):
            choice = 2 * index + int(scores[2 * index + 1] > scores[2 * index])
            spans[row], tables[row] = decoded[choice], options[choice]
    return spans


def _repeat(spans: list[Span], unique_roles: Container[int]) -> Span | None:
    seen = set()
    for span in spans:
        if span.role in seen and span.role in unique_roles:
            return span
        seen.add(span.role)
    return None


def _viterbi(log_probs: np.ndarray) -> tuple[list[list[Span]], np.ndarray]:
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
    return list(map(_trace_back, last_role.tolist(), last_start.tolist())), best[:, 0]


def _trace_back(last_role: list[int], last_start: list[int]) -> list[Span]:
    spans, end = [], len(last_role)
    while end:
        if last_role[end - 1] < 0:
            end -= 1
        else:
            spans.append(Span(last_role[end - 1], last_start[end - 1], end))
            end = spans[-1].start
    return spans[::-1]
