"""UNITED-SRL in its three layouts: the paper's, the README's, and version 2 with synsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from hf_srl import trees
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.formats import comments, heads
from hf_srl.formats.blocks import (
    NUMERALS,
    Block,
    Column,
    Layout,
    block_text,
    deviations,
    look_ahead,
    named_columns,
    read_blocks,
    restore,
    unless_empty,
)
from hf_srl.formats.losses import Losses
from hf_srl.formats.spans import frame_from_spans, read_tags, spans_of, with_spans, write_tags

TOKEN_ID = re.compile(r"(doc\d+sent\d+)tok(\d+)")

_PAPER_ID = re.compile(r"doc\d+sent\d+")
_NUMBERED = Layout("UNITED-SRL", "INDEX FORM LEMMA FRAME", first_numbers=("0", "1"))
_PAPER = Layout(
    "UNITED-SRL",
    "ID FORM LEMMA POS DEPREL HEAD FRAME",
    number_column=None,
    opens_sentence=lambda cells: cells[0].endswith("tok1"),
)
_COMMENT_KEYS = {"id": "sentence_id", "document": "document_id"}
_LAYERS = f"{comments.LAYERS} words lemmas sense"


def read(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    first, lines = look_ahead(lines)
    if any(TOKEN_ID.match(line.lstrip()) for line in first):
        sentences = map(_paper_sentence, read_blocks(lines, path, _PAPER))
    else:
        sentences = map(_numbered_sentence, read_blocks(lines, path, _NUMBERED))
    return comments.interpret(sentences)


def _numbered_sentence(block: Block) -> Sentence:
    columns = block.columns()
    senses, rest = columns[3], columns[4:]
    first = set(rest[0]) - heads.EMPTY if rest else set()
    predicates = sum(sense not in heads.EMPTY for sense in senses)
    has_synsets = all(c.startswith("bn:") for c in first) and (first or len(rest) > predicates)
    synsets = unless_empty(rest.pop(0)) if has_synsets else None
    sentence = Sentence(
        list(columns[1]),
        lemmas=unless_empty(columns[2]),
        columns=named_columns(synset=synsets),
        comments=block.comments or None,
    )
    has_spans = any(cell[:2] in ("B-", "I-") for column in rest for cell in column)
    for row, column in zip(heads.predicate_rows(block, senses, len(rest)), rest, strict=True):
        if has_spans:
            frame = _span_frame(block, column, row)
        else:
            frame = heads.read_roles(column, row, marks_verbs=True)
            sentence.head_convention = "content"
        frame.sense = senses[row]
        sentence.frames.append(frame)
    return sentence


def _span_frame(block: Block, column: Column, predicate: int) -> Frame:
    outside = ("_", "-", "O")
    try:
        return frame_from_spans(predicate, read_tags(column, outside))
    except SrlError as error:
        odd = (r for r, c in enumerate(column) if c not in outside and not re.match("[BI]-.", c))
        raise block.error(next(odd, 0), str(error)) from None


def _paper_sentence(block: Block) -> Sentence:
    columns = block.columns()
    match = TOKEN_ID.fullmatch(columns[0][0])
    if match is None:
        raise block.error(0, f"the line does not start like doc1sent1tok1. {_PAPER.expected()}.")
    sentence = Sentence(
        list(columns[1]),
        id=match[1],
        lemmas=unless_empty(columns[2]),
        upos=unless_empty(columns[3]),
        columns=named_columns(
            token_id=deviations(columns[0], _token_ids(match[1], len(block.rows)))
        ),
        comments=block.comments or None,
    )
    heads.read_tree(block, sentence, columns[5], columns[4])
    sentence.head_convention = heads.implied_convention(sentence, "content")
    senses, rest = columns[6], columns[7:]
    for row, column in zip(heads.predicate_rows(block, senses, len(rest)), rest, strict=True):
        sentence.frames.append(Frame(row, senses[row], _starred_spans(column, sentence)))
    return sentence


def _token_ids(sentence_id: str, size: int) -> list[str]:
    return [f"{sentence_id}tok{number}" for number in NUMERALS[1 : size + 1]]


def _starred_spans(column: Column, sentence: Sentence) -> list[Argument]:
    """A run of one role is one span for each star in it. The tree says where they meet."""
    arguments = []
    for role, run in groupby(range(len(column)), lambda word: column[word].removesuffix("*")):
        if role in heads.EMPTY:
            continue
        words = list(run)
        stars = [word for word in words if column[word].endswith("*")]
        cuts = stars[1:]
        if cuts and sentence.parents is not None:
            tree = trees.Tree(sentence.parents)
            cuts = [max(tree.extent(right)[0], left + 1) for left, right in pairwise(stars)]
        for index, (start, end) in enumerate(pairwise([words[0], *cuts, words[-1] + 1])):
            arguments.append(Argument(role, start, end, stars[index] if stars else None))
    return arguments


def write(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    """Writes the layout that the first sentences came from, or else the README's."""
    first, sentences = look_ahead(sentences)
    if first and all(_PAPER_ID.fullmatch(sentence.id or "") for sentence in first):
        return write_paper(sentences, losses)
    if not all(sentence.has_spans for sentence in first):
        return write_dependency(sentences, losses)
    synsets = any("synset" in (sentence.columns or ()) for sentence in first)
    return write_span(sentences, losses, synsets)


def write_span(
    sentences: Iterable[Sentence], losses: Losses, synsets: bool = True
) -> Iterator[str]:
    losses.keep(f"{_LAYERS} spans predicate_words", *["synset"] * synsets)
    comments_of = comments.CommentWriter(_COMMENT_KEYS)
    for sentence in sentences:
        losses.begin(sentence)
        frames, size = losses.frames(with_spans(sentence, losses)), len(sentence.words)
        senses = heads.sense_column(sentence, frames, losses)
        roles = [write_tags([*f.verb_pieces(), *f.arguments], size, losses, "_") for f in frames]
        fixed = _fixed_columns(sentence, senses, losses)[: 5 if synsets else 4]
        yield block_text([*fixed, *roles], comments_of(sentence))


def write_dependency(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(f"{_LAYERS} heads predicate_words synset")
    comments_of = comments.CommentWriter(_COMMENT_KEYS)
    for sentence in sentences:
        losses.begin(sentence)
        with_heads = heads.with_heads(sentence, losses, "content", writes_tree=False)
        senses, roles = heads.write_frames(with_heads, losses, marks_verbs=True)
        yield block_text([*_fixed_columns(sentence, senses, losses), *roles], comments_of(sentence))


def _fixed_columns(sentence: Sentence, senses: list[str], losses: Losses) -> list[Column]:
    return [
        NUMERALS[: len(senses)],
        losses.words(sentence, tabs=True),
        heads.text_column(sentence.lemmas, sentence, losses),
        senses,
        heads.kept_column("synset", sentence, losses),
    ]


def write_paper(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(f"{_LAYERS} spans heads upos parents head token_id")
    comments_of = comments.CommentWriter(_COMMENT_KEYS)
    for number, sentence in enumerate(sentences, 1):
        losses.begin(sentence)
        sentence = with_spans(sentence, losses)
        prefix = f"doc1sent{number}"
        if sentence.id and _PAPER_ID.fullmatch(sentence.id):
            prefix, sentence = sentence.id, replace(sentence, id=None)
        frames = losses.frames(sentence)
        parents, relations = heads.write_tree(sentence, losses)
        columns = [
            restore(sentence, "token_id", _token_ids(prefix, len(sentence.words))),
            losses.words(sentence, tabs=True),
            heads.text_column(sentence.lemmas, sentence, losses),
            heads.text_column(sentence.upos, sentence, losses),
            relations,
            parents,
            heads.sense_column(sentence, frames, losses),
            *(_starred_column(frame, sentence, losses) for frame in frames),
        ]
        yield block_text(columns, comments_of(sentence))


def _starred_column(frame: Frame, sentence: Sentence, losses: Losses) -> list[str]:
    tags = write_tags(frame.arguments, len(sentence.words), losses, "_")
    cells = [tag[2:] or "_" for tag in tags]
    for a in frame.arguments:
        if a.head is not None and cells[a.head] == a.role:
            cells[a.head] += "*"
    if spans_of(_starred_spans(cells, sentence)) != spans_of(read_tags(tags, "_")):
        losses.lose("the boundary between two touching spans of one role")
    return cells
