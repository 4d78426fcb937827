"""Role labels and senses: their parts, and PropBank's two spellings (``ARG0`` and ``A0``)."""

import re
from functools import lru_cache
from typing import Literal

from hf_srl.annotation import Argument, Sentence

Spelling = Literal["long", "short"]

VERB_ROLES = frozenset({"V", "C-V"})

_PREFIXES = re.compile(r"(?:[CR]-)*")
_PROPBANK_ROLE = re.compile(r"(?P<prefix>(?:[CR]-)*)(?P<stem>ARG|A)(?P<rest>[0-9AM](?:-.+)?)")
_CORE = re.compile(r"A(?:RG)?[0-9A](?:-.+)?", re.IGNORECASE)
_MODIFIER = re.compile(r"A(?:RG)?M(?:-.+)?", re.IGNORECASE)

_remembered = lru_cache(maxsize=2**14)


@_remembered
def respell(role: str, spelling: Spelling) -> str:
    """Spells a PropBank role as ``ARG0``, ``ARGM-TMP`` (long) or ``A0``, ``AM-TMP`` (short).

    Labels of other inventories (``agent``, ``ACT``, ``arg0-agt``) are returned as they are.
    """
    match = _PROPBANK_ROLE.fullmatch(role)
    if match is None:
        return role
    return f"{match['prefix']}{'ARG' if spelling == 'long' else 'A'}{match['rest']}"


def respell_roles(sentence: Sentence, spelling: Spelling) -> Sentence:
    """A copy of the sentence with every argument respelled."""

    def respelled(a: Argument) -> Argument:
        return Argument(respell(a.role, spelling), a.start, a.end, a.head, a.score)

    return sentence.with_frames(
        [frame.with_arguments(list(map(respelled, frame.arguments))) for frame in sentence.frames]
    )


def spelling_of(role: str) -> Spelling | None:
    """The spelling of a PropBank role, or ``None`` for any other label."""
    match = _PROPBANK_ROLE.fullmatch(role)
    if match is None:
        return None
    return "long" if match["stem"] == "ARG" else "short"


@_remembered
def split_role(role: str) -> tuple[str, str]:
    """Parts a role into its ``C-`` and ``R-`` prefixes and the rest: ``("C-", "ARG1")``."""
    base = _PREFIXES.sub("", role, count=1)
    return role.removesuffix(base), base


def base_role(role: str) -> str:
    """The role without its ``C-`` and ``R-`` prefixes."""
    return split_role(role)[1]


def is_continuation(role: str) -> bool:
    return role.startswith("C-")


def is_reference(role: str) -> bool:
    return role.startswith("R-")


@_remembered
def is_core(role: str) -> bool:
    """Whether this is a numbered role or ``ARGA``, in any spelling and with any prefix."""
    return _CORE.fullmatch(base_role(role)) is not None


@_remembered
def is_modifier(role: str) -> bool:
    """Whether this is an ``ARGM`` role, in any spelling and with any prefix."""
    return _MODIFIER.fullmatch(base_role(role)) is not None


@_remembered
def split_sense(sense: str) -> tuple[str, str | None]:
    """Parts ``give_up.07`` into ``("give_up", "07")``. A sense with no number gives ``None``."""
    lemma, _, number = sense.rpartition(".")
    return (lemma, number) if lemma and number else (sense, None)
