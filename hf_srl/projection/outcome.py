"""The account of one sentence's projection: every source label is either kept or dropped."""

from dataclasses import dataclass, field
from enum import StrEnum

from hf_srl.annotation import Argument, Dropped, Frame, Sentence


class Reason(StrEnum):
    UNALIGNED = "unaligned"
    NOT_A_VERB = "not_a_verb"
    NOT_A_PREDICATE = "not_a_predicate"
    AUXILIARY = "auxiliary"
    TAKEN = "word_taken"
    INSIDE_PREDICATE = "inside_predicate"
    PREDICATE_DROPPED = "predicate_dropped"
    NOT_WRITTEN = "not_written"
    TOO_LONG = "sentence_too_long"


@dataclass(slots=True)
class Outcome:
    source: Sentence
    frames: list[Frame] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)

    def keep(self, frame: Frame) -> None:
        frame.arguments.sort(key=lambda a: (a.head or 0) if a.start is None else a.start)
        self.frames.append(frame)

    def drop_frame(self, frame: Frame, reason: Reason) -> None:
        word = self.source.words[frame.predicate]
        self.dropped.append(Dropped(reason.value, frame.predicate, frame.sense, text=word))
        for argument in frame.arguments:
            self.drop_argument(frame, argument, Reason.PREDICATE_DROPPED)

    def drop_argument(self, frame: Frame, argument: Argument, reason: Reason) -> None:
        self.dropped.append(
            Dropped(
                reason.value,
                frame.predicate,
                frame.sense,
                argument.role,
                argument.start,
                argument.end,
                argument.head,
                self.source.span_text(*extent(argument)),
            )
        )


def moved_frame(frame: Frame, predicate: int, is_verb: bool | None) -> Frame:
    """A source frame on its target word, as yet without arguments."""
    return Frame(
        predicate,
        frame.sense,
        score=frame.score,
        is_verb=is_verb,
        lemma=frame.lemma,
        frame_file=frame.frame_file,
        source_predicate=frame.predicate,
    )


def extent(argument: Argument) -> tuple[int, int]:
    """An argument's span, or its head alone where it has none."""
    if argument.start is not None and argument.end is not None:
        return argument.start, argument.end
    assert argument.head is not None
    return argument.head, argument.head + 1
