"""The unit of work of both models: one sequence to write, for one predicate or for none."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.formats.linearisation import linearise


@dataclass(frozen=True, slots=True)
class Task:
    """A sentence to label or translate, with the right answer where it is known.

    Attributes:
        predicate: The source word whose roles to mark. ``None`` asks for a plain translation.
        tgt_lang: The language to translate into. ``None`` asks for the source's own words.
        target: The sentence to write.
        frame: The frame to mark in ``target``.
    """

    source: Sentence
    predicate: int | None
    tgt_lang: str | None = None
    target: Sentence | None = None
    frame: Frame | None = None

    def reference(self, spans: bool) -> list[str]:
        """The sequence that a perfect model would write, every argument included."""
        assert self.target is not None
        return linearise(self.target.words, self.frame or Frame(0, verb_spans=[]), heads=not spans)

    def flat_spans(self, spans: bool) -> list[tuple[int, int, str]]:
        """The frame as brackets that do not overlap, in order, which is all that a model writes.

        The predicate's own run of words is always ``V``, even after a ``C-V``.
        """
        if self.frame is None:
            return []
        frame = self.frame
        runs = [
            (start, end, "V" if start <= frame.predicate < end else "C-V")
            for start, end in map(_extent, replace(frame, verb_spans=None).verb_pieces())
        ]
        arguments = [(*_extent(argument, spans), argument.role) for argument in frame.arguments]
        kept: list[tuple[int, int, str]] = []
        for start, end, role in runs + arguments:
            if all(end <= other[0] or other[1] <= start for other in kept):
                kept.append((start, end, role))
        return sorted(kept)


@dataclass(frozen=True, slots=True)
class Written:
    """A model's answer to a task.

    Attributes:
        tokens: Words and brackets, as in ``formats.linearisation``.
        text: The words as running text, from a model that writes that.
        complete: False if the source was too long, or the model did not come to an end.
    """

    tokens: list[str]
    text: str | None = None
    complete: bool = True


def bracketed(words: list[str], spans: Iterable[tuple[int, int, str]]) -> list[str]:
    """The linearisation of any spans, whether or not a predicate is among them."""
    arguments = [Argument(role, start, end) for start, end, role in spans]
    return linearise(words, Frame(0, arguments=arguments, verb_spans=[]))


def labelling_tasks(sentences: Iterable[Sentence]) -> Iterator[Task]:
    for sentence in sentences:
        for frame in sentence.frames:
            yield Task(sentence, frame.predicate, None, sentence, frame)


def translation_tasks(sentences: Iterable[Sentence]) -> Iterator[Task]:
    """A task for each projected frame, or a plain one for a translation that has none."""
    for target in sentences:
        if (source := target.source) is None:
            continue
        frames = [frame for frame in target.frames if frame.source_predicate is not None]
        for frame in frames:
            yield Task(source, frame.source_predicate, target.lang, target, frame)
        if not frames:
            yield Task(source, None, target.lang, target)


def _extent(argument: Argument, spans: bool = True) -> tuple[int, int]:
    if argument.head is not None and (not spans or argument.start is None):
        return argument.head, argument.head + 1
    assert argument.start is not None and argument.end is not None
    return argument.start, argument.end
