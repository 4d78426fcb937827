"""Labelling sentences with the copying model, for predicates that are already known."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.formats.linearisation import delinearise
from hf_srl.models.seq2seq.copy_writer import CopyWriter
from hf_srl.models.seq2seq.modeling import CopySeq2Seq
from hf_srl.models.seq2seq.tasks import Task, Written
from hf_srl.models.seq2seq.writer import LONGEST_SOURCE
from hf_srl.runtime.batching import chunks

_SENTENCES_HELD = 256


class CopyLabeller:
    def __init__(self, model: CopySeq2Seq) -> None:
        self.writer, self.config = CopyWriter(model), model.config

    def label(
        self, sentences: Iterable[Sentence], num_beams: int = 1, batch_size: int | None = None
    ) -> Iterator[Sentence]:
        """Yields a copy of each sentence whose frames have the model's arguments.

        The model predicts no senses. Frames keep whatever else they came with.
        """
        for chunk in chunks(sentences, _SENTENCES_HELD):
            tasks = (self._task(sentence, frame) for sentence in chunk for frame in sentence.frames)
            answers = self.writer.write(tasks, num_beams, batch_size=batch_size)
            for sentence in chunk:
                frames = [self._filled(sentence, frame, next(answers)) for frame in sentence.frames]
                yield replace(sentence, frames=frames, head_convention=self.config.head_convention)

    def _task(self, sentence: Sentence, frame: Frame) -> Task:
        if self.config.language_size and sentence.lang not in self.config.reads:
            raise SrlError(
                f"This model labels {', '.join(self.config.reads)}, and a sentence is in "
                f"'{sentence.lang}'. Give the right language, or use the 'base' model."
            )
        start = _window_start(sentence, frame)
        window = Sentence(sentence.words[start : start + LONGEST_SOURCE], lang=sentence.lang)
        return Task(window, frame.predicate - start)

    def _filled(self, sentence: Sentence, frame: Frame, written: Written) -> Frame:
        # Words before the window are put back, so that positions count from the sentence's start.
        tokens = ["_"] * _window_start(sentence, frame) + written.tokens
        _, found = delinearise(tokens, not self.config.spans, frame.predicate)
        assert found is not None
        return replace(
            frame, arguments=found.arguments, predicate_words=found.predicate_words, verb_spans=None
        )


def _window_start(sentence: Sentence, frame: Frame) -> int:
    return max(0, min(frame.predicate - LONGEST_SOURCE // 2, len(sentence.words) - LONGEST_SOURCE))
