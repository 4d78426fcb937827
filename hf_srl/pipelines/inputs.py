"""The kinds of input that the pipelines take."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

from hf_srl.annotation import Frame, Sentence, check_size
from hf_srl.errors import SrlError
from hf_srl.text import from_words, normalise_language, segment


class Item(NamedTuple):
    """A sentence to label, and whether its frames give the predicates."""

    sentence: Sentence
    given: bool


def read_input(value: Any, lang: str | None, given_predicates: bool) -> list[Item]:
    """The sentences of a text, a list of words, a ``Sentence``, or a mapping with one of those."""
    if isinstance(value, str):
        if given_predicates:
            raise SrlError(
                "Plain text gives no predicates. Pass a labelled corpus, or words and positions: "
                '{"words": ["Ada", "swam", "."], "predicates": [1]}.'
            )
        sentences = segment(value, lang)
        for number, sentence in enumerate(sentences, 1):
            sentence.id = str(number)
            check_size(len(sentence.words), 0)
        return [Item(sentence, False) for sentence in sentences]
    if isinstance(value, Sentence):
        return [Item(_located(value, lang), given_predicates)]
    if isinstance(value, list | tuple):
        value = {"words": value}
    if not isinstance(value, Mapping) or not {"words", "text"} & value.keys():
        found = f"the keys {list(value)}" if isinstance(value, Mapping) else type(value).__name__
        raise SrlError(f"Expected a text, or a mapping with 'words' or 'text', but found {found}.")
    predicates = value.get("predicates")
    if value.get("words") is None:
        given = given_predicates or predicates is not None
        return read_input(value.get("text"), lang or value.get("lang"), given)
    if given_predicates and predicates is None and value.get("frames") is None:
        raise SrlError("given_predicates needs 'predicates' or 'frames' beside the words.")
    sentence = Sentence.from_record({"id": "1", **value, "frames": value.get("frames") or []})
    if predicates is not None:
        sentence.frames = _frames_at(predicates, len(sentence.words))
    return [Item(_located(sentence, lang), given_predicates or predicates is not None)]


def _frames_at(predicates: Any, words: int) -> list[Frame]:
    predicates = predicates.tolist() if hasattr(predicates, "tolist") else predicates
    if isinstance(predicates, str) or not isinstance(predicates, Sequence):
        raise SrlError(f"'predicates' must be a list of word positions, not {predicates!r}.")
    for position in predicates:
        is_index = isinstance(position, Integral) and not isinstance(position, bool)
        if not is_index or not 0 <= position < words:
            raise SrlError(
                f"The predicate {position!r} is not a word position. The sentence has {words} "
                f"words, and positions count from 0."
            )
    return [Frame(position) for position in sorted(set(map(int, predicates)))]


def _located(sentence: Sentence, lang: str | None) -> Sentence:
    """The sentence with a language, a text and offsets."""
    check_size(len(sentence.words), len(sentence.frames))
    if sentence.words and not sentence.has_words:
        raise SrlError("The sentence has no words to label. Join the labels with their text first.")
    lang = lang or sentence.lang
    if lang and sentence.offsets is not None:
        return replace(sentence, lang=normalise_language(lang))
    spaced = from_words(sentence.words, lang)
    if sentence.offsets is not None:
        return replace(sentence, lang=spaced.lang)
    if sentence.text is not None:
        try:
            spaced = from_words(sentence.words, spaced.lang, sentence.text)
        except SrlError:
            # A treebank's words need not spell its text ("zum" is "zu dem"), so none can be found.
            return replace(sentence, lang=spaced.lang)
    return replace(sentence, lang=spaced.lang, text=spaced.text, offsets=spaced.offsets)
