"""Words in scripts that put no spaces between them, from ICU's dictionaries."""

import regex
from icu4py.breakers import WordBreaker

# The inside of a character class.
UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}\p{Nl}]]"
)


def split_unspaced(run: str, lang: str) -> list[str]:
    """Cuts a run of letters into words."""
    return list(WordBreaker(run, lang))
