"""Joins labels with the treebank that has their words and trees, as UP 2.0 requires."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from reprlib import repr as brief

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError


def join(labelled: Iterable[Sentence], treebank: Iterable[Sentence]) -> Iterator[Sentence]:
    """Gives each labelled sentence the words, tags and tree of its twin in the treebank.

    Both come in the same order. Where sentences without words have ids, as in UP 2.0, the treebank
    may have further ones between them.

    Raises:
        SrlError: A sentence has no twin, or its twin has other words.
    """
    twins = iter(treebank)
    for number, sentence in enumerate(labelled, 1):
        name = f"Sentence {number}" + (f" ({sentence.id})" if sentence.id else "")
        wanted = _treebank_id(sentence)
        twin = next((t for t in twins if wanted is None or t.id in (wanted, None)), None)
        if twin is None:
            raise SrlError(
                f"{name} is not in the treebank, or not in the same order. Give the treebank "
                "file that was labelled (for UP 2.0, that of Universal Dependencies 2.9)."
            )
        if len(twin.words) != len(sentence.words) or (
            sentence.has_words and twin.words != sentence.words
        ):
            raise SrlError(
                f"{name} has {len(sentence.words)} words that are not the treebank's "
                f"{len(twin.words)}: {brief(' '.join(twin.words))}. Give the version of the "
                "treebank that was labelled."
            )
        yield replace(
            twin,
            frames=sentence.frames,
            id=twin.id or sentence.id,
            lang=sentence.lang or twin.lang,
            head_convention=sentence.head_convention,
            partial=sentence.partial,
            source=sentence.source,
            dropped=sentence.dropped,
            columns=(sentence.columns or {}) | (twin.columns or {}) or None,
        )


def _treebank_id(sentence: Sentence) -> str | None:
    for comment in sentence.comments or ():
        if comment.lstrip("# ").startswith("source_sent_id"):
            return comment.split()[-1]
    return sentence.id if sentence.document is None and not sentence.has_words else None
