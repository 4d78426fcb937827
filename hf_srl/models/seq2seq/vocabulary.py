"""The copying model's one vocabulary: special tokens, brackets, target languages, then words."""

import json
from collections.abc import Sequence
from pathlib import Path

from hf_srl.models.seq2seq.constraints import BracketIds
from hf_srl.text.characters import plain

VOCABULARY_NAME = "vocabulary.json"
SPECIAL_TOKENS = ("<pad>", "<s>", "</s>", "<unk>", "<PRED>")
PADDING_ID, START_ID, END_ID, UNKNOWN_ID, PREDICATE_ID, OPENING_ID = range(6)


class Vocabulary:
    """Words are looked up apart from the other tokens, so a user's ``<PRED>`` is just a word.

    Args:
        roles: The labels that close brackets, ``V`` first.
        targets: Tokens such as ``<2DE-SRL>``, which ask for a translation.
    """

    def __init__(self, roles: Sequence[str], targets: Sequence[str], words: Sequence[str]) -> None:
        self.roles, self.targets, self.words = list(roles), list(targets), list(words)
        closing = range(OPENING_ID + 1, OPENING_ID + 1 + len(roles))
        self.first_word = closing.stop + len(targets)
        self.target_ids = {token: index for index, token in enumerate(targets, closing.stop)}
        self.word_ids = {word: index for index, word in enumerate(words, self.first_word)}
        unwritten = [PADDING_ID, START_ID, PREDICATE_ID, *self.target_ids.values()]
        self.brackets = BracketIds(OPENING_ID, closing, END_ID, unwritten)

    def __len__(self) -> int:
        return self.first_word + len(self.words)

    def save(self, folder: Path) -> None:
        content = {"roles": self.roles, "targets": self.targets, "words": self.words}
        (folder / VOCABULARY_NAME).write_text(json.dumps(content), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(**json.loads((folder / VOCABULARY_NAME).read_bytes()))


def spelling(word: str, lowercase: bool) -> str:
    """The form under which a word is looked up."""
    return plain(word).lower() if lowercase else plain(word)


def target_token(lang: str, labelled: bool) -> str:
    return f"<2{lang.upper()}{'-SRL' if labelled else ''}>"
