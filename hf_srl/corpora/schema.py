"""The one Arrow schema of every dataset: a row is a record, with null for what it lacks."""

from collections.abc import Iterable, Iterator
from itertools import islice

import pyarrow as pa

from hf_srl.annotation import Record, Sentence
from hf_srl.errors import SrlError

# Raise it when rows that were stored earlier would be misread.
FORMAT_VERSION = 1
ROWS_PER_TABLE = 1000

_TEXT, _INDEX, _SCORE, _FLAG = pa.string(), pa.int32(), pa.float64(), pa.bool_()
_TEXTS, _INDICES = pa.list_(_TEXT), pa.list_(_INDEX)


def _objects(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


_SPAN = {"role": _TEXT, "start": _INDEX, "end": _INDEX}
_ARGUMENTS = _objects(
    **_SPAN, head=_INDEX, text=_TEXT, char_start=_INDEX, char_end=_INDEX, score=_SCORE
)
_SENTENCE = {
    "id": _TEXT,
    "lang": _TEXT,
    "text": _TEXT,
    "text_start": _INDEX,
    "words": _TEXTS,
    "offsets": pa.list_(_INDICES),
    "frames": _objects(
        predicate=_INDEX,
        sense=_TEXT,
        score=_SCORE,
        arguments=_ARGUMENTS,
        is_verb=_FLAG,
        predicate_words=_INDICES,
        lemma=_TEXT,
        frame_file=_TEXT,
        verb_spans=_objects(**_SPAN),
        source_predicate=_INDEX,
    ),
    "lemmas": _TEXTS,
    "upos": _TEXTS,
    "xpos": _TEXTS,
    "parents": _INDICES,
    "relations": _TEXTS,
    "head_convention": _TEXT,
    "partial": _FLAG,
    "document": _TEXT,
    "part": _INDEX,
    "columns": _objects(name=_TEXT, values=_TEXTS),
    "comments": _TEXTS,
    "extra_rows": _objects(before=_INDEX, cells=_TEXTS),
}
SCHEMA = pa.schema(
    _SENTENCE
    | {
        "source": pa.struct(_SENTENCE),
        "dropped": _objects(
            reason=_TEXT, predicate=_INDEX, sense=_TEXT, **_SPAN, head=_INDEX, text=_TEXT
        ),
    }
)


def to_tables(sentences: Iterable[Sentence]) -> Iterator[pa.Table]:
    rows = map(_row, sentences)
    while batch := list(islice(rows, ROWS_PER_TABLE)):
        yield pa.Table.from_pylist(batch, SCHEMA)


def _row(sentence: Sentence) -> Record:
    if sentence.source and (sentence.source.source or sentence.source.dropped):
        raise SrlError(
            f"The source of sentence {sentence.id} is itself a projection, and a dataset holds "
            "one level of sources. Remove the inner one, or write JSON Lines."
        )
    return sentence.to_record()
