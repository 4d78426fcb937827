"""Which senses a word can have."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hf_srl.text import lemmatize

LEXICON_NAME = "lexicon.json"
# How far from its verb the particle of a phrasal verb is looked for.
_COMPANION_REACH = 10


class Candidate(NamedTuple):
    sense: int
    traits: list[int]


@dataclass
class Lexicon:
    """The tagger's senses, and the words that evoke them.

    Attributes:
        senses: Each sense's traits, as positions in ``traits``. Its own position is its id.
        traits: Properties that senses share, such as taking an ARG2 that is a goal.
        entries: By language, then lemma, then sense: the trait that says as which parts of speech
            the lemma has the sense, then any words that must stand nearby (``down``).
        first_sense: For each language whose senses are named after its own lemmas, the suffix that
            an unknown lemma gets (``.01``).
    """

    senses: dict[str, list[int]] = field(default_factory=dict)
    traits: list[str] = field(default_factory=lambda: [""])
    entries: dict[str, dict[str, dict[str, list]]] = field(default_factory=dict)
    first_sense: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.names = list(self.senses)
        self.ids = {name: index for index, name in enumerate(self.names)}

    def candidates(self, words: Sequence[str], position: int, lang: str) -> list[Candidate]:
        if not (entries := self.entries.get(lang)):
            return []  # A stray line in some other language must not load its dictionary.
        found = entries.get(words[position].lower(), {}) | entries.get(
            lemmatize(words[position], lang), {}
        )
        nearby = words_near(words, position)
        return [
            Candidate(self.ids[sense], [part_of_speech, *self.senses[sense]])
            for sense, (part_of_speech, *companions) in found.items()
            if nearby.issuperset(companions)
        ]

    def coin_sense(self, word: str, lang: str) -> str | None:
        """The sense of a word with no candidates, in a language that names senses by lemma."""
        suffix = self.first_sense.get(lang)
        return None if suffix is None else "_".join(lemmatize(word, lang).split()) + suffix

    def is_broad(self, lang: str) -> bool:
        """Whether the frame files, which list nearly every English predicate, are behind it."""
        return lang == "en" and any(trait.startswith("role ") for trait in self.traits)

    def role_numbers(self, sense: str) -> set[str]:
        """The numbered roles that the frame files give a sense; empty if they do not have it."""
        traits = (self.traits[trait].split() for trait in self.senses.get(sense, ()))
        return {words[1] for words in traits if words[0] == "role"}

    def save(self, folder: Path) -> None:
        content = {name: getattr(self, name) for name in self.__dataclass_fields__}
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        (folder / LEXICON_NAME).write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        return cls(**json.loads((folder / LEXICON_NAME).read_bytes()))


def words_near(words: Sequence[str], position: int) -> set[str]:
    nearby = words[max(0, position - _COMPANION_REACH) : position + _COMPANION_REACH + 1]
    return {word.lower() for word in nearby}
