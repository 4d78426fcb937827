"""Between tasks and a pretrained translator's subwords.

The translator reads and writes running text, as it was trained to. A bracket is one more id between
two subwords, and its place is the number of characters before it, spaces aside.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from itertools import accumulate

import torch
from torch import Tensor

from hf_srl.annotation import Sentence
from hf_srl.models.seq2seq.constraints import BalancedBrackets, FreeDecoding
from hf_srl.models.seq2seq.joint import JointTranslator
from hf_srl.models.seq2seq.tasks import Task, Written, bracketed
from hf_srl.models.seq2seq.writer import Writer
from hf_srl.projection.spelling import GAP, Disguise, Speller, fill_gaps
from hf_srl.runtime.engines import resolve
from hf_srl.runtime.generators import Generator, int8_generator
from hf_srl.runtime.padding import padded
from hf_srl.text import tokenize
from hf_srl.text.characters import plain
from hf_srl.text.running_text import running_text

Spans = list[tuple[int, int, str]]


class JointWriter(Writer):
    def __init__(self, model: JointTranslator, runtime: str = "fp32") -> None:
        super().__init__(model, model.bracket_ids)
        self.tokenizer = model.tokenizer
        self.longest = getattr(model.translator.config, "max_position_embeddings", 512) - 2
        self.speller = Speller(lambda text: self._decode(self._pieces(text)).replace(GAP, ""))
        self.runtime = runtime

    @cached_property
    def engine(self) -> Generator | None:
        """An int8 copy of a saved T5 model, where the runtime asks for one."""
        model, config = self.model, self.model.translator.config
        is_wanted = resolve(self.runtime, model.device)[1] == torch.int8
        if not (is_wanted and model.weights_key and config.model_type == "t5"):
            return None
        # The engine knows pieces by name, so the brackets and any spare rows need one.
        tokenizer = deepcopy(self.tokenizer)
        tokenizer.add_tokens([f"<row {n}>" for n in range(len(tokenizer), config.vocab_size)])
        return int8_generator(model.plain_translator, config, tokenizer, model.weights_key)

    def _decode(self, ids: Sequence[int]) -> str:
        text = self.tokenizer.decode(ids, clean_up_tokenization_spaces=False)
        return text.replace(self.tokenizer.unk_token or GAP, GAP).strip()

    def _pieces(self, text: str) -> list[int]:
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(text, **options)["input_ids"]

    def _encode(self, sentence: Sentence, spans: Spans) -> list[int]:
        """A sentence's subwords, with brackets around spans that are in order and apart."""
        text = running_text(sentence)
        if _size(text) != _size("".join(sentence.words)):
            # A treebank's words need not spell its text: "zum" is "zu dem".
            text = " ".join(sentence.words)
        pieces = self._pieces(" ".join(plain(text).split()))
        starts = list(accumulate(map(_size, sentence.words), initial=0))

        def pieces_before(word: int) -> int:
            counts = range(len(pieces))
            return bisect_left(counts, starts[word], key=lambda n: _size(self._decode(pieces[:n])))

        ids: list[int] = []
        done = 0
        for start, end, role in spans:
            first, last = pieces_before(start), pieces_before(end)
            # A word inside a subword, as "n't" may be, has no subword of its own to bracket.
            if first < last:
                label = self.brackets.closing[self.config.roles.index(role)]
                ids += [*pieces[done:first], self.brackets.opening, *pieces[first:last], label]
                done = last
        return ids + pieces[done:]

    def _source_ids(self, task: Task) -> list[int]:
        marked = [] if task.predicate is None else [(task.predicate, task.predicate + 1, "V")]
        prefix = self.config.source_prefixes[task.tgt_lang]
        return [*prefix, *self._encode(task.source, marked), *self.config.source_suffix]

    def inputs(self, tasks: Sequence[Task]) -> dict[str, Tensor]:
        return self._padded([self._source_ids(task) for task in tasks])

    def _padded(self, rows: list[list[int]]) -> dict[str, Tensor]:
        return {
            "input_ids": padded(rows, self.tokenizer.pad_token_id),
            "attention_mask": padded([[1] * len(row) for row in rows], 0),
        }

    def target_ids(self, task: Task) -> list[int] | None:
        assert task.target is not None
        ids = self._encode(task.target, task.flat_spans(self.config.spans))
        words = [token_id for token_id in ids if token_id < self.brackets.opening]
        # The unknown piece is worth learning only where reading can tell which letter it meant.
        if fill_gaps(self._decode(words), task.tgt_lang or "") is None:
            return None
        return [*self.config.target_prefixes[task.tgt_lang], *ids, self.brackets.end]

    def _write_batch(self, tasks: list[Task], num_beams: int, constrained: bool) -> list[Written]:
        disguised = [self._disguised(task) for task in tasks]
        sources = [self._source_ids(task) for task, _ in disguised]
        rows = self._quick_rows(tasks, sources, num_beams, constrained)
        left = [i for i, row in enumerate(sources) if i not in rows and len(row) <= self.longest]
        if left:
            jobs = [(tasks[index], sources[index]) for index in left]
            rows.update(zip(left, self._generated_rows(jobs, num_beams, constrained), strict=True))
        written = [Written([], "", complete=False)] * len(tasks)
        for index, ids in rows.items():
            task, disguise = disguised[index]
            prefix = self.config.target_prefixes[task.tgt_lang]
            sentence, spans = self.read(ids[len(prefix) :], task.tgt_lang or "")
            text, words = _undisguised(sentence, disguise)
            complete = len(ids) < self._limit(sources[index]) - 1
            written[index] = Written(bracketed(words, spans), text, complete)
        return written

    def _limit(self, source: list[int]) -> int:
        return min(3 * len(source) + 16, self.longest)

    def _quick_rows(
        self, tasks: list[Task], sources: list[list[int]], num_beams: int, constrained: bool
    ) -> dict[int, list[int]]:
        """The int8 engine takes no constraints. These are its outputs that obey them anyway."""
        if self.engine is None or not constrained:
            return {}
        fitting = [index for index, row in enumerate(sources) if len(row) <= self.longest]
        rows = self.engine(
            [sources[index] for index in fitting], beams=num_beams, first=None, allow_unknown=True
        )
        return {
            index: ids
            for index, ids in zip(fitting, rows, strict=True)
            if ids and self.brackets.is_well_formed(ids, tasks[index].predicate is not None)
        }

    def _generated_rows(
        self, jobs: list[tuple[Task, list[int]]], num_beams: int, constrained: bool
    ) -> list[list[int]]:
        start = self.model.translator.generation_config.decoder_start_token_id
        limits = torch.tensor([self._limit(source) for _, source in jobs])
        rule = FreeDecoding(self.brackets, limits)
        if constrained:
            labelled = torch.tensor([task.predicate is not None for task, _ in jobs])
            rule = BalancedBrackets(self.brackets, limits, labelled)
        inputs = self._padded([source for _, source in jobs])
        inputs["decoder_input_ids"] = torch.tensor(
            [[start, *self.config.target_prefixes[task.tgt_lang]] for task, _ in jobs]
        )
        return self._generate(inputs, rule, int(limits.max()), num_beams)

    def _disguised(self, task: Task) -> tuple[Task, Disguise]:
        """The task with stand-ins for the addresses and letters that the translator would lose."""
        source = task.source
        text = running_text(source)
        disguise = self.speller.disguise(text)
        if disguise.text == text:
            return task, disguise
        hidden, predicate = tokenize(disguise.text, source.lang), task.predicate
        if predicate:
            before = _size(self.speller.disguise(source.span_text(0, predicate)).text)
            ends = list(accumulate(map(_size, hidden.words)))
            predicate = min(bisect_right(ends, before), len(ends) - 1)
        return Task(hidden, predicate, task.tgt_lang), disguise

    def read(self, ids: Sequence[int], lang: str) -> tuple[Sentence, Spans]:
        """The sentence that the ids spell, and its spans. Stray brackets are left out."""
        pieces: list[int] = []
        marked: Spans = []
        opened = None
        for token_id in ids:
            if token_id == self.brackets.opening:
                opened = _size(self._decode(pieces))
            elif token_id not in self.brackets.closing:
                pieces.append(token_id)
            elif opened is not None:
                role = self.config.roles[self.brackets.closing.index(token_id)]
                marked.append((opened, _size(self._decode(pieces)), role))
                opened = None
        text = " ".join(self._decode(pieces).split())
        sentence = tokenize(
            fill_gaps(text, lang) or text.replace(GAP, "\N{REPLACEMENT CHARACTER}"), lang
        )
        return sentence, _on_words(marked, sentence.words)


def _undisguised(sentence: Sentence, disguise: Disguise) -> tuple[str, list[str]]:
    """The text and the words, with the originals in place of their stand-ins."""
    text, words, done = "", [], 0
    for word, (start, end) in zip(sentence.words, sentence.offsets or (), strict=True):
        literals = {
            n: disguise.literals[n] for n in re.findall(r"X\d+", word) if n in disguise.literals
        }
        words.append(Disguise("", literals, disguise.names).lift(word) or word)
        text += " " * (start > done) + words[-1]
        done = end
    return text, words


def _size(text: str) -> int:
    """How many characters a tokenizer keeps of a text, spaces aside."""
    return len("".join(unicodedata.normalize("NFKC", plain(text)).split()))


def _on_words(marked: Spans, words: list[str]) -> Spans:
    """Widens stretches of characters to whole words. The predicate has first claim on a word."""
    ends = list(accumulate(map(_size, words)))
    taken: set[int] = set()
    spans = []
    for start, end, role in sorted(marked, key=lambda span: span[2] != "V"):
        touched = range(bisect_right(ends, start), min(bisect_left(ends, end) + 1, len(words)))
        if start < end and (free := [word for word in touched if word not in taken]):
            spans.append((free[0], free[-1] + 1, role))
            taken.update(free)
    return spans
