"""One frame as a sequence of words and brackets: ``(# The figures A1) (# turn out V) .``

There is one opening bracket, and a closing one for each label. A word that looks like a bracket is
written with a backslash before it, so every sequence reads back exactly.
"""

import re
from collections.abc import Sequence
from reprlib import repr as brief

from hf_srl.annotation import Argument, Frame
from hf_srl.errors import SrlError
from hf_srl.formats.spans import frame_from_spans, nest, spans_of
from hf_srl.labels import VERB_ROLES

OPEN = "(#"

_CLOSING = re.compile(r"[^\W_][^\s()]*\)")
_LIKE_A_BRACKET = re.compile(rf"\\*(?:{re.escape(OPEN)}|{_CLOSING.pattern})")


def closing(role: str) -> str:
    """The bracket that closes a span of this role."""
    if not _CLOSING.fullmatch(f"{role})"):
        raise SrlError(
            f"The role {brief(role)} cannot close a bracket. Rename it to start with a letter "
            "or digit, without spaces or parentheses."
        )
    return f"{role})"


def closed_role(token: str) -> str | None:
    """The role that this token closes, or ``None`` if it is no closing bracket."""
    return token[:-1] if token[-1:] == ")" and _CLOSING.fullmatch(token) else None


def escape(word: str) -> str:
    return f"\\{word}" if _LIKE_A_BRACKET.fullmatch(word) else word


def unescape(token: str) -> str:
    return token[1:] if token[:1] == "\\" and _LIKE_A_BRACKET.fullmatch(token) else token


def linearise(words: Sequence[str], frame: Frame, heads: bool = False) -> list[str]:
    """The words with the frame's brackets.

    Args:
        heads: Bracket each argument's head word, not its span. An argument that has only one of
            the two is bracketed by that.

    Raises:
        SrlError: Two spans cross.
    """
    spans = []
    for argument in frame.arguments:
        if argument.head is not None and (heads or argument.start is None):
            spans.append((argument.head, argument.head + 1, argument.role))
        else:
            spans += spans_of([argument])
    nested, crossing = nest(spans + spans_of(frame.verb_pieces()))
    if crossing:
        raise SrlError(f"The {crossing[0][2]} span crosses another, which brackets cannot show.")
    groups = [[escape(word)] for word in words]
    for start, end, role in reversed(nested):
        groups[start].insert(0, OPEN)
        groups[end - 1].append(closing(role))
    return [token for group in groups for token in group]


def read_spans(tokens: Sequence[str], strict: bool = True) -> tuple[list[str], list[Argument]]:
    """The words of a sequence and its labelled spans, ``V`` among them.

    Args:
        strict: Refuse unmatched and empty brackets. Otherwise they are skipped, as suits a model's
            free output.
    """
    words: list[str] = []
    spans: list[Argument] = []
    unclosed: list[Argument] = []
    unmatched = False
    for token in tokens:
        if token == OPEN:
            spans.append(Argument("", len(words)))
            unclosed.append(spans[-1])
        elif (role := closed_role(token)) is None:
            words.append(unescape(token))
        elif unclosed:
            span = unclosed.pop()
            span.role, span.end = role, len(words)
        else:
            unmatched = True
    complete = [span for span in spans if span.role and span.start != span.end]
    if strict and (unmatched or len(complete) < len(spans)):
        raise SrlError(
            f"the brackets of {brief(' '.join(tokens))} do not balance. Each {OPEN} needs a word "
            "and a closing label such as A0)."
        )
    return words, complete


def delinearise(
    tokens: Sequence[str], heads: bool = False, predicate: int | None = None, strict: bool = True
) -> tuple[list[str], Frame | None]:
    """The inverse of ``linearise``. There is no frame if no predicate is given or marked.

    Args:
        heads: Read each bracket's first word as a head.
        predicate: The predicate's position. By default it is the first word marked ``V``.
        strict: As in ``read_spans``.
    """
    words, spans = read_spans(tokens, strict)
    if predicate is None:
        predicate = next((span.start for span in spans if span.role in VERB_ROLES), None)
    if predicate is None:
        return words, None
    frame = frame_from_spans(predicate, spans)
    if heads:
        frame.arguments = [Argument(a.role, head=a.start) for a in frame.arguments]
    return words, frame
