"""From words that are already split to encoder states, however long the sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any

import torch

from hf_srl.runtime.batching import map_by_length
from hf_srl.runtime.encoders import Encoder
from hf_srl.runtime.engines import batch_pieces
from hf_srl.runtime.padding import padded

# Longer words are URLs and the like. Their first and last pieces say all that matters.
_MAX_WORD_PIECES = 24
_MAX_REMEMBERED_WORDS = 50_000


@dataclass(frozen=True, slots=True)
class Pieces:
    """A sentence's subwords, with no special tokens: word i is ``ids[bounds[i]:bounds[i + 1]]``."""

    ids: list[int]
    bounds: list[int]


class Subwords:
    """Splits words into a tokenizer's pieces, and runs an encoder over them.

    Every word gets at least one piece, even one that the tokenizer would erase.
    """

    def __init__(self, tokenizer: Any, config: Any) -> None:
        self.tokenizer = tokenizer
        self.pad_id = tokenizer.pad_token_id or 0
        self.unknown_id = tokenizer.unk_token_id or 0
        bare = tokenizer("a", add_special_tokens=False)["input_ids"]
        wrapped = tokenizer("a")["input_ids"]
        start = wrapped.index(bare[0])
        self.prefix, self.suffix = wrapped[:start], wrapped[start + len(bare) :]
        # RoBERTa-like models spend two positions on padding.
        limit = min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", 512))
        if "roberta" in config.model_type or config.model_type in ("camembert", "mpnet"):
            limit = min(limit, config.max_position_embeddings - 2)
        self.window = min(limit, 512) - len(self.prefix) - len(self.suffix)
        # Byte-level vocabularies mark the start of a word with its space.
        pre_tokenizer = getattr(getattr(tokenizer, "backend_tokenizer", None), "pre_tokenizer", "")
        self._space = " " if "ByteLevel" in repr(pre_tokenizer) else ""
        self._special = frozenset(tokenizer.all_special_ids)
        self._known: dict[str, list[int]] = {}

    def split(self, sentences: Sequence[Sequence[str]]) -> list[Pieces]:
        known = self._known if len(self._known) < _MAX_REMEMBERED_WORDS else {}
        if new := list({word for words in sentences for word in words if word not in known}):
            encoded = self.tokenizer(
                [self._space + word for word in new],
                add_special_tokens=False,
                split_special_tokens=True,  # A user's "[SEP]" is text.
                return_attention_mask=False,
                return_token_type_ids=False,
                verbose=False,
            )
            for word, ids in zip(new, encoded["input_ids"], strict=True):
                if len(ids) > _MAX_WORD_PIECES:
                    ids = [*ids[: _MAX_WORD_PIECES - 1], ids[-1]]
                ids = [self.unknown_id if piece in self._special else piece for piece in ids]
                known[word] = ids or [self.unknown_id]
        self._known = known
        by_word = ([known[word] for word in words] for words in sentences)
        return [
            Pieces(list(chain.from_iterable(ids)), list(accumulate(map(len, ids), initial=0)))
            for ids in by_word
        ]

    def pad(self, rows: Sequence[Sequence[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """``input_ids`` and ``attention_mask``, with the special tokens around each row."""
        wrapped = [[*self.prefix, *row, *self.suffix] for row in rows]
        return padded(wrapped, self.pad_id), padded([[1] * len(row) for row in wrapped], 0)

    def encode(self, encoder: Encoder, sentences: Sequence[Pieces]) -> list[torch.Tensor]:
        """Each sentence's ``[pieces, hidden]`` states.

        A sentence past the encoder's limit is read in overlapping windows, and each piece takes
        its state from the window where it has most context.
        """
        cuts = [
            (number, *cut)
            for number, sentence in enumerate(sentences)
            for cut in windows(len(sentence.ids), self.window)
        ]
        rows = [sentences[number].ids[start : start + self.window] for number, start, _, _ in cuts]
        specials = len(self.prefix) + len(self.suffix)
        encoded = map_by_length(
            lambda batch: encoder(*self.pad(batch)),
            rows,
            lambda row: len(row) + specials,
            max_pieces=batch_pieces(encoder.device),
            window=max(1, len(rows)),
            mapper=encoder.mapper,
        )
        parts: list[list[torch.Tensor]] = [[] for _ in sentences]
        for (number, start, keep_from, keep_to), states in zip(cuts, encoded, strict=True):
            shift = len(self.prefix) - start
            parts[number].append(states[keep_from + shift : keep_to + shift])
        return [torch.cat(part) if len(part) > 1 else part[0] for part in parts]


def windows(length: int, size: int) -> list[tuple[int, int, int]]:
    """Windows of ``size`` as ``(start, keep_from, keep_to)``; the kept ranges tile ``length``."""
    if length <= size:
        return [(0, 0, length)]
    starts = [*range(0, length - size, max(1, size * 2 // 3)), length - size]
    seams = [(left + size + right) // 2 for left, right in pairwise(starts)]
    return list(zip(starts, [0, *seams], [*seams, length], strict=True))
