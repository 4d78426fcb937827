"""CoNLL-2009 and its forerunner, CoNLL-2008."""

from collections.abc import Iterable, Iterator

from hf_srl.annotation import Sentence
from hf_srl.files import StrPath
from hf_srl.formats import heads
from hf_srl.formats.blocks import (
    NUMERALS,
    Layout,
    block_text,
    deviations,
    named_columns,
    read_blocks,
    restore,
    unless_empty,
)
from hf_srl.formats.losses import Losses

_CONLL2009 = Layout(
    "CoNLL-2009",
    "ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED",
)
_CONLL2008 = Layout(
    "CoNLL-2008", "ID FORM LEMMA GPOS PPOS SPLIT_FORM SPLIT_LEMMA PPOSS HEAD DEPREL PRED"
)
_SHARED_LAYERS = "words lemmas xpos parents head heads sense"
# The predicted twin of each gold column. A sentence keeps it only where the two differ.
_PREDICTED = ("plemma", "ppos", "pfeat", "phead", "pdeprel")
_UNSPLIT = ("unsplit_form", "unsplit_lemma", "gpos", "unsplit_ppos")


def read_conll2009(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    for block in read_blocks(lines, path, _CONLL2009):
        columns = block.columns()
        twins = zip(_PREDICTED, columns[2:12:2], columns[3:12:2], strict=True)
        sentence = Sentence(
            list(columns[1]),
            heads.read_frames(block, columns[13], _argument_columns(columns, 13)),
            lemmas=unless_empty(columns[2]),
            xpos=unless_empty(columns[4]),
            comments=block.comments or None,
            columns=named_columns(
                feats=unless_empty(columns[6]),
                fillpred=heads.read_flags(block, columns[12], columns[13]),
                **{name: list(twin) for name, gold, twin in twins if twin != gold},
            ),
        )
        heads.read_tree(block, sentence, columns[8], columns[10])
        sentence.head_convention = heads.implied_convention(sentence)
        yield sentence


def _argument_columns(columns: list[tuple[str, ...]], senses: int) -> list[tuple[str, ...]]:
    # Van der Plas's French files give an empty last column to a PRED cell that is "_ ".
    arguments = columns[senses + 1 :]
    if not arguments or "Y" in columns[senses - 1] or not heads.EMPTY.issuperset(arguments[-1]):
        return arguments
    predicates = sum(sense not in heads.EMPTY for sense in columns[senses])
    return arguments[:-1] if len(arguments) == predicates + 1 else arguments


def write_conll2009(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(_SHARED_LAYERS, "feats", "fillpred", *_PREDICTED)
    for sentence in sentences:
        losses.begin(sentence)
        kept = sentence.columns or {}
        senses, arguments = heads.write_frames(heads.with_heads(sentence, losses), losses)
        golds = [
            heads.text_column(sentence.lemmas, sentence, losses),
            heads.text_column(sentence.xpos or sentence.upos, sentence, losses),
            heads.kept_column("feats", sentence, losses),
            *heads.write_tree(sentence, losses),
        ]
        columns = [NUMERALS[1 : len(senses) + 1], losses.words(sentence, tabs=True)]
        for name, gold in zip(_PREDICTED, golds, strict=True):
            columns += [
                list(gold),
                heads.kept_column(name, sentence, losses) if name in kept else list(gold),
            ]
        flags = restore(sentence, "fillpred", heads.flags(senses))
        yield block_text([*columns, flags, senses, *arguments])


def read_conll2008(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    for block in read_blocks(lines, path, _CONLL2008):
        columns = block.columns()
        # A hyphenated word takes several rows, so the SPLIT columns hold the tokens.
        forms, lemmas, tags = columns[5:8]
        unsplit = zip(_UNSPLIT, columns[1:5], (forms, lemmas, tags, tags), strict=True)
        sentence = Sentence(
            list(forms),
            heads.read_frames(block, columns[10], columns[11:]),
            lemmas=unless_empty(lemmas),
            xpos=unless_empty(tags),
            comments=block.comments or None,
            columns=named_columns(**{name: deviations(a, b) for name, a, b in unsplit}),
        )
        heads.read_tree(block, sentence, columns[8], columns[9])
        sentence.head_convention = heads.implied_convention(sentence)
        yield sentence


def write_conll2008(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep(_SHARED_LAYERS, *_UNSPLIT)
    for sentence in sentences:
        losses.begin(sentence)
        senses, arguments = heads.write_frames(heads.with_heads(sentence, losses), losses)
        forms = losses.words(sentence, tabs=True)
        lemmas = heads.text_column(sentence.lemmas, sentence, losses)
        tags = heads.text_column(sentence.xpos or sentence.upos, sentence, losses)
        unsplit = [
            heads.text_column(restore(sentence, name, usual), sentence, losses)
            for name, usual in zip(_UNSPLIT, (forms, lemmas, tags, tags), strict=True)
        ]
        numbers, tree = NUMERALS[1 : len(forms) + 1], heads.write_tree(sentence, losses)
        yield block_text([numbers, *unsplit, forms, lemmas, tags, *tree, senses, *arguments])
