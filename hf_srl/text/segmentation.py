"""Building sentences from raw text, or from words that the user has split."""

from collections.abc import Sequence
from itertools import groupby

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.text.characters import PlainView, Span
from hf_srl.text.languages import detect_language, normalise_language, sentence_language
from hf_srl.text.sentences import find_sentences, with_final_stop
from hf_srl.text.words import find_words


def segment(text: str, lang: str | None = None) -> list[Sentence]:
    """Splits a text into sentences of words. Blank text has none.

    Args:
        text: Any amount of text. Offsets index this string.
        lang: A language code. Without one, the text's main language is detected, and sentences
            that are clearly in another get their own.
    """
    main = _language(text, lang)
    sentences = _split(text, main)
    if lang is not None or len(sentences) < 2:
        return sentences
    mixed: list[Sentence] = []
    for found, group in groupby(sentences, lambda s: sentence_language(s.text or "", main)):
        run = list(group)
        if found != main:
            start, last = run[0].text_start or 0, run[-1]
            run = _split(text[start : (last.text_start or 0) + len(last.text or "")], found, start)
        mixed += run
    return mixed


def _split(text: str, lang: str, shift: int = 0) -> list[Sentence]:
    view = PlainView(text)
    sentences = find_sentences(view.text, find_words(view.text, lang), lang)
    return [_sentence(text, view, spans, lang, shift) for spans in sentences]


def tokenize(text: str, lang: str | None = None) -> Sentence:
    """Splits a text into words, as one sentence. Blank text gives a sentence with no words."""
    lang = _language(text, lang)
    view = PlainView(text)
    spans = find_words(view.text, lang)
    if not spans:
        return Sentence([], lang=lang, text="", text_start=0, offsets=[])
    return _sentence(text, view, spans, lang)


def from_words(words: Sequence[str], lang: str | None = None, text: str | None = None) -> Sentence:
    """Gives a text and offsets to words that are already split, and leaves the words as they are.

    Args:
        words: The words, which may contain spaces.
        lang: A language code. Without one, the language is detected.
        text: The string that the words were cut from. By default they are joined by spaces.

    Raises:
        SrlError: A word is not a string, is blank, or is not in ``text``.
    """
    if isinstance(words, str):
        raise SrlError("The words are one string. Give a list of words, or pass it as plain text.")
    for index, word in enumerate(words):
        if not isinstance(word, str) or not word.strip():
            raise SrlError(f"Word {index} is {word!r}. Every word must be a non-blank string.")
    if text is None:
        text = " ".join(words)
    offsets, end = [], 0
    for index, word in enumerate(words):
        start = text.find(word, end)
        if start < 0:
            raise SrlError(
                f"Word {index}, {word!r}, is not in the text after character {end}. "
                "Give the text that the words were cut from, or none."
            )
        end = start + len(word)
        offsets.append((start, end))
    return Sentence(
        list(words), lang=_language(text, lang), text=text, text_start=0, offsets=offsets
    )


def _language(text: str, lang: str | None) -> str:
    if not isinstance(text, str):
        raise SrlError(f"The text is of type {type(text).__name__}. Give a string.")
    return detect_language(text) if lang is None else normalise_language(lang)


def _sentence(text: str, view: PlainView, spans: list[Span], lang: str, shift: int = 0) -> Sentence:
    offsets = [view.original_span(*span) for span in with_final_stop(view.text, spans)]
    return Sentence(
        [text[start:end] for start, end in offsets],
        lang=lang,
        text=text[offsets[0][0] : offsets[-1][1]],
        text_start=offsets[0][0] + shift,
        offsets=[(start + shift, end + shift) for start, end in offsets],
    )
