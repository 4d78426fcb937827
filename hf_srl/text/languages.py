"""Checking language codes, and telling which language a text is in."""

from functools import cache, lru_cache
from threading import Lock
from typing import Any

import langcodes
import regex

from hf_srl.errors import SrlError
from hf_srl.text.unspaced import UNSPACED

# A few words are weak evidence: "Ada swam." is likelier Malay than English. These odds, against 1
# for any other language, settle such cases and are outweighed by a clause or so of real evidence.
_PRIOR_ODDS = {"en": 100, "de": 10, "fr": 10, "es": 10, "zh": 10}
# Varieties that the detector confuses with a language whose rules suit them, and "no language".
_FOLDED = {"pcm": "en", "zxx": "en", "yue": "zh", "wuu": "zh", "ext": "es"}
_SAMPLE_LENGTH = 1000
_LOADING = Lock()
# What it takes for one sentence to count as another language than the text around it.
_FEWEST_WORDS, _SWITCHING_ODDS = 3, 30

_ADDRESS = regex.compile(r"(?<!\S)[!-~]{0,64}?(?:://|www\.|@)[!-~]*|\p{Cf}")
_LETTER = regex.compile(r"\p{L}")
# Names say little about the language, so later words with a capital do not count.
_WORD = regex.compile(rf"[{UNSPACED}]|\b(?!\p{{Lu}})\p{{L}}{{2,}}|^\W*\p{{L}}+", regex.VERSION1)
_HAN = regex.compile(r"\p{Han}")
_KANA_OR_HANGUL = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_ALPHABETIC_WORD = regex.compile(r"[^\W\d\p{Han}]+")


def language_tag(code: str) -> str:
    """The standard spelling of a language code, with its script and region: ``pt_br`` is ``pt-BR``.

    Raises:
        SrlError: The code names no language.
    """
    tag = _standard_tag(code.strip()) if isinstance(code, str) else None
    if tag is None:
        raise SrlError(
            f"{code!r} is not a language code. Use an ISO 639 code such as en, de, fr, es or zh, "
            "with a region if you like (pt-BR)."
        )
    return tag


def normalise_language(code: str) -> str:
    """The bare language of a code: ``EN`` is ``en``, ``zh-TW`` is ``zh`` and ``deu`` is ``de``.

    Raises:
        SrlError: The code names no language.
    """
    return language_tag(code).partition("-")[0]


@lru_cache(maxsize=256)
def _standard_tag(code: str) -> str | None:
    if not langcodes.tag_is_valid(code):
        return None
    tag = langcodes.standardize_tag(code, macro=True)
    return None if tag.partition("-")[0] in ("und", "x", "mul", "mis", "zxx") else tag


def detect_language(text: str, usual: str | None = None) -> str:
    """The code of a text's main language. Text that gives too little evidence is English.

    Args:
        usual: The language of the file that the text is from, which takes English's place.
    """
    odds = _probabilities(_sample(text))
    priors = _PRIOR_ODDS | ({"en": _SWITCHING_ODDS, usual: _SWITCHING_ODDS**2} if usual else {})
    odds |= {lang: odds.get(lang, 0) * prior for lang, prior in priors.items()}
    return normalise_language(max(odds, key=odds.__getitem__))


def sentence_language(sentence: str, main: str) -> str:
    """The language of the text around a sentence, unless the sentence is clearly in another."""
    if len(_WORD.findall(sentence)) < _FEWEST_WORDS:
        return main
    odds = _probabilities(sentence)
    best = max(odds, key=odds.__getitem__)
    is_clear = odds[best] > 0.5 and odds.get(main, 0) * _SWITCHING_ODDS < odds[best]
    # Japanese may go a whole sentence without kana.
    return normalise_language(best) if is_clear and (main, best) != ("ja", "zh") else main


def _probabilities(text: str) -> dict[str, float]:
    text = _ADDRESS.sub("", text)
    if not _LETTER.search(text):
        return {"en": 1.0}
    han = len(_HAN.findall(text))
    if han > len(_ALPHABETIC_WORD.findall(text)) and not _KANA_OR_HANGUL.search(text):
        return {"zh": 1.0}
    # The detector knows words as they are written in running text.
    odds = dict(
        load_detector().rank((text.lower() if text.isupper() else text).encode(errors="replace"))
    )
    for variety, lang in _FOLDED.items():
        odds[lang] += odds.pop(variety, 0)
    return odds


def _sample(text: str) -> str:
    """Stretches from all over a long text, whose opening may be a licence or an abstract."""
    if len(text) <= 4 * _SAMPLE_LENGTH:
        return text
    starts = range(0, len(text), len(text) // 4 + 1)
    return " ".join(text[start : start + _SAMPLE_LENGTH] for start in starts)


def load_detector() -> Any:
    """The language identifier. It takes half a second, so a thread may load it ahead."""
    with _LOADING:
        return _identifier()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
