"""Finding where sentences end, given the words."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from hf_srl.text.abbreviations import (
    Abbreviation,
    abbreviation_kind,
    is_function_word,
    opens_sentences,
)
from hf_srl.text.characters import Span
from hf_srl.text.wrapping import WRAP_WIDTHS

# Text with no sentence punctuation, such as a transcript, is cut after this many words.
LONGEST_SENTENCE = 1000

_LINE_BREAK = regex.compile(r"\r\n|[\n\r\x0b\x85\u2028]")
_PARAGRAPH_BREAK = regex.compile(r"[\x0c\u2029]")
_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…\u037e།]+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\p{Pi}\"'*_]+")
_DECORATION = regex.compile(r"[\p{Extended_Pictographic}\p{RI}\p{Cf}].*|[:;=]-?[()DPp/]+|<3")
_CONTINUING = regex.compile(r"[,;:，、；：]")
_LIST_ITEM = regex.compile(r"(?:[\-*+•◦▪‣·]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-z]\))[ \t]")
_ITEM_NUMBER = regex.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}")
_FOOTNOTE = regex.compile(r"(?:\[\d{1,3}\]){1,9}")
_SPEAKER = regex.compile(
    r"(?:[\w.]{1,20}\s{1,2}){1,3}"
    r"(?:said|says|asked|asks|cried|shouted|replied|whispered|exclaimed|yelled)(?:\s\w{1,20}ly)?[.,]"
    r"|\p{Han}{1,8}[說说問问道喊叫][。，]|と|って"
)


def find_sentences(text: str, spans: list[Span], lang: str) -> Iterator[list[Span]]:
    """Groups the words of a plain text into sentences."""
    for block in _blocks(text, spans, lang):
        start = 0
        for end in _Block(text, block, lang).sentence_ends():
            for first in range(start, end, LONGEST_SENTENCE):
                yield block[first : min(first + LONGEST_SENTENCE, end)]
            start = end


def with_final_stop(text: str, sentence: list[Span]) -> list[Span]:
    """Makes a word of a full stop that ends both an abbreviation and the sentence."""
    start, end = sentence[-1]
    if end - start > 1 and text[end - 1] == "." and text[end - 2].isalnum():
        return [*sentence[:-1], (start, end - 1), (end - 1, end)]
    return sentence


def _blocks(text: str, spans: list[Span], lang: str) -> Iterator[list[Span]]:
    """Paragraphs, headings and list items: the stretches that no sentence leaves."""
    for lines in _paragraphs(text, spans):
        widths = [line[-1][1] - line[0][0] for line in lines]
        block = list(lines[0])
        for number, (line, following) in enumerate(pairwise(lines)):
            widest = max(widths[max(number - 3, 0) : number + 4])
            if _is_deliberate_break(text, line, following, widest, lang):
                yield block
                block = []
            block += following
        yield block


def _paragraphs(text: str, spans: list[Span]) -> Iterator[list[list[Span]]]:
    """The words of each line of each paragraph."""
    if not spans:
        return
    lines = [[spans[0]]]
    for previous, span in pairwise(spans):
        gap = text[previous[1] : span[0]]
        if gap not in ("", " "):
            breaks = len(_LINE_BREAK.findall(gap))
            if breaks > 1 or _PARAGRAPH_BREAK.search(gap):
                yield lines
                lines = [[]]
            elif breaks:
                lines.append([])
        lines[-1].append(span)
    yield lines


def _is_deliberate_break(
    text: str, line: list[Span], following: list[Span], widest: int, lang: str
) -> bool:
    """Tells the end of a heading or list item from the end of a wrapped line."""
    last, first = text[slice(*line[-1])], text[slice(*following[0])]
    width = line[-1][1] - line[0][0]
    had_room = width + len(first) < 0.7 * widest
    if _LIST_ITEM.match(text, following[0][0]):
        # A wrapped line may begin with a dash, or with the number that ends a sentence.
        in_list = _LIST_ITEM.match(text, line[0][0]) or last in ":."
        return bool(in_list) or had_room or widest not in WRAP_WIDTHS
    if first[0].islower() or _CONTINUING.fullmatch(last) or is_function_word(last, lang):
        return False
    if last[-1] == "." and len(last) > 1:
        return False
    if widest < WRAP_WIDTHS.start and first[0].isupper():
        # Short lines say nothing by their length: they may be a list, or a sentence with a name.
        punctuated = any(_TERMINAL.fullmatch(text[slice(*span)]) for span in following)
        return opens_sentences(first, lang) or not punctuated
    return had_room or widest >= WRAP_WIDTHS.stop


class _Block:
    """The words of a paragraph, in which only punctuation ends a sentence."""

    def __init__(self, text: str, spans: list[Span], lang: str) -> None:
        self.text, self.spans, self.lang = text, spans, lang
        self.words = [text[start:end] for start, end in spans]

    def sentence_ends(self) -> Iterator[int]:
        start = index = 0
        while index < len(self.words):
            word, end = self.words[index], index + 1
            if word[-1] == "." or _TERMINAL.fullmatch(word):
                end = self._skip_closers(end)
                if end < len(self.words) and self._ends_sentence(start, index, end):
                    yield end
                    start = end
            elif self.lang == "th" and self._is_thai_pause(start, end):
                yield end
                start = end
            index = end
        yield len(self.words)

    def _is_spaced(self, index: int) -> bool:
        """Whether a space, or the block's edge, comes before a word."""
        return index in (0, len(self.words)) or self.spans[index - 1][1] < self.spans[index][0]

    def _skip_closers(self, index: int) -> int:
        """Passes the quotes, brackets, footnote marks and emoji that belong to what came before."""
        while index < len(self.words):
            word, spaced = self.words[index], self._is_spaced(index)
            if not spaced and _FOOTNOTE.match(self.text, self.spans[index][0]):
                index += 3
                continue
            if _CLOSING.fullmatch(word):
                # German closes a quotation with the marks that open one elsewhere.
                opens = word in "«“‘" and self.lang != "de"
                if opens or (spaced and not self._is_spaced(index + 1)):
                    break
            elif not (_TERMINAL.fullmatch(word) or _DECORATION.fullmatch(word)):
                break
            index += 1
        return min(index, len(self.words))

    def _ends_sentence(self, start: int, stop: int, end: int) -> bool:
        """Whether the sentence from ``start``, with a stop at ``stop``, ends before ``end``."""
        mark = self.words[stop]
        if _CONTINUING.fullmatch(self.words[end]):
            return False
        following = next((w for w in self.words[end : end + 4] if w[0].isalnum()), self.words[end])
        if not _TERMINAL.fullmatch(mark):
            if any(_TERMINAL.fullmatch(word) for word in self.words[stop + 1 : end]):
                return not following[0].islower()
            return self._ends_at_abbreviation(start, stop, following)
        if self._is_reported(stop, end):
            return False
        if not mark.isascii() and "…" not in mark:
            return True
        before = self.words[stop - 1] if stop > start else ""
        if not self._is_spaced(end) and following.lower() != following.upper():
            # A forgotten space, or a name such as "os.Path".
            return opens_sentences(following, self.lang) or (mark != "." and following.istitle())
        if mark == "." and stop == start + 1 and _ITEM_NUMBER.fullmatch(before):
            return False
        if ".." in mark or "…" in mark:
            return following[0].isupper() and following != "I"
        if following[0].islower():
            # People who type without capitals still end sentences. Quotations and "Yahoo!" do not.
            is_bare = end == stop + 1 and self.words[end] == following
            return is_bare and (mark == "." or (self.lang == "en" and not before.istitle()))
        return True

    def _is_reported(self, stop: int, end: int) -> bool:
        """Whether a quotation is followed by its speaker, as in ``"Why?" Ann asked.``"""
        if self.words[stop] == "." or not _CLOSING.fullmatch(self.words[end - 1]):
            return False
        return bool(_SPEAKER.match(self.text, self.spans[end][0]))

    def _ends_at_abbreviation(self, start: int, stop: int, following: str) -> bool:
        kind = abbreviation_kind(self.words[stop][:-1], self.lang)
        if stop == start:
            return False
        if kind is Abbreviation.TRAILING:
            return following[0].isupper()
        return kind is Abbreviation.OPEN and opens_sentences(following, self.lang)

    def _is_thai_pause(self, start: int, end: int) -> bool:
        """Thai has no full stop. A space between two Thai words ends a clause or a sentence."""
        if end - start < 8 or end == len(self.words) or not self._is_spaced(end):
            return False
        return all("ก" <= word[0] <= "ไ" for word in self.words[end - 1 : end + 1])
