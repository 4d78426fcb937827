"""From labelled sentences to what the tagger is trained to predict."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hf_srl.annotation import Frame
from hf_srl.models.tagger.configuration import PREDICATE_PART, SrlTaggerConfig
from hf_srl.models.tagger.lexicon import Candidate, Lexicon
from hf_srl.models.tagger.losses import UNKNOWN, UNLISTED
from hf_srl.models.tagger.processing import Processor, Window, predicate_inputs
from hf_srl.runtime.padding import padded

# A projection misses what only the translation says. Taught that such words have no role, a model
# loses recall, so a role that the frame lacks is only discouraged: by these log-probabilities.
_EXTRA_SPAN_COST = 1.5
_EXTRA_WORD_COST = 0.25


class TaggerCollator:
    """Turns windows of labelled sentences into the arguments of ``SrlTagger.forward``."""

    def __init__(self, processor: Processor, config: SrlTaggerConfig, lexicon: Lexicon) -> None:
        self.processor, self.config, self.lexicon = processor, config, lexicon
        self.roles = {role: index for index, role in enumerate(config.roles)}
        self.relations = {relation: index for index, relation in enumerate(config.relations)}

    def __call__(self, windows: Sequence[Window]) -> dict[str, Any]:
        width = max(len(window.pieces) for window in windows)
        by_word = [self._word_targets(window) for window in windows]
        labels = {key: padded([row[key] for row in by_word], UNKNOWN, width) for key in by_word[0]}

        frames = [
            (row, window, frame)
            for row, window in enumerate(windows)
            for frame in window.sentence.frames
            if frame.predicate in window.owned
        ]
        allowed = np.zeros((len(frames), width, 1 + 2 * len(self.roles)), bool)
        costs = np.zeros((len(frames), allowed.shape[-1]), np.float32)
        is_head = np.zeros((len(frames), width), np.int64)
        candidates, choices = [], []
        for index, (_, window, frame) in enumerate(frames):
            self._mark_roles(window, frame, allowed[index], costs[index], is_head[index])
            options, choice = self._sense_options(window, frame)
            candidates.append(options)
            choices.append(choice)
        senses = [self.lexicon.ids.get(frame.sense or "", UNKNOWN) for _, _, frame in frames]
        labels |= {
            "allowed_tags": torch.from_numpy(allowed),
            "tag_costs": torch.from_numpy(costs),
            "is_head": torch.from_numpy(is_head),
            "candidate": _integers(choices),
            "sense": _integers(senses),
        }
        places = [(row, frame.predicate - window.start) for row, window, frame in frames]
        inputs = self.processor.encoder_inputs(windows) | predicate_inputs(places, candidates)
        return {**inputs, "labels": labels}

    def _word_targets(self, window: Window) -> dict[str, list[int]]:
        sentence, positions = window.sentence, range(window.start, window.end)
        frames = {frame.predicate: frame for frame in sentence.frames}
        unlisted = UNLISTED if sentence.partial else 0

        def is_verb(word: int) -> int:
            if word in frames and (flag := frames[word].is_verb) is not None:
                return flag
            if sentence.upos:
                return sentence.upos[word] in ("VERB", "AUX")
            return UNKNOWN

        def parent(word: int) -> int:
            if not sentence.parents:
                return UNKNOWN
            target = word if sentence.parents[word] < 0 else sentence.parents[word]
            return target - window.start if target in positions else UNKNOWN

        relations = (sentence.relations or [])[window.start : window.end]
        return {
            "is_predicate": [1 if word in frames else unlisted for word in positions],
            "is_verb": [int(is_verb(word)) for word in positions],
            "parents": [parent(word) for word in positions],
            "relations": [self.relations.get(relation, UNKNOWN) for relation in relations],
        }

    def _sense_options(self, window: Window, frame: Frame) -> tuple[list[Candidate], int]:
        sentence = window.sentence
        options = self.lexicon.candidates(sentence.words, frame.predicate, sentence.lang or "")
        ids = [option.sense for option in options]
        sense = self.lexicon.ids.get(frame.sense or "")
        return options, ids.index(sense) if sense in ids else UNKNOWN

    def _mark_roles(
        self,
        window: Window,
        frame: Frame,
        allowed: np.ndarray,
        costs: np.ndarray,
        is_head: np.ndarray,
    ) -> None:
        """Fills in one frame's allowed tags, [words, tags], their costs, and its head words."""
        count, words = len(self.roles), range(len(window.pieces))

        def tags_of(role: str) -> list[int]:
            return [1 + self.roles[role], 1 + count + self.roles[role]]

        allowed[:, 0] = True
        # An argument that a projection lost, or whose extent a head corpus does not give, may
        # stand on any word that nothing else claims.
        lost = {
            item.role
            for item in window.sentence.dropped or ()
            if item.predicate == frame.source_predicate and item.role in self.roles
        }
        unbounded = {a.role for a in frame.arguments if a.start is None and self.config.spans}
        for role in lost | unbounded:
            allowed[:, tags_of(role or "")] = True
        is_projected = window.sentence.dropped is not None
        if is_projected:
            present = {PREDICATE_PART, *lost, *(argument.role for argument in frame.arguments)}
            absent = np.array([role not in present for role in self.roles])
            costs[1:] = np.concatenate([absent * _EXTRA_SPAN_COST, absent * _EXTRA_WORD_COST])
            allowed |= costs > 0
        if is_projected or any(argument.head is None for argument in frame.arguments):
            is_head[:] = UNKNOWN

        def claim(word: int, tags: list[int]) -> None:
            if word - window.start in words:
                allowed[word - window.start] = False
                allowed[word - window.start, tags] = True

        for word in frame.predicate_words or ():
            if word != frame.predicate:
                claim(word, tags_of(PREDICATE_PART)[:1])
        # Longest first, so that of two nested spans the inner one is learnt whole.
        for argument in sorted(frame.arguments, key=lambda a: (a.start or 0) - (a.end or 0)):
            begin, inside = tags_of(argument.role)
            if self.config.spans and argument.start is not None and argument.end is not None:
                for word in range(argument.start, argument.end):
                    claim(word, [begin if word == argument.start else inside])
            elif argument.head is not None:
                claim(argument.head, [begin, inside] if self.config.spans else [begin])
            if argument.head is not None and argument.head - window.start in words:
                if argument.start is not None and argument.end is not None:
                    is_head[max(0, argument.start - window.start) : argument.end - window.start] = 0
                is_head[argument.head - window.start] = 1

        # A span that was interrupted, by the window's edge, the predicate or a span inside it,
        # has to begin anew.
        continuable = np.zeros((len(allowed), count), bool)
        continuable[1:] = allowed[:-1, 1 : count + 1] | allowed[:-1, count + 1 :]
        continuable[frame.predicate - window.start + 1 :][:1] = False
        allowed[:, 1 : count + 1] |= allowed[:, count + 1 :] & ~continuable


def _integers(values: list[int]) -> Tensor:
    return torch.tensor(values, dtype=torch.long)
