"""What the head formats share: tree columns, and a column of roles on head words."""

from collections.abc import Sequence
from dataclasses import replace
from reprlib import repr as brief

from hf_srl import trees
from hf_srl.annotation import Argument, Frame, HeadConvention, Sentence
from hf_srl.formats import constituents
from hf_srl.formats.blocks import NUMERALS, Block, Column, deviations, restore, unless_empty
from hf_srl.formats.losses import Losses
from hf_srl.formats.spans import spans_of
from hf_srl.labels import VERB_ROLES

EMPTY = frozenset({"_", "-", ""})

_PARENTS = {numeral: number - 1 for number, numeral in enumerate(NUMERALS)}


def read_tree(block: Block, sentence: Sentence, heads: Column, relations: Column) -> None:
    """Sets the sentence's tree, and the convention for heads that the tree implies."""
    size = len(heads)
    sentence.relations = unless_empty(relations)
    parents = [_PARENTS.get(cell, size) for cell in heads]
    if max(parents) >= size:
        for row, cell in enumerate(heads):
            if parents[row] >= size and cell not in EMPTY:
                raise block.error(
                    row,
                    f"the word's HEAD is {brief(cell)}, but must be 0 or a word number up to {size}"
                    f". {block.layout.expected()}. Mend it, or check that the sentence is whole.",
                )
        odd_cells = deviations(heads, ["_"] * size)
    elif -1 in parents:
        sentence.parents, odd_cells = parents, None
    else:
        # spaCy, which parsed X-SRL's translations, makes a root its own parent.
        sentence.parents = [-1 if parent == word else parent for word, parent in enumerate(parents)]
        odd_cells = deviations(heads, _head_cells(sentence))
    if odd_cells:
        sentence.columns = (sentence.columns or {}) | {"head": odd_cells}


def _head_cells(sentence: Sentence) -> list[str]:
    if sentence.parents is None:
        return ["_"] * len(sentence.words)
    return [NUMERALS[parent + 1] for parent in sentence.parents]


def write_tree(sentence: Sentence, losses: Losses) -> tuple[Column, Column]:
    heads = restore(sentence, "head", _head_cells(sentence))
    return text_column(heads, sentence, losses), text_column(sentence.relations, sentence, losses)


def text_column(values: Sequence[str] | None, sentence: Sentence, losses: Losses) -> list[str]:
    return losses.cells(values, len(sentence.words), "_", tabs=True)


def kept_column(name: str, sentence: Sentence, losses: Losses) -> list[str]:
    return text_column((sentence.columns or {}).get(name), sentence, losses)


def implied_convention(
    sentence: Sentence, default: HeadConvention | None = None
) -> HeadConvention | None:
    """The convention that a file's heads follow. Files do not state it, but their trees show it."""
    if sentence.relations is None:
        return default
    # X-SRL keeps CoNLL-2009's heads even on spaCy's content-word trees, whose root is ROOT.
    return "function" if "ROOT" in sentence.relations else trees.tree_convention(sentence.relations)


def with_heads(
    sentence: Sentence,
    losses: Losses,
    default: HeadConvention | None = None,
    writes_tree: bool = True,
) -> Sentence:
    """The sentence with a head for every argument, in the convention that readers will assume."""
    if not sentence.has_heads:
        sentence = _derive_heads(sentence, losses)
    implied = implied_convention(sentence, default) if writes_tree else default
    if sentence.head_convention in (implied, None):
        return sentence
    if implied is not None and sentence.parents is not None and sentence.relations is not None:
        losses.note(f"Heads were moved to {implied} words through the dependency trees.")
        return trees.convert_heads(sentence, implied)
    losses.note(f"The file does not record that its heads are {sentence.head_convention} words.")
    return sentence


def _derive_heads(sentence: Sentence, losses: Losses) -> Sentence:
    if sentence.parents is not None:
        losses.note("Heads were derived from spans through the dependency trees.")
        return trees.add_heads(sentence)
    if (parents := constituents.dependencies(sentence)) is not None:
        losses.note("Heads were derived from spans by head rules on the phrase-structure trees.")
        headed = trees.with_heads_from(trees.Tree(parents), sentence)
        headed.head_convention = "content"
        return headed
    frames = []
    for frame in sentence.frames:
        arguments = []
        for argument in frame.arguments:
            if argument.head is not None:
                arguments.append(argument)
            elif argument.start is not None and argument.end == argument.start + 1:
                arguments.append(replace(argument, head=argument.start))
            else:
                losses.lose(
                    "an argument that has a span but no head",
                    "Heads need trees: add them with --treebank FILE.conllu",
                )
        frames.append(frame.with_arguments(arguments))
    return sentence.with_frames(frames)


def predicate_rows(block: Block, senses: Column, argument_columns: int) -> list[int]:
    rows = [row for row, sense in enumerate(senses) if sense not in EMPTY]
    block.check_predicates(len(rows), argument_columns)
    return rows


def read_frames(
    block: Block, senses: Column, columns: Sequence[Column], marks_verbs: bool = False
) -> list[Frame]:
    """One frame for each sense. With ``marks_verbs``, ``V`` and ``C-V`` mark the predicate."""
    frames = []
    for predicate, column in zip(predicate_rows(block, senses, len(columns)), columns, strict=True):
        frames.append(read_roles(column, predicate, marks_verbs))
        frames[-1].sense = senses[predicate]
    return frames


def read_roles(column: Column, predicate: int, marks_verbs: bool) -> Frame:
    arguments = [
        Argument(role, None, None, row)
        for row, cell in enumerate(column)
        if cell not in EMPTY
        for role in cell.split("|")
        if role
    ]
    if not marks_verbs:
        return Frame(predicate, None, arguments)
    marks = [(a.head or 0, a.role) for a in arguments if a.role in VERB_ROLES]
    frame = Frame(predicate, None, [a for a in arguments if a.role not in VERB_ROLES])
    if marks != [(predicate, "V")]:
        words = sorted({predicate, *(word for word, _ in marks)})
        frame.predicate_words = words if len(words) > 1 else None
    if marks != _verb_marks(frame):
        frame.verb_spans = [Argument(role, word, word + 1) for word, role in marks]
    return frame


def _verb_marks(frame: Frame) -> list[tuple[int, str]]:
    if frame.verb_spans is not None:
        return [(w, role) for a, b, role in spans_of(frame.verb_spans) for w in range(a, b)]
    if frame.predicate_words:
        return [(word, "C-V" if index else "V") for index, word in enumerate(frame.predicate_words)]
    is_own_argument = any(argument.head == frame.predicate for argument in frame.arguments)
    return [] if is_own_argument else [(frame.predicate, "V")]


def write_frames(
    sentence: Sentence, losses: Losses, marks_verbs: bool = False
) -> tuple[list[str], list[list[str]]]:
    """The column of senses, and a column of roles for each frame."""
    frames, columns = losses.frames(sentence), []
    for frame in frames:
        cells = ["_"] * len(sentence.words)
        marks = _verb_marks(frame) if marks_verbs else []
        marks += [(a.head, losses.role(a.role)) for a in frame.arguments if a.head is not None]
        for word, role in marks:
            cells[word] = role if cells[word] == "_" else f"{cells[word]}|{role}"
        columns.append(cells)
    return sense_column(sentence, frames, losses), columns


def sense_column(sentence: Sentence, frames: list[Frame], losses: Losses) -> list[str]:
    senses = ["_"] * len(sentence.words)
    for frame in frames:
        senses[frame.predicate] = losses.sense(sentence, frame)
    return text_column(senses, sentence, losses)


def flags(senses: Column) -> list[str]:
    """The column that has ``Y`` on each predicate."""
    return ["_" if sense in EMPTY else "Y" for sense in senses]


def read_flags(block: Block, cells: Column, senses: Column) -> list[str] | None:
    """The flags that disagree with the senses, which alone decide what is a predicate."""
    odd_cells = deviations(cells, flags(senses))
    for row, cell in enumerate(odd_cells or ()):
        if cell not in EMPTY and cell not in ("Y", "y"):
            raise block.error(
                row,
                f"the predicate flag is {brief(cell)}, not Y or _. {block.layout.expected()}. "
                "Mend the cell, or name the right format.",
            )
    return odd_cells
