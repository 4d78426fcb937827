"""CoNLL-2005: props alone, words and props, and the merged files with tags and parses."""

from collections.abc import Iterable, Iterator

from hf_srl.annotation import NO_WORD, Sentence
from hf_srl.files import StrPath
from hf_srl.formats.blocks import (
    Block,
    Column,
    Layout,
    block_text,
    look_ahead,
    read_blocks,
    unless_empty,
)
from hf_srl.formats.losses import Losses, lemma_of
from hf_srl.formats.spans import read_brackets, with_spans, write_brackets
from hf_srl.labels import split_sense

_SYNTAX = ("parse", "entities")
_FULL_SYNTAX = ("chunks", "clauses", *_SYNTAX)
_UNNAMED = "conll2005_"


def _opens_parse(cells: list[str]) -> bool:
    return len(cells) > 4 and cells[2].startswith(("(S1(", "(S1*", "(TOP(", "(TOP*"))


_LAYOUT = Layout(
    "CoNLL-2005",
    "[WORD] [POS] [PARSE] [ENTITY] [SENSE] TARGET",
    number_column=None,
    tabs=False,
    comments=False,
    words_second=False,
    opens_sentence=_opens_parse,
)


def read(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    fixed = 0
    for block in read_blocks(lines, path, _LAYOUT):
        columns = block.columns()
        width = len(columns)
        while width and _has_brackets(columns[width - 1]):
            width -= 1
        fixed = fixed or width
        if width != fixed or not width:
            raise block.error(
                0,
                f"this sentence has {width} column(s) before its arguments, not {fixed or 1}. The "
                "last of them is the target: a lemma on each predicate, and - on other words.",
            )
        yield _read_sentence(block, columns[:width], columns[width:])


def _has_brackets(column: Column) -> bool:
    return "*" in column[0] or "*" in "".join(column)


def _read_sentence(
    block: Block, fixed: list[tuple[str, ...]], arguments: list[tuple[str, ...]]
) -> Sentence:
    targets = fixed.pop()
    predicates = [row for row, target in enumerate(targets) if target != "-"]
    block.check_predicates(len(predicates), len(arguments))
    sentence = Sentence(list(fixed.pop(0)) if fixed else [NO_WORD] * len(targets))
    numbers = _read_layers(sentence, fixed, targets) if fixed else None
    for row, column in zip(predicates, arguments, strict=True):
        frame = read_brackets(block, column, row)
        if numbers is None or numbers[row] == "-":
            frame.lemma = targets[row]
        else:
            frame.sense = f"{targets[row]}.{numbers[row]}"
        sentence.frames.append(frame)
    return sentence


def _read_layers(
    sentence: Sentence, layers: list[tuple[str, ...]], targets: Column
) -> Column | None:
    """Stores the columns between word and target, and returns that of the sense numbers."""
    brackets = [layer for layer in layers if _has_brackets(layer)]
    plain = [layer for layer in layers if not _has_brackets(layer)]
    numbers = None
    # A lone plain column is the tags, unless it holds nothing but numbers.
    if plain and all(
        number == "-" or (target != "-" and (len(plain) > 1 or number.isdigit()))
        for number, target in zip(plain[-1], targets, strict=True)
    ):
        numbers = plain.pop()
    if plain:
        sentence.xpos = unless_empty(plain.pop(0), "-")
    names = _FULL_SYNTAX if len(brackets) >= len(_FULL_SYNTAX) else _SYNTAX
    columns = {name: unless_empty(layer, "*") for name, layer in zip(names, brackets, strict=False)}
    for index, layer in enumerate(brackets[len(names) :] + plain):
        columns[f"{_UNNAMED}{index}"] = list(layer)
    sentence.columns = {name: cells for name, cells in columns.items() if cells} or None
    return numbers


def write(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    """Writes the narrowest layout that holds the first sentences."""
    first, sentences = look_ahead(sentences)
    if all(word == NO_WORD for sentence in first for word in sentence.words):
        yield from write_props(sentences, losses)
        return
    names = {name for sentence in first for name in sentence.columns or ()}
    senses = any(frame.sense for sentence in first for frame in sentence.frames)
    merged = senses or not names.isdisjoint(_FULL_SYNTAX) or any(s.xpos for s in first)
    syntax = [*(_FULL_SYNTAX if names & {"chunks", "clauses"} else _SYNTAX)]
    syntax += sorted(name for name in names if name.startswith(_UNNAMED))
    losses.keep("words spans predicate_words", *(["xpos", *syntax] * merged), *(["sense"] * senses))
    for sentence in sentences:
        losses.begin(sentence)
        size, kept = len(sentence.words), sentence.columns or {}
        columns = [losses.words(sentence, tabs=False)]
        if merged:
            columns.append(losses.cells(sentence.xpos, size, "-", tabs=False))
            columns += [losses.cells(kept.get(name), size, "*", tabs=False) for name in syntax]
        if senses:
            numbers = ["-"] * size
            for frame in losses.frames(sentence):
                numbers[frame.predicate] = split_sense(frame.sense or "")[1] or "-"
            columns.append(losses.cells(numbers, size, "-", tabs=False))
        yield block_text(columns + _props(sentence, losses))


def write_props(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    """Writes targets and arguments alone, which is what ``srl-eval.pl`` reads."""
    losses.keep("spans predicate_words")
    for sentence in sentences:
        losses.begin(sentence)
        yield block_text(_props(sentence, losses))


def _props(sentence: Sentence, losses: Losses) -> list[list[str]]:
    size = len(sentence.words)
    targets, columns = ["-"] * size, []
    for frame in losses.frames(with_spans(sentence, losses)):
        targets[frame.predicate] = lemma_of(sentence, frame)
        columns.append(write_brackets(frame, size, losses))
    return [losses.cells(targets, size, "-", tabs=False), *columns]
