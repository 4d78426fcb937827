"""Universal Propositions 2.0: CoNLL-U Plus with a frame's arguments on its predicate's row."""

import logging
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from reprlib import repr as brief

from hf_srl.annotation import NO_WORD, Argument, Frame, Sentence
from hf_srl.files import StrPath
from hf_srl.formats import comments, conllu, heads
from hf_srl.formats.blocks import (
    NUMERALS,
    Block,
    Column,
    Layout,
    look_ahead,
    read_blocks,
    unless_empty,
)
from hf_srl.formats.losses import Losses
from hf_srl.formats.spans import spans_of

_LAYOUT = Layout("UP 2.0", "ID PRED ARGHEADS [ARGSPANS]", words_second=False)
_SYNTAX = conllu.COLUMNS.split()
_ROLES = ["PRED", "ARGHEADS", "ARGSPANS"]
_HEAD = re.compile(r"(.+):(\d{1,9})")
_SPAN = re.compile(r"(.+):(\d{1,9})-(\d{1,9})")
_LAYERS = {
    "FORM": "words",
    "LEMMA": "lemmas",
    "HEAD": "parents head",
    "PRED": "sense",
    "ARGHEADS": "heads",
    "ARGSPANS": "spans",
}
_UNPLACED = "unplaced_arguments"

logger = logging.getLogger(__name__)


def _header(comment_lines: Sequence[str] | None) -> list[str] | None:
    matches = filter(None, map(comments.COLUMNS_HEADER.match, comment_lines or ()))
    return next((match[1].split() for match in matches), None)


def _bare(header: list[str]) -> list[str]:
    """Column names without their ``UP:``, ``GOLD:`` or ``STANZA:`` prefixes."""
    names = [name.rpartition(":")[2].upper() for name in header]
    return ["PRED" if name == "PREDS" else name for name in names]


def _is_gold(header: list[str] | None) -> bool:
    return any(name.upper().startswith("GOLD:") for name in header or ())


def read(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    return comments.interpret(_read_sentences(lines, path))


def _read_sentences(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    header = None
    for block in read_blocks(lines, path, _LAYOUT):
        header = _header(block.comments) or header
        columns = block.columns()
        names = _bare(header) if header else _usual_names(len(columns))
        # The project's merger declares all thirteen columns, and then leaves out DEPS and MISC.
        if len(names) == len(columns) + 2:
            names = [name for name in names if name not in ("DEPS", "MISC")]
        if len(names) != len(columns) or "PRED" not in names:
            raise block.error(
                0,
                f"found {len(columns)} columns where the header has {brief(' '.join(names))}. "
                "Start the file with '# global.columns = ...', naming UP:PRED and each other one.",
            )
        yield _read_sentence(block, dict(zip(names, columns, strict=True)), _is_gold(header))


def _usual_names(width: int) -> list[str]:
    return [*_SYNTAX[: max(width - len(_ROLES), 1)], *_ROLES]


def _read_sentence(block: Block, table: dict[str, Column], is_gold: bool) -> Sentence:
    size = len(block.rows)
    empty = ("_",) * size
    table.setdefault("FORM", (NO_WORD,) * size)
    sentence = conllu.read_syntax(block, [table.pop(name, empty) for name in _SYNTAX])
    sentence.head_convention = heads.implied_convention(sentence, "content")
    rows = list(zip(*(table.pop(name, empty) for name in _ROLES), strict=True))
    unplaced = ["_"] * size
    for row, (sense, head_cell, span_cell) in enumerate(rows):
        if sense in heads.EMPTY and head_cell in heads.EMPTY and span_cell in heads.EMPTY:
            continue
        items = _items(head_cell)
        if is_gold and (odd := [item for item in items if not _HEAD.fullmatch(item)]):
            # The gold sets have a few slips, such as "A1:", that name no word to put a role on.
            unplaced[row] = "|".join(odd)
            items = [item for item in items if item not in odd]
            logger.warning(
                block.error(row, f"{brief(unplaced[row])} names no word. It is kept aside.")
            )
        arguments = _pair(
            [_read_head(block, row, item) for item in items],
            [_read_span(block, row, item) for item in _items(span_cell)],
        )
        sentence.frames.append(Frame(row, None if sense in heads.EMPTY else sense, arguments))
    block.check_predicates(len(sentence.frames), len(sentence.frames))
    table[_UNPLACED] = unplaced
    further = {name.lower(): kept for name, cells in table.items() if (kept := unless_empty(cells))}
    sentence.columns = (sentence.columns or {}) | further or None
    return sentence


def _items(cell: str) -> list[str]:
    return [] if cell in heads.EMPTY else cell.split("|")


def _read_head(block: Block, row: int, item: str) -> Argument:
    match = _HEAD.fullmatch(item)
    if match is None or not 1 <= int(match[2]) <= len(block.rows):
        raise _bad_item(block, row, item, "A0:1")
    return Argument(match[1], None, None, int(match[2]) - 1)


def _read_span(block: Block, row: int, item: str) -> Argument:
    match = _SPAN.fullmatch(item)
    if match is None or not 1 <= int(match[2]) <= int(match[3]) <= len(block.rows):
        raise _bad_item(block, row, item, "A0:1-2")
    return Argument(match[1], int(match[2]) - 1, int(match[3]))


def _bad_item(block: Block, row: int, item: str, example: str) -> Exception:
    return block.error(
        row,
        f"{brief(item)} is no argument of this sentence. Write it like {example}, with word "
        f"numbers from 1 to {len(block.rows)}.",
    )


def _pair(with_head: list[Argument], with_span: list[Argument]) -> list[Argument]:
    """Gives each head the next span of its role. The two lists are parallel in the release."""
    spans: dict[str, deque[Argument]] = defaultdict(deque)
    for span in with_span:
        spans[span.role].append(span)
    for argument in with_head:
        if spans[argument.role]:
            span = spans[argument.role].popleft()
            argument.start, argument.end = span.start, span.end
    return with_head + [span for left in spans.values() for span in left]


def write(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    first, sentences = look_ahead(sentences)
    if not first:
        return
    header = _choose_header(first)
    names = _bare(header)
    keeps_slips = _is_gold(header)
    layers = [_LAYERS.get(name, name.lower()) for name in names] + [_UNPLACED] * keeps_slips
    losses.keep(" ".join([conllu.FILE_LAYERS, *layers]))
    syntax_width = sum(name in _SYNTAX for name in names)
    comments_of = comments.CommentWriter()
    yield f"# global.columns = {' '.join(header)}\n"
    for sentence in sentences:
        losses.begin(sentence)
        if "ARGSPANS" not in names or sentence.parents or sentence.has_heads:
            sentence = heads.with_heads(sentence, losses, "content")
        roles = _role_columns(sentence, losses, keeps_slips)
        table: dict[str, Column] = dict(zip(_ROLES, roles, strict=True))
        table["ID"] = NUMERALS[1 : len(sentence.words) + 1]
        if syntax_width > 1:
            table.update(zip(_SYNTAX, conllu.write_syntax(sentence, losses, 10), strict=True))
        columns = [table.get(n) or heads.kept_column(n.lower(), sentence, losses) for n in names]
        yield conllu.text_with_extra_rows(sentence, comments_of(sentence), columns, syntax_width)


def _choose_header(first: list[Sentence]) -> list[str]:
    """The header that the sentences came with if it still holds them, or else a new one."""
    names = ["ID"]
    if any(word != NO_WORD for sentence in first for word in sentence.words):
        wide = any(not {"deps", "misc"}.isdisjoint(s.columns or ()) for s in first)
        names = _SYNTAX[: 10 if wide else 8]
    spans = any(a.start is not None for s in first for f in s.frames for a in f.arguments)
    needed = {*names[:2], *_ROLES[: 3 if spans else 2]}
    own = _header(first[0].comments)
    if own and _bare(own)[0] == "ID" and needed.issubset(_bare(own)):
        return own
    return [*names, *(f"UP:{name}" for name in _ROLES)]


def _role_columns(sentence: Sentence, losses: Losses, keeps_slips: bool) -> list[list[str]]:
    senses, head_cells, span_cells = (["_"] * len(sentence.words) for _ in _ROLES)
    unplaced = (sentence.columns or {}).get(_UNPLACED)
    for frame in losses.frames(sentence):
        row = frame.predicate
        if frame.sense or frame.lemma or not frame.arguments:
            senses[row] = losses.sense(sentence, frame)
        # Readers pair heads with spans in order, so arguments that have both must come first.
        arguments = sorted(frame.arguments, key=lambda a: a.head is None or a.start is None)
        items = [f"{losses.role(a.role)}:{a.head + 1}" for a in arguments if a.head is not None]
        if keeps_slips and unplaced and unplaced[row] != "_":
            items.append(unplaced[row])
        head_cells[row] = "|".join(items) or "_"
        spans = [
            f"{losses.role(role)}:{start + 1}-{end}" for start, end, role in spans_of(arguments)
        ]
        span_cells[row] = "|".join(spans) or "_"
    return [heads.text_column(senses, sentence, losses), head_cells, span_cells]
