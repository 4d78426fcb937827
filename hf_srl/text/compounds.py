"""Where each language's treebank cuts at hyphens, apostrophes, clitics and units."""

import regex

from hf_srl.text.lemmas import lemmatize

_UNIT = regex.compile(
    r"([\d.,:]*\d)([ap]m|[kmb]|bn|[mck]m|[mk]?g|ml|lbs?|oz|ft|mph|[kmg]?hz|[kmgt]b|hrs?|mins?|yrs?)",
    regex.IGNORECASE,
)
_HYPHEN = regex.compile(r"(-)")

_ENGLISH_PREFIXES = """ante anti arch bi bio co counter cross cyber de e eco ex extra hyper inter
    intra macro mega micro mid mini mis multi neo non over pan para post pre pro proto pseudo psycho
    quasi re semi socio sub super tri ultra un uni vice x"""
_ENGLISH_PREFIX_SET = frozenset(_ENGLISH_PREFIXES.split())
_ENGLISH_CLITIC = regex.compile(r"(?<=.)(?:n['`]t|['`](?:s|m|d|ll|re|ve))$", regex.IGNORECASE)
# Two words written as one, often for want of an apostrophe.
_ENGLISH_FUSED = regex.compile(
    r"(?|(can)(not)|(gon|wan)(na)|(got|out)(ta)|(lem|gim)(me)|(i)(m|ve)|(you|they)(re|ve|ll)"
    r"|(that|what|there|she|he)(s)|(y')(all)|(a)(lot)"
    r"|(do|does|did|is|are|was|were|has|have|had|ca|wo|ai|could|would|should)(nt))",
    regex.IGNORECASE,
)

_GERMAN_CLITIC = regex.compile(r"(\p{Ll}+|\p{L}+t)('s)")

_FRENCH_ELISION = regex.compile(r"(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'(?=.)", regex.IGNORECASE)
_FRENCH_PRONOUN = regex.compile(
    r"(?<=.)(?:-t)?-(?:je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en)$",
    regex.IGNORECASE,
)
_FRENCH_FIXED = ("c'est-à-dire", "l'on")
_FRENCH_NOUNS = ("rendez-vous", "chez-moi", "chez-toi", "m'as-tu", "dira-t-on")
_ELISION = regex.compile(r"\p{L}{1,6}'(?=\p{L}{2}|[èé])")

_SPANISH_CLITICS = regex.compile(
    r"(\p{L}*?(?:[aeiáéí]r|[aáeé]ndo))(me|te|se|nos|os)?(l[aeo]s?)?", regex.IGNORECASE
)
_UNACCENTED = str.maketrans("áéí", "aei")


def split_compound(word: str, lang: str) -> list[str]:
    """Cuts a run of letters, digits and the marks between them into words."""
    if word[0].isdigit() and lang in _RULES and (measure := _UNIT.fullmatch(word)):
        return list(measure.groups())
    return _RULES[lang](word) if lang in _RULES else [word]


def _peel_endings(word: str, ending: regex.Pattern[str]) -> list[str]:
    """Takes up to three clitics off the end of a word."""
    endings: list[str] = []
    while len(endings) < 3 and (match := ending.search(word)):
        endings.insert(0, match[0])
        word = word[: match.start()]
    return [word, *endings]


def _english(word: str) -> list[str]:
    if fused := _ENGLISH_FUSED.fullmatch(word):
        return [word] if word.isupper() and len(word) < 4 else list(fused.groups())
    stem, *clitics = _peel_endings(word, _ENGLISH_CLITIC)
    words: list[str] = []
    parts = stem.split("-")
    first = 0
    for index, part in enumerate(parts):
        if part.lower() not in _ENGLISH_PREFIX_SET or index == len(parts) - 1:
            words += ["-".join(parts[first : index + 1]), "-"]
            first = index + 1
    return [part for part in words[:-1] if part] + clitics


def _german(word: str) -> list[str]:
    if clitic := _GERMAN_CLITIC.fullmatch(word):
        return list(clitic.groups())
    return _HYPHEN.split(word)


def _french(word: str) -> list[str]:
    words: list[str] = []
    while (
        len(words) < 3
        and word.lower() not in _FRENCH_FIXED
        and (elided := _FRENCH_ELISION.match(word))
    ):
        words.append(elided[0])
        word = word[elided.end() :]
    if word.lower().endswith(_FRENCH_NOUNS):
        return [*words, word]
    return words + _peel_endings(word, _FRENCH_PRONOUN)


def _spanish(word: str) -> list[str]:
    match = _SPANISH_CLITICS.fullmatch(word) if len(word) < 30 else None
    if match and match[1] != word and _is_spanish_verb(match[1].lower().translate(_UNACCENTED)):
        return [part for part in match.groups() if part]
    return [word]


def _is_spanish_verb(form: str) -> bool:
    """Tells the infinitive or gerund in ``hacerlo`` from the look-alike in ``muerte``."""
    if form.endswith("ndo"):
        return lemmatize(form, "es").endswith(("r", "rse"))
    # The dictionary has no parts of speech, but only a verb has an imperfect.
    imperfect = form[:-2] + ("aban" if form.endswith("ar") else "ían")
    lemma = lemmatize(imperfect, "es").translate(_UNACCENTED)
    return form in ("ser", "ir", "ver") or lemma in (form, form + "se")


def _elided_article(word: str) -> list[str]:
    elided = _ELISION.match(word)
    return [elided[0], word[elided.end() :]] if elided else [word]


_RULES = {
    "en": _english,
    "de": _german,
    "fr": _french,
    "es": _spanish,
    "it": _elided_article,
    "ca": _elided_article,
}
