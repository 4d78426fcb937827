"""Logits processors that keep a generated sequence well formed.

They read each hypothesis's state off its ids, so beam search may reorder hypotheses freely.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import LogitsProcessor


@dataclass(frozen=True)
class BracketIds:
    """A model's ids for the tokens that are not words.

    Attributes:
        closing: One id per role. The first closes the predicate.
        unwritten: Padding and other tokens that belong in no output.
    """

    opening: int
    closing: range
    end: int
    unwritten: Sequence[int]

    def closes(self, ids: Tensor) -> Tensor:
        return (ids >= self.closing.start) & (ids < self.closing.stop)

    def is_inside(self, ids: Tensor) -> Tensor:
        """Whether each row has a bracket open."""
        return (ids == self.opening).sum(1) > self.closes(ids).sum(1)

    def is_well_formed(self, ids: Sequence[int], labelled: bool) -> bool:
        """Whether `BalancedBrackets` would have allowed a finished sequence."""
        marks = dict.fromkeys(self.closing, ")") | {self.opening: "(", self.closing.start: "V"}
        shape = "".join(marks.get(token, "w") for token in ids)
        is_flat = re.fullmatch(r"(?:w|\(w+[V)])+" if labelled else "w+", shape) is not None
        return is_flat and shape.count("V") <= 1 and set(ids).isdisjoint(self.unwritten)

    def allow_closing(self, allowed: Tensor, predicate: Tensor, others: Tensor) -> None:
        allowed[:, self.closing.start] = predicate
        allowed[:, self.closing.start + 1 : self.closing.stop] = others[:, None]


def _by_hypothesis(values: Tensor, ids: Tensor) -> Tensor:
    return values.to(ids.device).repeat_interleave(len(ids) // len(values), dim=0)


class FreeDecoding(LogitsProcessor):
    """Allows any word or bracket, and ends each row at its own limit, whatever its batch mates."""

    def __init__(self, brackets: BracketIds, limits: Tensor) -> None:
        self.brackets, self.limits = brackets, limits

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        room = _by_hypothesis(self.limits, input_ids) - input_ids.shape[1]
        allowed = (room > 0)[:, None].repeat(1, scores.shape[1])
        allowed[:, self.brackets.end] = True
        allowed[:, list(self.brackets.unwritten)] = False
        self.narrow(allowed, input_ids, room)
        return scores.masked_fill(~allowed, -torch.inf)

    def narrow(self, allowed: Tensor, ids: Tensor, room: Tensor) -> None:
        """Forbids more, given how many tokens each row may still write before it ends."""


class BalancedBrackets(FreeDecoding):
    """Allows any words, in flat, non-empty brackets of which at most one is the predicate's.

    Args:
        labelled: Which rows may have brackets at all.
    """

    def __init__(self, brackets: BracketIds, limits: Tensor, labelled: Tensor) -> None:
        super().__init__(brackets, limits)
        self.labelled = labelled

    def narrow(self, allowed: Tensor, ids: Tensor, room: Tensor) -> None:
        brackets = self.brackets
        inside = brackets.is_inside(ids)
        may_close = inside & (ids[:, -1] != brackets.opening)
        has_predicate = (ids == brackets.closing.start).any(1)
        allowed[may_close & (room <= 1)] = False
        allowed[:, brackets.opening] = _by_hypothesis(self.labelled, ids) & ~inside & (room >= 3)
        allowed[:, brackets.end] = ~inside & (ids.shape[1] > 1)
        brackets.allow_closing(allowed, may_close & ~has_predicate, may_close)


class SameWords(LogitsProcessor):
    """Allows exactly the source's words, in flat brackets, with the predicate in the ``V`` one.

    Args:
        words: The output id of each word, [batch, words], padded with anything.
        lengths: Each row's number of words.
        predicates: Each row's predicate position.
        spans: Whether an argument may have several words.
    """

    def __init__(
        self, brackets: BracketIds, words: Tensor, lengths: Tensor, predicates: Tensor, spans: bool
    ) -> None:
        self.brackets, self.spans = brackets, spans
        self.source = words, lengths, predicates

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        brackets = self.brackets
        words, length, predicate = (_by_hypothesis(values, input_ids) for values in self.source)
        opens = input_ids == brackets.opening
        # The first id starts the decoder, and is no word.
        counts = (~opens & ~brackets.closes(input_ids)).cumsum(1) - 1
        written, opened_at = counts[:, -1], (counts * opens).amax(1)
        inside = brackets.is_inside(input_ids)
        filled = inside & (written > opened_at)
        holds_predicate = filled & (opened_at <= predicate) & (predicate < written)

        may_write = (written < length) & (inside | (written != predicate))
        if not self.spans:
            may_write &= ~filled | holds_predicate
        allowed = torch.zeros_like(scores, dtype=torch.bool)
        next_word = words.gather(1, written.clamp(max=words.shape[1] - 1)[:, None])
        allowed.scatter_(1, next_word, may_write[:, None])
        allowed[:, brackets.opening] = ~inside & (written < length)
        allowed[:, brackets.end] = ~inside & (written >= length)
        brackets.allow_closing(allowed, holds_predicate, filled & ~holds_predicate)
        return scores.masked_fill(~allowed, -torch.inf)
