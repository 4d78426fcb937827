"""A frame as labelled spans, and their two notations: bracket cells and BIO tags."""

import re
from collections.abc import Sequence
from functools import lru_cache
from reprlib import repr as brief

from hf_srl import trees
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.formats.blocks import Block, Column
from hf_srl.formats.losses import Losses
from hf_srl.labels import VERB_ROLES

Span = tuple[int, int, str]

_BRACKET_CELL = re.compile(r"((?:\([^\s()*]+)*)\*((?:[^\s()*]*\))*)")


def frame_from_spans(predicate: int, spans: list[Argument]) -> Frame:
    """A frame whose ``V`` and ``C-V`` spans became its predicate, and the rest its arguments."""
    frame, verbs = Frame(predicate, None, []), []
    for span in spans:
        if span.role in VERB_ROLES:
            verbs.append(span)
        else:
            frame.arguments.append(span)
    if len(verbs) == 1:
        verb = verbs[0]
        if verb.start == predicate and verb.end == predicate + 1 and verb.role == "V":
            return frame
    words = {predicate}.union(*(range(verb.start or 0, verb.end or 0) for verb in verbs))
    frame.predicate_words = sorted(words) if len(words) > 1 else None
    if frame.verb_pieces() != verbs:
        frame.verb_spans = verbs
    return frame


def with_spans(sentence: Sentence, losses: Losses) -> Sentence:
    """The sentence with a span for every argument, through its tree where need be."""
    if sentence.has_spans:
        return sentence
    if sentence.parents is not None:
        losses.note("Spans were derived from heads through the dependency trees.")
        return trees.add_spans(sentence)
    losses.lose(
        "arguments that have a head but no span",
        "Their spans need dependency trees: add them with --treebank FILE.conllu",
    )
    return sentence.with_frames(
        [f.with_arguments([a for a in f.arguments if a.start is not None]) for f in sentence.frames]
    )


def spans_of(arguments: Sequence[Argument]) -> list[Span]:
    return [
        (a.start, a.end, a.role) for a in arguments if a.start is not None and a.end is not None
    ]


def nest(spans: list[Span]) -> tuple[list[Span], list[Span]]:
    """The spans in the order that their brackets open, and those that cross an earlier one."""
    ordered, reached = sorted(spans), 0
    for start, end, _ in ordered:
        if start < reached:
            break
        reached = end
    else:
        return ordered, []
    nested: list[Span] = []
    crossing: list[Span] = []
    open_ends: list[int] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= span[0]:
            open_ends.pop()
        if open_ends and open_ends[-1] < span[1]:
            crossing.append(span)
        else:
            nested.append(span)
            open_ends.append(span[1])
    return nested, crossing


def is_bracket_cell(cell: str) -> bool:
    return _BRACKET_CELL.fullmatch(cell) is not None


@lru_cache(maxsize=4096)
def _bracket_cell(cell: str) -> tuple[list[str], int] | None:
    match = _BRACKET_CELL.fullmatch(cell)
    return None if match is None else (match[1].split("(")[1:], match[2].count(")"))


def read_brackets(block: Block, column: Column, predicate: int) -> Frame:
    spans: list[Argument] = []
    unclosed: list[Argument] = []
    for row, cell in enumerate(column):
        if cell == "*":
            continue
        if cell == "*)" and unclosed:
            unclosed.pop().end = row + 1
            continue
        parsed = _bracket_cell(cell)
        if parsed is None:
            raise block.error(
                row, f"{brief(cell)} is no argument cell. Write (A0*, *, *) or (A0*) there."
            )
        roles, closings = parsed
        for role in roles:
            span = Argument(role, row)
            spans.append(span)
            unclosed.append(span)
        while closings:
            if not unclosed:
                raise block.error(
                    row, f"{brief(cell)} closes a span that was not opened. Open it or remove ')'."
                )
            unclosed.pop().end = row + 1
            closings -= 1
    if unclosed:
        raise block.error(
            unclosed[0].start or 0,
            f"the {brief(unclosed[0].role)} span that opens here is never closed. Put *) on its "
            "last word.",
        )
    return frame_from_spans(predicate, spans)


def write_brackets(frame: Frame, size: int, losses: Losses) -> list[str]:
    spans = spans_of(frame.arguments)
    if frame.predicate_words is None and frame.verb_spans is None:
        spans.append((frame.predicate, frame.predicate + 1, "V"))
    else:
        spans += spans_of(frame.verb_pieces())
    nested, crossing = nest(spans)
    for _ in crossing:
        losses.lose("a span that crosses another")
    cells = ["*"] * size
    for start, end, role in reversed(nested):
        cells[start] = f"({losses.role(role)}{cells[start]}"
        cells[end - 1] += ")"
    return cells


def read_tags(tags: Sequence[str], outside: Sequence[str] = ("O",)) -> list[Argument]:
    """The spans of BIO tags. An ``I-`` tag that continues nothing begins a span.

    Raises:
        SrlError: A tag is malformed.
    """
    spans: list[Argument] = []
    for word, tag in enumerate(tags):
        if tag in outside:
            continue
        mark, role = tag[:2], tag[2:]
        if mark not in ("B-", "I-") or not role:
            raise SrlError(f"{brief(tag)} is no BIO tag. Write B-ROLE, I-ROLE or {outside[0]}.")
        if mark == "I-" and spans and spans[-1].end == word and spans[-1].role == role:
            spans[-1].end = word + 1
        else:
            spans.append(Argument(role, word, word + 1))
    return spans


def write_tags(
    spans: Sequence[Argument], size: int, losses: Losses, outside: str = "O"
) -> list[str]:
    """BIO tags for the spans. Of two that overlap, the later one does not fit."""
    tags = [outside] * size
    for start, end, role in spans_of(spans):
        if tags[start:end].count(outside) < end - start:
            losses.lose("a span that overlaps another, or its predicate")
        else:
            tags[start:end] = [f"B-{losses.role(role)}", *[f"I-{role}"] * (end - start - 1)]
    return tags
