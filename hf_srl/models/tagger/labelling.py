"""Running a tagger over sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.models.tagger.arguments import SCORE_DIGITS, ArgumentReader
from hf_srl.models.tagger.heads import Senses, Words
from hf_srl.models.tagger.lexicon import Candidate
from hf_srl.models.tagger.modeling import SrlTagger
from hf_srl.models.tagger.processing import Processor, Window, predicate_inputs
from hf_srl.runtime.batching import chunks, map_by_length
from hf_srl.runtime.encoders import Encoder
from hf_srl.runtime.engines import batch_pieces
from hf_srl.runtime.garbage import paused_collection

# Sentences are sorted by length within groups of this many, which bounds memory.
_SENTENCES_HELD = 1024
# Chosen on development data. A word that the frame files do not list has to reach the second.
_LIKELY_PREDICATE = 0.4
_SURE_PREDICATE = 0.9


class _Predicate(NamedTuple):
    row: int
    frame: Frame
    candidates: list[Candidate]


class Labeller:
    """Labels a stream of sentences, in batches of similar length.

    Args:
        encode: Stands in for the model's own encoder, to run it on a faster engine.
    """

    def __init__(self, model: SrlTagger, encode: Encoder | None = None) -> None:
        self.model, self.config = model, model.config
        self.encode = encode or model.encode
        self.mapper = encode.mapper if encode else map
        self.batch_pieces = batch_pieces(model.device)
        self.processor = Processor(model.tokenizer, model.config.encoder_config)
        self.arguments = ArgumentReader(model.config)

    def label(
        self,
        items: Iterable[tuple[Sentence, bool]],
        verbs_only: bool = False,
        batch_size: int | None = None,
    ) -> Iterator[Sentence]:
        """Yields a labelled copy of each sentence.

        Args:
            items: Sentences, each with whether its frames give the predicates to label.
            verbs_only: Of the predicates that the model detects, keep only verbs.
            batch_size: The most sentences in a batch.
        """
        if verbs_only and not self.config.knows_verbs:
            raise SrlError("This model cannot tell verbs apart: its training data had no POS tags.")
        for chunk in chunks(items, _SENTENCES_HELD):
            yield from self._label_chunk(chunk, verbs_only, batch_size)

    @paused_collection()
    def _label_chunk(
        self, chunk: list[tuple[Sentence, bool]], verbs_only: bool, batch_size: int | None
    ) -> list[Sentence]:
        windows = self.processor.windows([sentence for sentence, _ in chunk])
        parted = list(zip(chunk, windows, strict=True))
        jobs = [(window, given) for (_, given), parts in parted for window in parts]
        results = map_by_length(
            partial(self._label_batch, verbs_only=verbs_only),
            jobs,
            lambda job: job[0].length,
            max_pieces=self.batch_pieces,
            max_items=batch_size,
            window=max(1, len(jobs)),
            mapper=self.mapper,
        )
        return [
            replace(
                sentence,
                frames=[frame for _ in parts for frame in next(results)],
                head_convention=self.config.head_convention,
                partial=sentence.partial if given else None,
            )
            for (sentence, given), parts in parted
        ]

    @torch.inference_mode()
    def _label_batch(self, jobs: list[tuple[Window, bool]], verbs_only: bool) -> list[list[Frame]]:
        windows = [window for window, _ in jobs]
        inputs = self.processor.encoder_inputs(windows)
        inputs = {name: tensor.to(self.model.device) for name, tensor in inputs.items()}
        states = self.encode(inputs["input_ids"], inputs["attention_mask"])
        words = self.model.read_words(states, inputs["piece_words"])
        predicates = list(self._find_predicates(jobs, words, verbs_only))
        # A long sentence can have hundreds of predicates, each with its own copy of the words.
        pairs = self.batch_pieces * (1 if self.config.mark_predicate else 4)
        for group in chunks(predicates, max(1, pairs // words.mask.shape[1])):
            self._fill_frames(group, windows, words, inputs)
        frames: list[list[Frame]] = [[] for _ in jobs]
        for predicate in predicates:
            frames[predicate.row].append(predicate.frame)
        return frames

    def _find_predicates(
        self, jobs: Sequence[tuple[Window, bool]], words: Words, verbs_only: bool
    ) -> Iterator[_Predicate]:
        scores, verbs = words.predicate_logits.sigmoid().tolist(), (words.verb_logits > 0).tolist()
        for row, (window, given) in enumerate(jobs):
            sentence = window.sentence
            listed = {frame.predicate: frame for frame in sentence.frames}
            for position in window.owned:
                score = scores[row][position - window.start]
                is_verb = verbs[row][position - window.start] if self.config.knows_verbs else None
                is_wanted = score > _LIKELY_PREDICATE and not (verbs_only and is_verb is False)
                if not (position in listed if given else is_wanted):
                    continue
                lang = sentence.lang or ""
                options = self.model.lexicon.candidates(sentence.words, position, lang)
                if given:
                    frame = Frame(position, lemma=listed[position].lemma, score=1.0)
                elif options or score > _SURE_PREDICATE or not self.model.lexicon.is_broad(lang):
                    frame = Frame(position, score=round(score, SCORE_DIGITS))
                else:
                    continue
                frame.is_verb = is_verb
                yield _Predicate(row, frame, options)

    def _fill_frames(
        self,
        predicates: Sequence[_Predicate],
        windows: Sequence[Window],
        words: Words,
        inputs: dict[str, Tensor],
    ) -> None:
        places = [(p.row, p.frame.predicate - windows[p.row].start) for p in predicates]
        tensors = predicate_inputs(places, [p.candidates for p in predicates])
        tensors = {name: tensor.to(self.model.device) for name, tensor in tensors.items()}
        senses, roles = self.model.read_frames(words, **inputs, **tensors)
        self._name_senses(predicates, windows, senses)
        self.arguments.fill(
            [p.frame for p in predicates],
            roles,
            [windows[p.row].start for p in predicates],
            [self._role_numbers(p.frame, windows[p.row].sentence) for p in predicates],
        )

    def _role_numbers(self, frame: Frame, sentence: Sentence) -> set[str]:
        lexicon = self.model.lexicon
        # In other languages the sense is too often wrong for its roles to be binding.
        is_binding = sentence.lang in lexicon.first_sense
        return lexicon.role_numbers(frame.sense or "") if is_binding else set()

    def _name_senses(
        self, predicates: Sequence[_Predicate], windows: Sequence[Window], senses: Senses
    ) -> None:
        lexicon, unresolved = self.model.lexicon, []
        for index, choice in enumerate(senses.log_probs.argmax(1).tolist()):
            row, frame, candidates = predicates[index]
            if candidates:
                frame.sense = lexicon.names[candidates[choice].sense]
                continue
            sentence = windows[row].sentence
            frame.sense = lexicon.coin_sense(sentence.words[frame.predicate], sentence.lang or "")
            if frame.sense is None and lexicon.names:
                unresolved.append(index)
        if unresolved:
            choices = self.model.sense_head.score_all(senses.query[unresolved]).argmax(1).tolist()
            for index, choice in zip(unresolved, choices, strict=True):
                predicates[index].frame.sense = lexicon.names[choice]
