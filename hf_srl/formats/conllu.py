"""CoNLL-U, and the formats that add role columns to it: Universal Propositions 1.0 and X-SRL."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hf_srl.annotation import Sentence
from hf_srl.files import StrPath
from hf_srl.formats import comments, heads
from hf_srl.formats.blocks import (
    NUMERALS,
    Block,
    Column,
    Layout,
    block_text,
    look_ahead,
    named_columns,
    read_blocks,
    restore,
    unless_empty,
)
from hf_srl.formats.losses import Losses

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
SYNTAX_LAYERS = "words lemmas upos xpos feats parents head"
FILE_LAYERS = f"{comments.LAYERS} extra_rows"

_CONLLU = Layout("CoNLL-U", COLUMNS)
_XSRL = Layout("X-SRL", "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL FLAG SENSE")
_UP1 = replace(_XSRL, title="UP 1.0")
_UP1_ENGLISH = Layout("English UP 1.0", f"{COLUMNS} SENSE")


def read_syntax(block: Block, columns: Sequence[Column]) -> Sentence:
    """Reads the first eight columns of CoNLL-U, or all ten if they are given."""
    further = dict(zip(("deps", "misc"), map(unless_empty, columns[8:]), strict=False))
    sentence = Sentence(
        list(columns[1]),
        lemmas=unless_empty(columns[2]),
        upos=unless_empty(columns[3]),
        xpos=unless_empty(columns[4]),
        columns=named_columns(feats=unless_empty(columns[5]), **further),
        comments=block.comments or None,
        extra_rows=block.extra_rows or None,
    )
    heads.read_tree(block, sentence, columns[6], columns[7])
    return sentence


def read_conllu(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    return comments.interpret(map(_conllu_sentence, read_blocks(lines, path, _CONLLU)))


def _conllu_sentence(block: Block) -> Sentence:
    columns = block.columns()
    if len(columns) > _CONLLU.width:
        raise block.error(
            0,
            f"found {len(columns)} columns, but {_CONLLU.expected()}. If the further ones hold "
            "roles, name the format: up1 or xsrl.",
        )
    return read_syntax(block, columns)


def read_xsrl(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    for block in read_blocks(lines, path, _XSRL):
        sentence = _flagged_sentence(block, block.columns())
        sentence.head_convention = heads.implied_convention(sentence)
        yield sentence


def _flagged_sentence(block: Block, columns: list[tuple[str, ...]]) -> Sentence:
    sentence = read_syntax(block, columns[:8])
    if odd_flags := heads.read_flags(block, columns[8], columns[9]):
        sentence.columns = (sentence.columns or {}) | {"fillpred": odd_flags}
    sentence.frames = heads.read_frames(block, columns[9], columns[10:])
    return sentence


def read_up1(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    return comments.interpret(map(_up1_sentence, read_blocks(lines, path, _UP1)))


def _up1_sentence(block: Block) -> Sentence:
    columns = block.columns()
    if "Y" in columns[8]:
        sentence = _flagged_sentence(block, columns)
    else:
        # Either English, or a sentence without predicates, which fits both layouts.
        sentence = read_syntax(block, columns[:10])
        if len(columns) > _UP1.width:
            block.layout = _UP1_ENGLISH
            sentence.frames = heads.read_frames(block, columns[10], columns[11:], marks_verbs=True)
    sentence.head_convention = heads.implied_convention(sentence, "content")
    return sentence


def write_syntax(sentence: Sentence, losses: Losses, width: int) -> list[Column]:
    """The first ``width`` columns of CoNLL-U: eight or ten."""
    return [
        NUMERALS[1 : len(sentence.words) + 1],
        losses.words(sentence, tabs=True),
        heads.text_column(sentence.lemmas, sentence, losses),
        heads.text_column(sentence.upos, sentence, losses),
        heads.text_column(sentence.xpos, sentence, losses),
        heads.kept_column("feats", sentence, losses),
        *heads.write_tree(sentence, losses),
        *(heads.kept_column(name, sentence, losses) for name in ("deps", "misc")[: width - 8]),
    ]


def text_with_extra_rows(
    sentence: Sentence, comment_lines: list[str], columns: Sequence[Column], syntax_width: int
) -> str:
    if not sentence.extra_rows:
        return block_text(columns, comment_lines)
    rows: list[Sequence[str]] = list(zip(*columns, strict=True))
    for extra in reversed(sentence.extra_rows):
        cells = extra.cells[:syntax_width]
        rows.insert(extra.before, cells + ["_"] * (len(columns) - len(cells)))
    return "\n".join([*comment_lines, *map("\t".join, rows), "\n"])


def write_conllu(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(f"{SYNTAX_LAYERS} {FILE_LAYERS} deps misc spans heads sense predicate_words")
    comments_of = comments.CommentWriter(keeps_header=True)
    for sentence in sentences:
        losses.begin(sentence)
        if sentence.frames:
            losses.lose("the frames of a sentence", "Write up1 or up2, which add them to CoNLL-U")
        columns = write_syntax(sentence, losses, 10)
        yield text_with_extra_rows(sentence, comments_of(sentence), columns, 10)


def write_xsrl(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(f"{SYNTAX_LAYERS} heads sense fillpred")
    for sentence in sentences:
        losses.begin(sentence)
        yield block_text(_flagged_columns(heads.with_heads(sentence, losses), losses))


def _flagged_columns(sentence: Sentence, losses: Losses) -> list[Column]:
    senses, arguments = heads.write_frames(sentence, losses)
    flags = restore(sentence, "fillpred", heads.flags(senses))
    return [*write_syntax(sentence, losses, 8), flags, senses, *arguments]


def write_up1(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    """Writes the English layout for English, or where there are DEPS or MISC to keep."""
    first, sentences = look_ahead(sentences)
    english = any(s.lang == "en" or not {"deps", "misc"}.isdisjoint(s.columns or ()) for s in first)
    further = "deps misc predicate_words" if english else ""
    losses.keep(f"{SYNTAX_LAYERS} {FILE_LAYERS} heads sense {further}")
    comments_of = comments.CommentWriter()
    for sentence in sentences:
        losses.begin(sentence)
        sentence = heads.with_heads(sentence, losses, "content")
        if english:
            senses, arguments = heads.write_frames(sentence, losses, marks_verbs=True)
            # The release leaves these cells empty: one without predicates, two without labels.
            blank = [""] * len(senses)
            roles = (
                [senses, *arguments]
                if arguments
                else [blank if sentence.partial else senses, blank]
            )
            columns = [*write_syntax(sentence, losses, 10), *roles]
        else:
            columns = _flagged_columns(sentence, losses)
            columns[8] = heads.flags(columns[9])
        yield text_with_extra_rows(sentence, comments_of(sentence), columns, 10 if english else 8)
