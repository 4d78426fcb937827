"""Getting text through a translator whose vocabulary cannot spell it.

T5 has no ``ñ``, ``Ä``, ``œ``, ``{`` or emoji. Left alone, it would erase them on both sides.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, product

import regex
import simplemma

from hf_srl.text.characters import plain

# Where the translator wrote its unknown piece.
GAP = "\ufffc"

_ADDRESS = regex.compile(r"(?:\b(?:https?://|ftp://|www\.)|\b[\w.+-]{1,64}@\w)[^\s<>\"]*[\w/=#]")
_TOKEN = regex.compile(r"\w+|\X")
_GAPPED_WORD = regex.compile(rf"[\w{GAP}]+")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_PLAIN_LETTERS = str.maketrans("øØłŁđĐðıþ", "oOlLdDdit") | str.maketrans(
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "…": "..."}
)
# The letters of each language that an English-centred vocabulary may lack, commonest first.
_RARE_LETTERS = {"de": "ÄÖÜ", "fr": "œïëÀÇÊÎÈÂÔŒÿæ", "ro": "ÎȘȚĂÂșț"}


@dataclass(slots=True)
class Disguise:
    """A text that the translator can spell, and what its stand-ins stand for.

    Attributes:
        literals: By placeholder, the addresses and symbols that must come back unchanged.
        names: By plain spelling, words such as ``Muñoz``, which may also be translated.
        joints: Placeholders and the words that they touched, as in ``m²``, with a space between.
    """

    text: str
    literals: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    joints: list[str] = field(default_factory=list)

    @property
    def is_all_literal(self) -> bool:
        rest = regex.sub(r"X\d+", "", self.text) if self.literals else self.text
        return not any(map(str.isalpha, rest))

    def lift(self, translation: str) -> str | None:
        """The translation with the originals put back, or ``None`` if a placeholder is gone."""
        originals = self.literals | self.names
        if not originals:
            return translation
        pattern = regex.compile(
            r"(?<![A-Z\d])\L<literals>(?!\d)|\b\L<names>(?=s?\b)",
            literals=list(self.literals) or [GAP],
            names=list(self.names) or [GAP],
        )
        if not self.literals.keys() <= set(pattern.findall(translation)):
            return None
        for joint in self.joints:
            translation = translation.replace(joint, joint.replace(" ", GAP))
        lifted = pattern.sub(lambda match: originals.get(match[0], match[0]), translation)
        return lifted.replace(GAP, "")


class Speller:
    """Hides from a translator what it cannot spell.

    Args:
        round_trip: Encodes a text with the translator's vocabulary, and decodes it again.
    """

    def __init__(self, round_trip: Callable[[str], str]) -> None:
        self.round_trip = round_trip
        self.known: dict[str, bool] = {}

    def can_spell(self, text: str) -> bool:
        for character in set(text) - self.known.keys():
            self.known[character] = character == " " or self.round_trip(character) == character
        return all(map(self.known.__getitem__, text))

    def disguise(self, text: str) -> Disguise:
        result = Disguise(text)
        if self.can_spell(text) and not _ADDRESS.search(text):
            return result
        spans = [match.span() for match in _ADDRESS.finditer(text)]
        masked = _ADDRESS.sub(lambda match: " " * len(match[0]), text)
        edits: list[tuple[int, int, str | None]] = [(start, end, None) for start, end in spans]
        for match in _TOKEN.finditer(masked):
            if self.can_spell(token := match[0]):
                continue
            simple = _without_accents(token)
            is_name = _LATIN_WORD.fullmatch(token) and simple not in text
            if (
                is_name
                and self.can_spell(simple)
                and result.names.setdefault(simple, token) == token
            ):
                edits.append((match.start(), match.end(), simple))
            elif (
                self.can_spell(typed := plain(token).translate(_PLAIN_LETTERS))
                and not token.isalpha()
            ):
                edits.append((match.start(), match.end(), typed))
            else:
                edits.append((match.start(), match.end(), None))

        placeholders = (name for number in count(1) if (name := f"X{number}") not in text)
        parts, done, last = [], 0, None
        for start, end, replacement in sorted(edits, key=lambda edit: edit[0]):
            between = text[done:start]
            if replacement is not None:
                parts += [between, replacement]
                last = None
            elif last and not between.strip():
                # A phrase in another script, or a row of emoji, travels as one.
                result.literals[last] += text[done:end]
            else:
                last = next(placeholders)
                result.literals[last] = text[start:end]
                parts += [between, f"{GAP}{last}{GAP}"]
            done = end
        # A placeholder must not fuse with a word that its original touched.
        marked = "".join([*parts, text[done:]])
        joints = regex.findall(rf"\b\w+{GAP}\w+", marked, overlapped=True)
        result.joints = [joint.replace(GAP, " ") for joint in joints]
        result.text = regex.sub(rf"(?<=\w){GAP}(?=\w)", " ", marked).replace(GAP, "")
        return result


def _without_accents(word: str) -> str:
    decomposed = unicodedata.normalize("NFD", word.translate(_PLAIN_LETTERS))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def fill_gaps(translation: str, lang: str) -> str | None:
    """Restores the letters that the translator meant but lacks, or gives ``None`` if it cannot."""
    if GAP not in translation:
        return translation
    filled = _GAPPED_WORD.sub(lambda match: _spell(match[0], lang), translation)
    return None if GAP in filled else filled


@lru_cache(maxsize=4096)
def _spell(word: str, lang: str) -> str:
    gaps, letters = word.count(GAP), _RARE_LETTERS.get(lang)
    if not letters or not 0 < gaps <= 2:
        return word
    if word == GAP:
        return "À" if lang == "fr" else word
    template = word.replace(GAP, "{}")
    spellings = [template.format(*choice) for choice in product(letters, repeat=gaps)]
    # German compounds are endless, but their first part is a word.
    shortest = 4 if lang == "de" else len(word)
    for length in range(len(word), min(shortest, len(word)) - 1, -1):
        for spelling in spellings:
            has_inner_capital = spelling[1:] != spelling[1:].lower() and not spelling.isupper()
            if not has_inner_capital and simplemma.is_known(spelling[:length], lang):
                return spelling
    return word


def typeset(translation: str, lang: str) -> str:
    """Gives French its own apostrophes and quotation marks, which translators mix with English."""
    if lang != "fr":
        return translation
    text = regex.sub(r"(?<=\p{L})'(?=\p{L}|[«\"“])", "’", translation)
    text = regex.sub(r'“|(?<![^\s(’])"(?=\S)', "«", text)
    text = regex.sub(r'”|(?<=\S)"', "»", text) if "«" in text else text
    return regex.sub(r" ?»", " »", regex.sub(r"« ?", "« ", text)).strip()
