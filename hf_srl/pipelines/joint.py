"""Translating with a model that writes the words and their roles in one step."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.formats.linearisation import delinearise, read_spans
from hf_srl.labels import respell
from hf_srl.models.seq2seq.copy_writer import CopyWriter
from hf_srl.models.seq2seq.joint import JointTranslator
from hf_srl.models.seq2seq.joint_writer import JointWriter
from hf_srl.models.seq2seq.tasks import Task, Written
from hf_srl.models.seq2seq.writer import LONGEST_SOURCE, Writer
from hf_srl.projection.outcome import Outcome, Reason, moved_frame
from hf_srl.runtime.batching import chunks
from hf_srl.text import from_words, normalise_language

_SENTENCES_HELD = 256
_UNWRITTEN = Written([], "", complete=False)


def is_joint(model: Any) -> bool:
    """Whether a model translates while it labels."""
    return bool(getattr(model.config, "translates_to", None))


def create_writer(model: Any, runtime: str = "auto") -> Writer:
    model.eval()
    return JointWriter(model, runtime) if isinstance(model, JointTranslator) else CopyWriter(model)


class JointDecoder:
    def __init__(self, model: Any, runtime: str = "auto") -> None:
        self.writer, self.config = create_writer(model, runtime), model.config

    def check_language(self, tgt_lang: str) -> str:
        """The language's bare code, if the model was trained to write it."""
        lang = normalise_language(tgt_lang)
        if lang not in self.config.translates_to:
            raise SrlError(
                f"This model translates into {', '.join(self.config.translates_to)}, not "
                f"'{tgt_lang}'. For other languages, leave the model out, to translate and project."
            )
        return lang

    def translate(
        self,
        sources: Iterable[Sentence],
        tgt_lang: str,
        num_beams: int = 1,
        batch_size: int | None = None,
    ) -> Iterator[list[Sentence]]:
        """Decodes once per source frame, and yields each source's distinct translations.

        Each source frame is in exactly one of them, or in its ``dropped``. A source that is too
        long, or on which the model does not come to an end, gives a translation without words.
        """
        lang = self.check_language(tgt_lang)
        for chunk in chunks(sources, _SENTENCES_HELD):
            tasks = [task for source in chunk for task in self._tasks(source, lang)]
            answers = self.writer.write(tasks, num_beams, batch_size=batch_size)
            for source in chunk:
                count = max(1, len(source.frames))
                written = [next(answers) if _fits(source) else _UNWRITTEN for _ in range(count)]
                yield self._gather(source, written, lang)

    def _tasks(self, source: Sentence, lang: str) -> list[Task]:
        if source.lang not in self.config.reads:
            raise SrlError(
                f"This model translates from {', '.join(self.config.reads)}, and a sentence is in "
                f"'{source.lang}'. If that is wrong, give the language with lang."
            )
        predicates: list[int | None] = [frame.predicate for frame in source.frames]
        return [Task(source, place, lang) for place in predicates or [None] if _fits(source)]

    def _gather(self, source: Sentence, answers: list[Written], lang: str) -> list[Sentence]:
        translations: dict[tuple[str, ...], tuple[Sentence, Outcome]] = {}
        # An auxiliary often has no word of its own, and must not take its main verb's.
        sizes = [len(frame.arguments) for frame in source.frames] or [0]
        for index, written in sorted(enumerate(answers), key=lambda item: not sizes[item[0]]):
            if not written.complete:
                written = _UNWRITTEN
            words = read_spans(written.tokens)[0]
            if tuple(words) not in translations:
                translations[tuple(words)] = from_words(words, lang, written.text), Outcome(source)
            if source.frames:
                self._place(source.frames[index], written, translations[tuple(words)][1])
        return [
            replace(
                target,
                id=source.id,
                frames=sorted(outcome.frames, key=lambda frame: frame.predicate),
                head_convention=self.config.head_convention,
                # Only the predicates whose decoding gave this very translation are labelled in it.
                partial=len(translations) > 1 or None,
                source=source,
                dropped=outcome.dropped,
            )
            for target, outcome in translations.values()
        ]

    def _place(self, frame: Frame, written: Written, outcome: Outcome) -> None:
        verb = next((span for span in read_spans(written.tokens)[1] if span.role == "V"), None)
        if verb is None:
            outcome.drop_frame(frame, Reason.NOT_WRITTEN if written.complete else Reason.TOO_LONG)
            return
        if any(other.predicate == verb.start for other in outcome.frames):
            outcome.drop_frame(frame, Reason.TAKEN)
            return
        _, found = delinearise(written.tokens, not self.config.spans, verb.start)
        assert found is not None
        moved = moved_frame(frame, found.predicate, frame.is_verb)
        moved.arguments, moved.predicate_words = found.arguments, found.predicate_words
        outcome.keep(moved)
        roles = [respell(argument.role, "long") for argument in found.arguments]
        for argument in frame.arguments:
            if (role := respell(argument.role, "long")) in roles:
                roles.remove(role)
            else:
                outcome.drop_argument(frame, argument, Reason.NOT_WRITTEN)


def _fits(source: Sentence) -> bool:
    return 0 < len(source.words) <= LONGEST_SOURCE
