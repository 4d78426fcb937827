"""Checking a corpus's senses and roles against PropBank or VerbAtlas."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from hf_srl import labels
from hf_srl.errors import SrlError
from hf_srl.files import StrPath

# The frame files list the numbered roles. These are open to every predicate.
_MODIFIERS = (
    "ADJ ADV CAU COM CXN DIR DIS DSP EXT GOL LOC LVB MNR MOD NEG PNC PRD PRP PRR PRX REC TMP"
)
_ALWAYS_ALLOWED = frozenset({"ARGA", "ARGM", *(f"ARGM-{tag}" for tag in _MODIFIERS.split())})


class Problem(NamedTuple):
    """A label that the lexicon does not allow. Sentences count from 1."""

    kind: str
    frame: str | None
    role: str | None
    suggestion: str | None
    occurrences: int
    first_sentence: int


class Validator:
    """Compares labels regardless of their case and of PropBank's two spellings.

    Args:
        frames: The roles that each frame allows.
    """

    def __init__(self, frames: Mapping[str, Iterable[str]]) -> None:
        self.frame_names = {name.upper(): name for name in frames}
        self.allowed = {name.upper(): set(map(str.upper, roles)) for name, roles in frames.items()}
        self.role_names = {role: role for role in sorted(_ALWAYS_ALLOWED)}
        self.role_names |= {role.upper(): role for roles in frames.values() for role in roles}
        # A misspelt frame is looked for among those with its number.
        self.lemmas_by_number: dict[str | None, list[str]] = {}
        for lemma, number in map(labels.split_sense, self.allowed):
            self.lemmas_by_number.setdefault(number, []).append(lemma)
        self.lemmas = set().union(*self.lemmas_by_number.values())

    @classmethod
    def load(cls, propbank: StrPath | None, verbatlas: StrPath | None) -> "Validator | None":
        if propbank is None and verbatlas is None:
            return None
        from hf_srl.lexicons import VerbAtlas, read_rolesets

        if propbank is None:
            assert verbatlas is not None
            return cls(VerbAtlas.load(verbatlas).roles)
        if verbatlas is not None:
            raise SrlError("Validate against one lexicon at a time: PropBank or VerbAtlas.")
        rolesets = read_rolesets(propbank).values()
        return cls({r.id: [role.label for role in r.roles if role.number != "M"] for r in rolesets})

    def problems(
        self, uses: Mapping[tuple[str | None, str | None], Sequence[int]]
    ) -> list[Problem]:
        """The problems, commonest first.

        Args:
            uses: The count and first sentence of each sense and role. The role ``None`` stands
                for the frame itself.
        """
        totals: dict[tuple[str, str | None, str | None, str | None], tuple[int, int]] = {}
        for (sense, role), (count, first) in uses.items():
            if found := self._check_frame(sense) if role is None else self._check_role(sense, role):
                before, earliest = totals.get(found, (0, first))
                totals[found] = before + count, min(earliest, first)
        problems = [Problem(*found, *total) for found, total in totals.items()]
        return sorted(problems, key=lambda problem: (-problem.occurrences, problem.first_sentence))

    def _check_frame(self, sense: str | None) -> tuple[str, str | None, None, str | None] | None:
        import simplemma

        if sense is None:
            return "no sense", None, None, None
        lemma, number = labels.split_sense(sense.upper())
        # Any verb may be marked as a light verb.
        if sense.upper() in self.allowed or (number == "LV" and lemma in self.lemmas):
            return None
        near = (
            None
            if lemma in self.lemmas
            else _nearest(lemma, self.lemmas_by_number.get(number, ()), 5)
        )
        # "rather" is one edit from "father", but it is a word, and so no misspelling.
        if near and not simplemma.is_known(lemma.lower(), "en"):
            meant = self.frame_names[f"{near}.{number}" if number else near]
            return "probable misspelling", sense, None, meant
        return "unknown frame", sense, None, None

    def _check_role(
        self, sense: str | None, role: str
    ) -> tuple[str, str | None, str, str | None] | None:
        common = labels.respell(labels.base_role(role.upper()), "long")
        if labels.is_core(common):
            common = common.partition("-")[0]
        elif common not in self.role_names:
            if near := _nearest(common, self.role_names, 4):
                meant = labels.respell(self.role_names[near], labels.spelling_of(role) or "long")
                return "probable misspelling", None, role, meant
            return "unknown role", None, role, None
        allowed = self.allowed.get((sense or "").upper())
        if allowed is None or common in allowed or common in _ALWAYS_ALLOWED:
            return None
        return "role not in the frame", sense, role, None


def _nearest(word: str, known: Iterable[str], letters_per_edit: int) -> str | None:
    """The closest known label, within two edits and one for so many letters of the word."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    edits = min(2, len(word) // letters_per_edit)
    found = process.extractOne(word, list(known), scorer=OSA.distance, score_cutoff=edits)
    return found[0] if found else None
