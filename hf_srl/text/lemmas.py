"""Dictionary forms of words."""

import unicodedata
from functools import lru_cache

import regex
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

# Verb forms that the dictionary reads only as nouns or adjectives.
_ENGLISH_HOMOGRAPHS = """bent:bend bit:bite bore:bear born:bear bound:bind broke:break broken:break
    drunk:drink fell:fall felt:feel found:find frozen:freeze given:give gone:go ground:grind
    hidden:hide left:leave lit:light lost:lose rose:rise rung:ring saw:see shook:shake shot:shoot
    spoke:speak stole:steal stuck:stick thought:think trod:tread won:win wound:wind means:mean
    remains:remain thanks:thank leaves:leave lives:live bathing:bathe breathing:breathe
    clothing:clothe"""
# Obsolete spellings that the dictionary gives as lemmas, each with today's.
_ENGLISH_OBSOLETE = """abutt:abut annexe:annex assaile:assail attache:attach budg:budge
    cancell:cancel conn:con crafte:craft crosse:cross currie:curry deposite:deposit
    determin:determine develope:develop dispell:dispel drenche:drench envie:envy evene:even
    exemplifie:exemplify extoll:extol fixe:fix frolick:frolic gell:gel growe:grow guarde:guard
    interne:intern labell:label leas:lease longe:long masse:mass mimick:mimic mixe:mix modell:model
    mollifie:mollify panick:panic playe:play preferr:prefer proclaime:proclaim recoupe:recoup
    serv:serve shie:shy signall:signal smoothe:smooth springe:spring sweare:swear swinge:swing
    tarre:tar thanke:thank thinke:think traffick:traffic travell:travel unfolde:unfold whirr:whir
    winge:wing"""
_ENGLISH_IRREGULAR = _ENGLISH_FRAGMENTS | dict(p.split(":") for p in _ENGLISH_HOMOGRAPHS.split())
_MODERN_SPELLING = dict(pair.split(":") for pair in _ENGLISH_OBSOLETE.split())
_PARTICIPLE = regex.compile(r"(.*[aeiouy].*)(?:ing|(?<!e)ed)")
# Such a stem would have doubled its consonant, so "writing" is not from "writ".
_SHORT_SYLLABLE = regex.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")


@lru_cache(maxsize=1 << 16)
def lemmatize(word: str, lang: str) -> str:
    """A word's dictionary form, in lower case, judged without context.

    An English word that may be a verb form is taken for one: ``left`` gives ``leave``. A word that
    is not known, or is in a language with no dictionary, is its own lemma.
    """
    lang = normalise_language(lang)
    form = unicodedata.normalize("NFKC", plain(word))
    if lang == "en" and form.lower() in _ENGLISH_IRREGULAR:
        return _ENGLISH_IRREGULAR[form.lower()]
    if lang not in SUPPORTED_LANGUAGES or not form.replace("-", "").isalpha():
        return form.lower()
    if lang != "en":
        return simplemma.lemmatize(form, lang).lower()
    lemma = _english(form.lower())
    return _MODERN_SPELLING.get(lemma, lemma)


def _english(form: str) -> str:
    lemma = simplemma.lemmatize(form, "en").lower()
    participle = _PARTICIPLE.fullmatch(form) if lemma == form and len(form) < 30 else None
    if participle is None:
        return lemma
    # The dictionary has "building" and "tired" only as words in their own right.
    stem = participle[1]
    candidates = [stem + "e"] if _SHORT_SYLLABLE.fullmatch(stem) else [stem, stem + "e"]
    if stem[-2:] == stem[-1] * 2:
        candidates.insert(stem[-1] in "lsfz", stem[:-1])
    if stem[-1] == "i":
        candidates = [stem[:-1] + "y"]
    return next((verb for verb in candidates if simplemma.is_known(verb, "en")), form)
