"""CoNLL-2012 and the PropBank release, which share their first six columns."""

from collections.abc import Iterable, Iterator
from reprlib import repr as brief

from hf_srl.annotation import Sentence
from hf_srl.files import StrPath
from hf_srl.formats.blocks import (
    NUMERALS,
    Block,
    Column,
    Layout,
    block_text,
    deviations,
    named_columns,
    read_blocks,
    restore,
    unless_empty,
)
from hf_srl.formats.losses import Losses, lemma_of
from hf_srl.formats.spans import read_brackets, with_spans, write_brackets
from hf_srl.labels import split_sense

_PROPBANK = Layout(
    "The PropBank release",
    "DOCUMENT SENTENCE INDEX WORD POS PARSE FRAME_FILE ROLESET",
    number_column=2,
    first_numbers=("0",),
    tabs=False,
)
_CONLL2012 = Layout(
    "CoNLL-2012",
    "DOCUMENT PART INDEX WORD POS PARSE LEMMA ROLESET WORD_SENSE SPEAKER ENTITY COREFERENCE",
    number_column=2,
    first_numbers=("0",),
    tabs=False,
)
_SHARED_LAYERS = "words xpos parse document id spans sense predicate_words"
_NO_DOCUMENT = "-"
_NO_TAG = "XX"
_NO_NUMBER = "??"


def read_propbank(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    for block in read_blocks(lines, path, _PROPBANK):
        columns = block.columns()
        files, rolesets = columns[6:8]
        sentence = _read_sentence(block, columns, columns[8:])
        for frame in sentence.frames:
            frame.sense = sense = rolesets[frame.predicate]
            if files[frame.predicate] != split_sense(sense)[0]:
                frame.frame_file = files[frame.predicate]
        if sentence.document is not None:
            sentence.id = f"{sentence.document}:{columns[1][0]}"
        stray_lemmas = None
        if files.count("-") != rolesets.count("-"):
            stray_lemmas = _stray_lemmas(files, rolesets)
        sentence.columns = named_columns(parse=unless_empty(columns[5], "*"), lemma=stray_lemmas)
        yield sentence


def read_conll2012(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    place, number = None, 0
    for block in read_blocks(lines, path, _CONLL2012):
        columns = block.columns()
        lemmas, numbers = columns[6:8]
        sentence = _read_sentence(block, columns, columns[11:-1])
        for frame in sentence.frames:
            if numbers[frame.predicate] == _NO_NUMBER:
                frame.lemma = lemmas[frame.predicate]
            else:
                frame.sense = f"{lemmas[frame.predicate]}.{numbers[frame.predicate]}"
        if sentence.document is not None:
            sentence.part = int(columns[1][0])
            number = number + 1 if place == (sentence.document, sentence.part) else 0
            place = sentence.document, sentence.part
            sentence.id = f"{sentence.document}:{sentence.part}:{number}"
        sentence.columns = named_columns(
            parse=unless_empty(columns[5], "*"),
            lemma=_stray_lemmas(lemmas, numbers),
            word_sense=unless_empty(columns[8], "-"),
            speaker=unless_empty(columns[9], "-"),
            entities=unless_empty(columns[10], "*"),
            coreference=unless_empty(columns[-1], "-"),
        )
        yield sentence


def _read_sentence(
    block: Block, columns: list[tuple[str, ...]], arguments: list[tuple[str, ...]]
) -> Sentence:
    document, number = block.rows[0][:2]
    if not (number.isdecimal() and len(number) < 10):
        raise block.error(
            0, f"column 2 holds {brief(number)}, not a number. {block.layout.expected()}."
        )
    predicates = [row for row, roleset in enumerate(columns[7]) if roleset != "-"]
    block.check_predicates(len(predicates), len(arguments))
    comments = [c for c in block.comments if not c.startswith(("#begin document", "#end document"))]
    return Sentence(
        list(columns[3]),
        [
            read_brackets(block, cells, row)
            for row, cells in zip(predicates, arguments, strict=True)
        ],
        xpos=unless_empty(columns[4], _NO_TAG),
        document=None if document == _NO_DOCUMENT else document,
        comments=comments or None,
    )


def _stray_lemmas(lemmas: Column, rolesets: Column) -> list[str] | None:
    """The lemmas of words that have a word sense but are no predicates."""
    pairs = zip(lemmas, rolesets, strict=True)
    return deviations(lemmas, ["-" if roleset == "-" else lemma for lemma, roleset in pairs])


def write_propbank(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(_SHARED_LAYERS, "frame_file", "lemma")
    document, number = None, -1
    for sentence in sentences:
        losses.begin(sentence)
        number = number + 1 if sentence.document == document else 0
        document = sentence.document
        # A file may skip sentences, so the number that it gave outranks the count.
        given = (sentence.id or "").removeprefix(f"{document}:")
        if given != sentence.id and given.isdecimal() and len(given) < 10:
            number = int(given)
        elif sentence.id:
            losses.note("Sentences are named by document and number, in place of their ids.")
        size = len(sentence.words)
        files, rolesets, arguments = (
            list(restore(sentence, "lemma", ["-"] * size)),
            ["-"] * size,
            [],
        )
        for frame in losses.frames(with_spans(sentence, losses)):
            rolesets[frame.predicate] = sense = losses.sense(sentence, frame)
            files[frame.predicate] = frame.frame_file or split_sense(sense)[0]
            arguments.append(write_brackets(frame, size, losses))
        fixed = [losses.cells(cells, size, "-", tabs=False) for cells in (files, rolesets)]
        yield block_text([*_first_columns(sentence, number, losses), *fixed, *arguments])


def write_conll2012(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(f"{_SHARED_LAYERS} part lemma word_sense speaker entities coreference")
    place = None
    for sentence in sentences:
        losses.begin(sentence)
        size, kept, part = len(sentence.words), sentence.columns or {}, max(sentence.part or 0, 0)
        first = _first_columns(sentence, part, losses)
        if place != (first[0][0], part):
            yield "#end document\n" if place else ""
            place = first[0][0], part
            yield f"#begin document ({place[0]}); part {part:03}\n"
        if sentence.id and not sentence.id.startswith(f"{sentence.document}:{part}:"):
            losses.note("Sentences are named by document and number, in place of their ids.")
        lemmas, numbers, arguments = (
            list(restore(sentence, "lemma", ["-"] * size)),
            ["-"] * size,
            [],
        )
        for frame in losses.frames(with_spans(sentence, losses)):
            lemmas[frame.predicate] = lemma_of(sentence, frame)
            numbers[frame.predicate] = split_sense(frame.sense or "")[1] or _NO_NUMBER
            arguments.append(write_brackets(frame, size, losses))
        *middle, coreference = (
            losses.cells(cells, size, empty, tabs=False)
            for cells, empty in (
                (lemmas, "-"),
                (numbers, "-"),
                (kept.get("word_sense"), "-"),
                (kept.get("speaker"), "-"),
                (kept.get("entities"), "*"),
                (kept.get("coreference"), "-"),
            )
        )
        yield block_text([*first, *middle, *arguments, coreference])
    yield "#end document\n" if place else ""


def _first_columns(sentence: Sentence, number: int, losses: Losses) -> list[list[str]]:
    size = len(sentence.words)
    # A line that starts with # would be a comment.
    name = (sentence.document or "").lstrip("#")
    return [
        losses.cells([name], 1, _NO_DOCUMENT, tabs=False) * size,
        [str(number)] * size,
        NUMERALS[:size],
        losses.words(sentence, tabs=False, unknown="[WORD]"),
        losses.cells(sentence.xpos, size, _NO_TAG, tabs=False),
        losses.cells((sentence.columns or {}).get("parse"), size, "*", tabs=False),
    ]
