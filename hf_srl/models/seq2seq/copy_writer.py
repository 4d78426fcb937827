"""Between tasks and the copying model's ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor
from transformers import AutoModel, LogitsProcessor

from hf_srl.formats.linearisation import OPEN, closed_role, closing, escape, unescape
from hf_srl.models.seq2seq.constraints import BalancedBrackets, FreeDecoding, SameWords
from hf_srl.models.seq2seq.modeling import CopySeq2Seq
from hf_srl.models.seq2seq.tasks import Task, Written, bracketed
from hf_srl.models.seq2seq.vocabulary import (
    END_ID,
    OPENING_ID,
    PADDING_ID,
    PREDICATE_ID,
    SPECIAL_TOKENS,
    START_ID,
    UNKNOWN_ID,
    spelling,
    target_token,
)
from hf_srl.models.seq2seq.writer import Writer
from hf_srl.runtime import hub
from hf_srl.runtime.encoders import TorchEncoder
from hf_srl.runtime.padding import padded
from hf_srl.runtime.subwords import Subwords


@dataclass(slots=True)
class _Source:
    """A source's ids and tokens, where its words are among them, and its unknown words' ids."""

    ids: list[int]
    tokens: list[str]
    word_positions: list[int]
    unknown: dict[str, int]

    @property
    def word_ids(self) -> list[int]:
        return [self.ids[position] for position in self.word_positions]


class CopyWriter(Writer):
    def __init__(self, model: CopySeq2Seq) -> None:
        super().__init__(model, model.vocabulary.brackets)
        self.vocabulary = vocabulary = model.vocabulary
        self.bracket_ids = {OPEN: OPENING_ID} | dict(
            zip(map(closing, vocabulary.roles), self.brackets.closing, strict=True)
        )
        self.tokens = [
            *SPECIAL_TOKENS,
            *self.bracket_ids,
            *vocabulary.targets,
            *map(escape, vocabulary.words),
        ]
        if name := self.config.word_encoder:
            self.word_encoder = hub.load_model(AutoModel, name)
            self.subwords = Subwords(hub.load_tokenizer(name), self.word_encoder.config)

    def _source(self, task: Task) -> _Source:
        source = _Source([], [], [], {})

        def add(token_id: int, token: str | None = None) -> None:
            source.ids.append(token_id)
            source.tokens.append(self.tokens[token_id] if token is None else token)

        if task.tgt_lang:
            add(self.vocabulary.target_ids[target_token(task.tgt_lang, task.predicate is not None)])
        for index, word in enumerate(task.source.words):
            if index == task.predicate and not self.config.predicate_size:
                add(PREDICATE_ID)
            key, position = spelling(word, self.config.lowercase), len(source.ids)
            if self.config.copying and key not in self.vocabulary.word_ids:
                source.unknown.setdefault(key, len(self.vocabulary) + position)
            source.word_positions.append(position)
            add(self._word_id(word, source), escape(word))
        add(END_ID)
        return source

    def _word_id(self, word: str, source: _Source) -> int:
        key = spelling(word, self.config.lowercase)
        return self.vocabulary.word_ids.get(key) or source.unknown.get(key, UNKNOWN_ID)

    def inputs(self, tasks: Sequence[Task]) -> dict[str, Tensor]:
        sources = [self._source(task) for task in tasks]
        input_ids = padded([source.ids for source in sources], PADDING_ID)
        inputs = {"input_ids": input_ids, "attention_mask": (input_ids != PADDING_ID).long()}
        if self.config.predicate_size:
            inputs["predicate_mask"] = marks = torch.zeros_like(input_ids)
            for row, (task, source) in enumerate(zip(tasks, sources, strict=True)):
                if task.predicate is not None:
                    marks[row, source.word_positions[task.predicate]] = 1
        if self.config.language_size:
            number = self.config.languages.index
            inputs["source_language"] = torch.tensor([number(t.source.lang) for t in tasks])
            inputs["target_language"] = torch.tensor(
                [2 * number(t.tgt_lang or t.source.lang) + (t.predicate is not None) for t in tasks]
            )
        if self.config.word_encoder:
            inputs["word_vectors"] = self._word_vectors(tasks, sources, input_ids.shape[1])
        return inputs

    def _word_vectors(self, tasks: Sequence[Task], sources: list[_Source], width: int) -> Tensor:
        """The mean of each word's subword states. Tokens that are not words get zeros."""
        encoder = TorchEncoder(self.word_encoder, self.model.device, torch.float32)
        sentences = list(dict.fromkeys(tuple(task.source.words) for task in tasks))
        pieces = self.subwords.split(sentences)
        by_sentence = {
            words: torch.stack([states[start:end].mean(0) for start, end in pairwise(split.bounds)])
            for words, split, states in zip(
                sentences, pieces, self.subwords.encode(encoder, pieces), strict=True
            )
        }
        vectors = torch.zeros(
            len(tasks), width, self.config.word_encoder_size, device=encoder.device
        )
        for row, (task, source) in enumerate(zip(tasks, sources, strict=True)):
            vectors[row, source.word_positions] = by_sentence[tuple(task.source.words)]
        return vectors.cpu()

    def target_ids(self, task: Task) -> list[int]:
        assert task.target is not None
        tokens = bracketed(task.target.words, task.flat_spans(self.config.spans))
        return [*self._token_ids(tokens, self._source(task)), END_ID]

    def _token_ids(self, tokens: list[str], source: _Source) -> list[int]:
        return [
            self.bracket_ids[token]
            if token == OPEN or closed_role(token)
            else self._word_id(unescape(token), source)
            for token in tokens
        ]

    def _write_batch(self, tasks: list[Task], num_beams: int, constrained: bool) -> list[Written]:
        sources = [self._source(task) for task in tasks]
        lengths = torch.tensor([len(task.source.words) for task in tasks])
        # There is room for a bracket around every word, or for a wordy translation.
        limits = 3 * lengths + 16
        rule: LogitsProcessor = FreeDecoding(self.brackets, limits)
        if constrained and tasks[0].tgt_lang:
            labelled = torch.tensor([task.predicate is not None for task in tasks])
            rule = BalancedBrackets(self.brackets, limits, labelled)
        elif constrained:
            words = padded([source.word_ids for source in sources], PADDING_ID)
            predicates = torch.tensor([task.predicate for task in tasks])
            rule = SameWords(self.brackets, words, lengths, predicates, self.config.spans)
        rows = self._generate(self.inputs(tasks), rule, int(limits.max()), num_beams)
        return [
            Written(self._spell(ids, source, task, constrained), complete=len(ids) < limit - 1)
            for ids, source, task, limit in zip(rows, sources, tasks, limits.tolist(), strict=True)
        ]

    def _spell(self, ids: list[int], source: _Source, task: Task, constrained: bool) -> list[str]:
        """A word that repeats the source's in its place is spelt as there, capitals included."""
        positions = iter([] if task.tgt_lang else source.word_positions)
        tokens = []
        for token_id in ids:
            is_bracket = token_id == OPENING_ID or token_id in self.brackets.closing
            position = None if is_bracket else next(positions, None)
            repeats = position is not None and source.ids[position] == token_id
            if position is not None and repeats and (constrained or token_id != UNKNOWN_ID):
                tokens.append(source.tokens[position])
            elif token_id >= len(self.tokens):
                tokens.append(source.tokens[token_id - len(self.tokens)])
            else:
                tokens.append(self.tokens[token_id])
        return tokens

    @torch.inference_mode()
    def attention(self, task: Task) -> tuple[list[str], list[str], Tensor]:
        """The source's tokens, those written, and the attention of each written one."""
        source, [written] = self._source(task), self.write([task])
        previous = [START_ID, *self._token_ids(written.tokens, source)]
        inputs = self.inputs([task]) | {"decoder_input_ids": torch.tensor([previous])}
        output = self.model(**{key: value.to(self.model.device) for key, value in inputs.items()})
        return source.tokens, written.tokens, output.attention[0, :-1].cpu()
