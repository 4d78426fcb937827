"""PropBank's frame files: rolesets, the words that evoke them, and their annotated examples."""

import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path, PurePosixPath
from typing import Any

from lxml import etree

from hf_srl import limits
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath
from hf_srl.labels import base_role, respell

# Empty elements of the Penn Treebank, such as *PRO*, *trace*-1 and [*T*-2].
_TRACE = re.compile(r"\[?\*(?:[A-Za-z0-9?]+\*)?(?:-\d+)?\]?(?:-\d+)?|\[0\](?:-\d+)?")
_ROLE = re.compile(r"(?:[CR]-)?ARG(?:[0-9A]|M-[A-Z]{3})")
_ROLESET_TAG = re.compile(rb"<roleset\s")


@dataclass(frozen=True, slots=True)
class Alias:
    """A lemma that evokes a roleset. ``pos`` is ``v``, ``n``, ``j``, ``l`` (light verb), ..."""

    text: str
    pos: str


@dataclass(frozen=True, slots=True)
class Role:
    """What ``ARG{number}`` means in a roleset. ``function`` is a tag such as ``PAG`` or ``GOL``."""

    number: str
    function: str
    description: str

    @property
    def label(self) -> str:
        return f"ARGM-{self.function}" if self.number == "M" else f"ARG{self.number}"


@dataclass(frozen=True, slots=True)
class Roleset:
    """One sense, such as ``abandon.01``, whose ``name`` is "leave behind"."""

    id: str
    name: str
    aliases: tuple[Alias, ...]
    roles: tuple[Role, ...]

    def meaning(self, role: str) -> str | None:
        """What a role, in either spelling and with any prefix, stands for in this sense."""
        label = respell(base_role(role), "long")
        return next((own.description for own in self.roles if own.label == label), None)


def read_rolesets(path: StrPath) -> dict[str, Roleset]:
    """The rolesets by id, from a folder of frame files, a ``.tar.gz`` of one, or one file."""
    return {
        element.get("id"): Roleset(
            element.get("id"),
            element.get("name", ""),
            _aliases(element),
            tuple(
                Role(role.get("n", "").upper(), role.get("f", "").upper(), role.get("descr", ""))
                for role in element.iterfind("roles/role")
            ),
        )
        for element in _roleset_elements(path)
    }


def _aliases(roleset: Any) -> tuple[Alias, ...]:
    aliases = roleset.iterfind("aliases/alias")
    return tuple(Alias(a.text.strip(), a.get("pos", "")) for a in aliases if a.text)


def read_examples(path: StrPath, skipped: Counter[str] | None = None) -> Iterator[Sentence]:
    """The annotated examples, as ``partial`` sentences of one frame each.

    Every position is checked against the text that the file quotes for it. A wrong one is mended
    if that text occurs just once, and otherwise the example is skipped.

    Args:
        skipped: Counts the skipped examples by reason.
    """
    for roleset in _roleset_elements(path):
        kinds = {alias.pos for alias in _aliases(roleset)}
        is_verb = None if "v" in kinds and len(kinds) > 1 else "v" in kinds
        for number, example in enumerate(roleset.iterfind("example"), 1):
            try:
                sentence = _read_example(example, roleset.get("id"))
            except _UnusableError as reason:
                if skipped is not None:
                    skipped[str(reason)] += 1
                continue
            sentence.id = f"{roleset.get('id')}:{number}"
            sentence.frames[0].is_verb = is_verb
            yield sentence


class _UnusableError(Exception):
    pass


def _read_example(example: Any, sense: str) -> Sentence:
    tokens = (example.findtext("text") or "").split()
    relations = example.findall("propbank/rel")
    if not tokens or len(relations) != 1:
        raise _UnusableError("no annotation")
    if len(tokens) > limits.MAX_WORDS_PER_SENTENCE:
        raise _UnusableError("too long")
    # Traces are dropped. This maps each token to the number of words before it.
    is_word = [not _TRACE.fullmatch(token) for token in tokens]
    before = [0, *accumulate(is_word)]
    words = [token for token, kept in zip(tokens, is_word, strict=True) if kept]
    if any("*" in word or (word[0] == "[" and len(word) > 1) for word in words):
        raise _UnusableError("markup in the text")
    verb = [before[place] for place in _predicate_places(relations[0], tokens) if is_word[place]]
    if not verb:
        raise _UnusableError("a predicate that is not in the text")
    frame = Frame(verb[0], sense, predicate_words=verb if len(verb) > 1 else None)
    for element in example.iterfind("propbank/arg"):
        quoted = (element.text or "").split()
        if all(map(_TRACE.fullmatch, quoted)):
            raise _UnusableError("a trace as an argument")
        if not _ROLE.fullmatch(role := element.get("type", "").upper()):
            raise _UnusableError("an unknown role")
        start = _locate(quoted, tokens, element.get("start", ""))
        frame.arguments.append(Argument(role, before[start], before[start + len(quoted)]))
    frame.arguments.sort(key=lambda argument: argument.start or 0)
    spans = sorted((a.start or 0, a.end or 0) for a in [*frame.arguments, *frame.verb_pieces()])
    if any(left[1] > right[0] for left, right in pairwise(spans)):
        raise _UnusableError("overlapping spans")
    return Sentence(words, [frame], lang="en", partial=True)


def _predicate_places(relation: Any, tokens: list[str]) -> list[int]:
    quoted, places = (relation.text or "").split(), relation.get("relloc", "").split()
    if len(places) != len(quoted):
        places = [""] * len(quoted)
    return sorted({_locate([w], tokens, place) for w, place in zip(quoted, places, strict=True)})


def _locate(quoted: list[str], tokens: list[str], stated: str) -> int:
    def stands_at(start: int) -> bool:
        return tokens[start : start + len(quoted)] == quoted

    if stated.isdecimal() and len(stated) < 10 and stands_at(int(stated)):
        return int(stated)
    starts = list(filter(stands_at, range(len(tokens))))
    if len(starts) != 1:
        raise _UnusableError("a position that does not match the text")
    return starts[0]


def _roleset_elements(path: StrPath) -> Iterator[Any]:
    found = False
    for name, content in _frame_files(Path(path)):
        for element in _parse(name, content):
            found = True
            yield element
    if not found:
        raise SrlError(
            f"{path} holds no PropBank frame files. Give the frames folder of "
            "github.com/propbank/propbank-frames, or a .tar.gz of it."
        )


def _parse(name: str, content: bytes) -> list[Any]:
    if b"<frameset" not in content:
        return []
    # The release has files with slips such as an unmatched tag, from which their rolesets recover.
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(content, parser)
    rolesets = [] if root is None else [e for e in root.iter("roleset") if e.get("id")]
    whole = b"</frameset>" in content and len(rolesets) == len(_ROLESET_TAG.findall(content))
    if parser.error_log and not whole:
        error = parser.error_log[0]
        raise FormatError(name, error.line, f"{error.message}. Mend the XML, or copy it again.")
    return rolesets


def _frame_files(path: Path) -> Iterator[tuple[str, bytes]]:
    try:
        if path.is_dir():
            # The repository also has AMR's rolesets, beside the folder of PropBank's own.
            folder = path / "frames" if (path / "frames").is_dir() else path
            yield from ((str(file), file.read_bytes()) for file in sorted(folder.rglob("*.xml")))
        elif path.suffix.lower() == ".xml":
            yield str(path), path.read_bytes()
        else:
            yield from _archived_files(path)
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise SrlError(
            f"Cannot read frame files from {path}: {getattr(error, 'strerror', None) or error}. "
            "Give a folder of them, or a whole .tar.gz."
        ) from None


def _archived_files(path: Path) -> Iterator[tuple[str, bytes]]:
    room = limits.decompressed_limit(path.stat().st_size)
    with tarfile.open(path, "r|*") as archive:
        for member in archive:
            room -= member.size + tarfile.BLOCKSIZE
            if room < 0:
                raise SrlError(f"{path} expands past the limit. If that is meant, unpack it first.")
            name = PurePosixPath(member.name)
            is_frame_file = name.suffix == ".xml" and not name.name.startswith((".", "AMR"))
            if is_frame_file and member.isfile() and (file := archive.extractfile(member)):
                yield f"{path}/{name}", file.read()
