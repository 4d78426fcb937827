"""Dictionary forms of words."""

import unicodedata
from functools import lru_cache

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from hf_srl.text.characters import plain
from hf_srl.text.languages import normalise_language

# What is left of English verbs when contractions are split. "'s" and "'d" get their commoner verb.
_ENGLISH_FRAGMENTS = {
    **dict.fromkeys(["'s", "'m", "'re", "ai", "s", "m", "r", "re"], "be"),
    **dict.fromkeys(["'ve", "ve"], "have"),
    **dict.fromkeys(["'ll", "ll", "wo"], "will"),
    **dict.fromkeys(["n't", "nt"], "not"),
    "'d": "would",
    "ca": "can",
    "sha": "shall",
    "gon": "go",
    "wan": "want",
}


@lru_cache(maxsize=1 << 16)
def lemmatize(word: str, lang: str) -> str:
    """A word's dictionary form, in lower case, judged without context.

    A word that is not known, or is in a language with no dictionary, is its own lemma.
    """
    lang = normalise_language(lang)
    form = unicodedata.normalize("NFKC", plain(word))
    if lang == "en":
        form = form.lower()
        if form in _ENGLISH_FRAGMENTS:
            return _ENGLISH_FRAGMENTS[form]
    if lang not in SUPPORTED_LANGUAGES or not form.replace("-", "").isalpha():
        return form.lower()
    return simplemma.lemmatize(form, lang).lower()
