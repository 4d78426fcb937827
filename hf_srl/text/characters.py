"""A plain view of a text for the rules to read, and the way back to the text's own offsets."""

import regex

Span = tuple[int, int]

# One character for one, so that offsets hold. Python counts U+001C to U+001F as spaces.
_PLAIN_FORMS = str.maketrans("’´\u2010\u2011\x1c\x1d\x1e\x1f", "''--    ")
# A joiner before a pictograph is part of an emoji, and stays.
_INVISIBLE = r"(?:(?!\u200d\p{Extended_Pictographic})[\p{Cf}\x00-\x08\x0e-\x1b\x7f])"
_INVISIBLE_RUN = regex.compile(rf"{_INVISIBLE}+")
# How the Penn Treebank and its descendants spell punctuation.
TREEBANK_SPELLINGS = {"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?"} | dict(
    zip(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"), "()[]{}", strict=True)
)


def plain(word: str) -> str:
    """A word with straight apostrophes and hyphens, and without invisible characters."""
    return _INVISIBLE_RUN.sub("", word.translate(_PLAIN_FORMS)) or word


class PlainView:
    """A text made plain. Invisible characters return as part of the word that they touch.

    Those that touch no word stay in view, and become a word of their own.
    """

    def __init__(self, original: str) -> None:
        text = original.translate(_PLAIN_FORMS)
        self._positions: list[int] = []
        kept, done = [], 0
        for run in _INVISIBLE_RUN.finditer(text):
            start, end = run.span()
            if (text[max(start - 1, 0) : start] + text[end : end + 1]).strip():
                kept.append(text[done:start])
                self._positions += range(done, start)
                done = end
        if kept:
            self._positions += range(done, len(text) + 1)
        self.text = "".join(kept) + text[done:]

    def original_span(self, start: int, end: int) -> Span:
        positions = self._positions
        if not positions:
            return start, end
        if start == 0:
            return 0, positions[end]
        if self.text[start - 1].isspace():
            return positions[start - 1] + 1, positions[end]
        return positions[start], positions[end]
