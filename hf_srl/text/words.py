"""Splitting text into words as the treebanks do. Every word is a slice of the text."""

from functools import cache, lru_cache

import regex

from hf_srl.text.abbreviations import Abbreviation, abbreviation_kind
from hf_srl.text.characters import Span
from hf_srl.text.compounds import split_compound
from hf_srl.text.unspaced import UNSPACED, split_unspaced

_CHUNK = regex.compile(r"\S+")
_NUMBER_AHEAD = regex.compile(r"\s{0,4}\d")
_LETTER = rf"[[\w²³]--[{UNSPACED}_\p{{Join_Control}}]]"
_URL_CHARACTER = rf"[^\s<>\"“”«»()\[\]{{}}\u3000-\u303f\uff00-\uffef\p{{So}}{UNSPACED}]"
_ENDINGS = """com org net edu gov mil int info biz io ai co.uk org.uk ac.uk
    doc docx xls xlsx ppt pptx pdf txt csv htm html jpg jpeg png gif zip exe json py js"""

# Tried in this order. Whatever may fail after reading ahead is bounded, to keep the time linear.
_WORD_KINDS = {
    "url": rf"(?i:(?:https?|ftp|file)://|www\.|mailto:)"
    rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}{{0,200}}\))+(?<![.,;:!?'…*])",
    "email": rf"{_LETTER}[a-zA-Z0-9_.+%\-]{{0,63}}+@[a-zA-Z0-9]+(?:[._\-][a-zA-Z0-9]+)*",
    "file": r"[a-zA-Z0-9][a-zA-Z0-9_.\-]{0,63}\."
    rf"(?:{'|'.join(map(regex.escape, _ENDINGS.split()))})"
    rf"(?!{_LETTER})(?:/{_URL_CHARACTER}*(?<![.,;:!?']))?",
    "handle": rf"(?<!\w)[@#](?=\p{{L}}){_LETTER}(?:{_LETTER}|_)*",
    "numero": r"(?<!\w)[nN]\.?[°º]",
    "language": r"(?<!\w)(?:[cC]\+\+|[CF]#)",
    "emoticon": r"(?:[:;=]-?(?:\)+|\(+)|(?<!\w)[:;]-?[DPp/]|<3|\^_*\^)(?!\w)",
    "telephone": r"(?:\d-)?(?:\d{3}[\-/])?\d{3}-\d{4}(?!\d)|\d{5}-\d{4}(?!\d)",
    "date": r"\d{1,4}-\d\d?-\d{2,4}(?!\d)",
    "dotted": r"(?:[\p{Lu}\p{Ll}]|Ph|EE)(?:\.-?(?:[\p{Lu}\p{Ll}]|UU)){1,8}" rf"(?!{_LETTER})",
    "year": r"(?<![\w'])'\d\ds?(?![\w'])",
    "clitic": r"^'(?i:s|m|d|ll|re|ve|em)(?![\w'])",
    # Letters and digits, with what may join them inside a word.
    "compound": rf"(?:(?<![\w.])\.(?=\d))?{_LETTER}+(?:(?:['\-·]|_+|(?<=\d)[.,:/](?=\d)"
    rf"|(?<=\b\p{{L}}{{1,2}})&(?=\p{{L}}{{1,2}}\b)|(?<=\p{{Lu}})&(?=\p{{Lu}})"
    rf"|(?<=\b\p{{L}})/(?=\p{{L}}\b)|(?<=\p{{Ll}})`(?=\p{{Ll}})){_LETTER}+)*",
    "unspaced": rf"[{UNSPACED}][{UNSPACED}\p{{M}}]*",
    "punctuation": r"(?:[.!?]+|[！？]+|''|``|(?P<mark>[\-=*_+~#<>/$—…,])(?P=mark)+)\p{M}*",
    "symbol": r"(?:\p{Regional_Indicator}{2}|\S)"
    r"(?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic})*",
}


@cache
def _word_pattern() -> regex.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _WORD_KINDS.items())
    return regex.compile(kinds, regex.VERSION1)


def find_words(text: str, lang: str) -> list[Span]:
    """The words of a plain text (see ``PlainView``), in order."""
    spans = []
    for chunk in _CHUNK.finditer(text):
        start = chunk.start()
        before_number = chunk[0][-1] == "." and bool(_NUMBER_AHEAD.match(text, chunk.end()))
        split = _split_chunk_cached if len(chunk[0]) < 40 else _split_chunk
        for word in split(chunk[0], lang, before_number):
            spans.append((start, start + len(word)))
            start += len(word)
    return spans


def _split_chunk(chunk: str, lang: str, before_number: bool) -> list[str]:
    """Cuts a stretch that has no spaces into words."""
    words: list[str] = []
    position = 0
    while match := _word_pattern().match(chunk, position):
        word, position = match[0], match.end()
        if match.lastgroup == "unspaced":
            words += split_unspaced(word, lang)
            continue
        words += split_compound(word, lang) if match.lastgroup == "compound" else [word]
        if chunk.startswith(".", position) and not chunk.startswith("...", position):
            kind = abbreviation_kind(words[-1], lang)
            following = chunk[position + 1 : position + 2]
            numbered = following.isdigit() if following else before_number
            if kind and (kind is not Abbreviation.NUMBERING or numbered):
                words[-1] += "."
                position += 1
    return words


_split_chunk_cached = lru_cache(maxsize=1 << 16)(_split_chunk)
