"""The LSTM encoder and the attentive, copying decoder."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from hf_srl.models.seq2seq.configuration import CopySeq2SeqConfig
from hf_srl.models.seq2seq.vocabulary import UNKNOWN_ID


@dataclass
class EncodedSource(ModelOutput):
    """All that the decoder needs of a source. Each field is [batch, source, ...].

    Attributes:
        token_ids: The output id that copying each position gives.
    """

    last_hidden_state: Tensor | None = None
    attention_keys: Tensor | None = None
    copy_keys: Tensor | None = None
    token_ids: Tensor | None = None


@dataclass
class DecoderState:
    """What ``generate`` carries from one step to the next."""

    hidden: Tensor
    cell: Tensor
    is_compileable: ClassVar[bool] = False

    def reorder_cache(self, rows: Tensor) -> None:
        self.hidden, self.cell = self.hidden[rows], self.cell[rows]


def known_ids(ids: Tensor, vocab_size: int) -> Tensor:
    """Ids past the vocabulary stand for a source's unknown words, and share one embedding."""
    return ids.masked_fill(ids >= vocab_size, UNKNOWN_ID)


class DirectedLstm(nn.Module):
    """One direction over padded rows. Reversing each row in place is faster than packing."""

    def __init__(self, input_size: int, size: int, backward: bool) -> None:
        super().__init__()
        self.lstm, self.backward = nn.LSTM(input_size, size, batch_first=True), backward

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        if not self.backward:
            return self.lstm(inputs)[0]
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        return self.lstm(inputs[rows, mirrored])[0][rows, mirrored]


class BidirectionalLayer(nn.Module):
    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.left = DirectedLstm(input_size, size // 2, backward=False)
        self.right = DirectedLstm(input_size, size - size // 2, backward=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return torch.cat([self.left(inputs, mask), self.right(inputs, mask)], dim=-1)


class HighwayLayer(nn.Module):
    """An LSTM whose output is gated against its input.

    The gate sits outside the recurrence, so that the fused LSTM kernels can run it.
    """

    def __init__(self, input_size: int, size: int, backward: bool) -> None:
        super().__init__()
        self.lstm = DirectedLstm(input_size, size, backward)
        self.gate = nn.Linear(input_size + size, size)
        self.carry = _optional_linear(input_size, 0 if input_size == size else size)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        states = self.lstm(inputs, mask)
        # Gates start nearly shut. Half open, eight of them leave the decoder a hundredth of a word.
        gate = (self.gate(torch.cat([inputs, states], dim=-1)) - 2).sigmoid()
        return gate * states + (1 - gate) * self.carry(inputs)


class Encoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(self, config: CopySeq2SeqConfig) -> None:
        super().__init__()
        self.config, size = config, config.encoder_size
        self.words = nn.Embedding(config.vocab_size, config.embedding_size)
        self.predicate = _optional_embedding(2, config.predicate_size)
        self.languages = _optional_embedding(len(config.languages), config.language_size)
        first = config.embedding_size + config.predicate_size + config.language_size
        widths = [first + config.word_encoder_size] + [size] * (config.encoder_layers - 1)
        self.layers = nn.ModuleList(
            HighwayLayer(width, size, backward=number % 2 == 1)
            if config.encoder_kind == "highway"
            else BidirectionalLayer(width, size)
            for number, width in enumerate(widths)
        )
        self.attention_key = _optional_linear(size, config.attention_size)
        self.copy_key = nn.Linear(size, config.decoder_size, bias=False) if config.copying else None
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        predicate_mask: Tensor | None = None,
        source_language: Tensor | None = None,
        word_vectors: Tensor | None = None,
        **_: object,
    ) -> EncodedSource:
        parts = [self.words(known_ids(input_ids, self.config.vocab_size))]
        if self.predicate is not None:
            parts.append(self.predicate(predicate_mask))
        if self.languages is not None:
            parts.append(_at_every_step(self.languages(source_language), input_ids))
        if word_vectors is not None:
            parts.append(word_vectors)
        states = torch.cat(parts, dim=-1)
        for layer in self.layers:
            states = layer(self.dropout(states), attention_mask.bool())
        # Unscaled, a product of two wide projections fixes attention on one position early on.
        scale = max(1, self.config.attention_size) ** -0.5
        return EncodedSource(
            last_hidden_state=states,
            attention_keys=self.attention_key(states) * scale,
            copy_keys=None if self.copy_key is None else self.copy_key(states).tanh(),
            token_ids=input_ids,
        )


class Decoder(nn.Module):
    def __init__(self, config: CopySeq2SeqConfig) -> None:
        super().__init__()
        self.config = config
        self.words = nn.Embedding(config.vocab_size, config.embedding_size)
        # Each language has a plain and a labelled form, as <DE> and <DE-SRL>.
        self.languages = _optional_embedding(2 * len(config.languages), config.language_size)
        self.bridge = nn.Linear(config.encoder_size, config.decoder_size)
        self.attention_query = _optional_linear(config.decoder_size, config.attention_size)
        width = config.embedding_size + config.language_size + config.encoder_size
        self.cell = nn.LSTMCell(width, config.decoder_size)
        self.output = nn.Linear(config.decoder_size + config.encoder_size, config.vocab_size)
        self.dropout = nn.Dropout(config.dropout)

    def first_state(self, source: EncodedSource, mask: Tensor) -> DecoderState:
        mean = (source["last_hidden_state"] * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        hidden = self.bridge(mean).tanh()
        return DecoderState(hidden, torch.zeros_like(hidden))

    def forward(
        self,
        previous_ids: Tensor,
        language: Tensor | None,
        source: EncodedSource,
        mask: Tensor,
        state: DecoderState,
    ) -> tuple[Tensor, Tensor, DecoderState]:
        """Log-probabilities [batch, steps, outputs], attention [batch, steps, source], state."""
        inputs = self.words(known_ids(previous_ids, self.config.vocab_size))
        if self.languages is not None:
            inputs = torch.cat([inputs, _at_every_step(self.languages(language), inputs)], dim=-1)
        hidden, cell, steps = state.hidden, state.cell, []
        for step_input in self.dropout(inputs).unbind(1):
            query = self.attention_query(hidden)[:, None]
            scores = query @ source["attention_keys"].mT
            weights = scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1)
            context = (weights @ source["last_hidden_state"])[:, 0]
            hidden, cell = self.cell(torch.cat([step_input, context], dim=-1), (hidden, cell))
            steps.append((hidden, context, weights[:, 0]))
        states, contexts, attention = (torch.stack(part, 1) for part in zip(*steps, strict=True))
        log_probs = self._log_probs(self.dropout(states), self.dropout(contexts), source, mask)
        return log_probs, attention, DecoderState(hidden, cell)

    def _log_probs(
        self, states: Tensor, contexts: Tensor, source: EncodedSource, mask: Tensor
    ) -> Tensor:
        generating = self.output(torch.cat([states, contexts], dim=-1)).float()
        if source.copy_keys is None:
            return generating.log_softmax(-1)
        copying = (states @ source.copy_keys.mT).float().masked_fill(~mask[:, None], -torch.inf)
        shares = torch.cat([generating, copying], dim=-1).softmax(-1)
        generated, copied = shares.split([generating.shape[-1], copying.shape[-1]], dim=-1)
        # A token has its own entry's share, and that of every position that holds it.
        totals = nn.functional.pad(generated, (0, copied.shape[-1]))
        totals = totals.scatter_add(-1, source["token_ids"][:, None].expand_as(copied), copied)
        # A constraint may force a token whose share has rounded to zero.
        return totals.clamp_min(torch.finfo(totals.dtype).tiny).log()


def _optional_embedding(count: int, size: int) -> nn.Embedding | None:
    return nn.Embedding(count, size) if size else None


def _optional_linear(input_size: int, size: int) -> nn.Module:
    return nn.Linear(input_size, size, bias=False) if size else nn.Identity()


def _at_every_step(vectors: Tensor, sequences: Tensor) -> Tensor:
    return vectors[:, None].expand(-1, sequences.shape[1], -1)
