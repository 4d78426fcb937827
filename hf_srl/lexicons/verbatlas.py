"""VerbAtlas: frames that group verb senses, and the mapping to them from PropBank.

Its licence is non-commercial, so it is read from the user's own copy.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from reprlib import repr as brief

from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath, read_lines
from hf_srl.labels import is_core, respell, split_role, split_sense


@dataclass
class VerbAtlas:
    """The frames of VerbAtlas, and a converter that counts what it cannot convert.

    Attributes:
        roles: Each frame's roles, by the frame's name.
        mapping: For each PropBank roleset, in lower case, its frame and its roles' new names.
    """

    roles: dict[str, list[str]]
    mapping: dict[str, tuple[str, dict[str, str]]]
    unmapped_senses: Counter[str] = field(default_factory=Counter)
    unmapped_roles: Counter[str] = field(default_factory=Counter)

    @classmethod
    def load(cls, folder: StrPath) -> "VerbAtlas":
        """Reads ``VA_frame_info.tsv``, ``VA_frame_pas.tsv`` and ``pb2va.tsv`` below a folder."""
        names = {cells[0]: cells[1] for _, _, cells in _rows(folder, "VA_frame_info.tsv", 2)}
        roles = {cells[0]: cells[1:] for _, _, cells in _rows(folder, "VA_frame_pas.tsv", 1)}
        mapping = {}
        for path, line_number, cells in _rows(folder, "pb2va.tsv", 1):
            pairs = [cell.partition(">")[::2] for cell in cells]
            if not all(new for _, new in pairs) or pairs[0][1] not in names:
                raise FormatError(
                    path,
                    line_number,
                    f"{brief(' '.join(cells))} maps nothing to a known frame. Write it like "
                    "abandon.01>va:0255f A0>Agent, with files of one VerbAtlas release.",
                )
            (roleset, frame), *role_pairs = pairs
            new_roles = {respell(old, "short"): new for old, new in role_pairs}
            mapping[roleset.lower()] = names[frame], new_roles
        return cls({name: roles.get(key, []) for key, name in names.items()}, mapping)

    def convert(self, sentence: Sentence) -> Sentence:
        """A copy with VerbAtlas frames and roles. A label that has no counterpart stays."""
        return replace(sentence, frames=[self._convert(frame) for frame in sentence.frames])

    def _convert(self, frame: Frame) -> Frame:
        sense = (frame.sense or "").lower()
        lemma, number = split_sense(sense)
        # Older PropBank releases leave the particle out: give.07 for give_up.07.
        found = self.mapping.get(sense) or self.mapping.get(f"{lemma.partition('_')[0]}.{number}")
        if found is None:
            self.unmapped_senses[frame.sense or "no sense"] += 1
            return frame
        name, new_roles = found
        arguments = []
        for argument in frame.arguments:
            prefix, base = split_role(argument.role)
            new = new_roles.get(respell(base, "short"))
            if new is None and is_core(base):
                self.unmapped_roles[f"{base} of {frame.sense}"] += 1
            arguments.append(replace(argument, role=prefix + (new or base)))
        return replace(frame, sense=name, lemma=lemma, frame_file=None, arguments=arguments)

    def notes(self) -> list[str]:
        """What kept its PropBank label so far, besides modifiers, which VerbAtlas does not name."""
        return [
            f"{counts.total():,} {things} have no VerbAtlas counterpart and keep their PropBank "
            f"labels, most often {', '.join(name for name, _ in counts.most_common(3))}."
            for things, counts in (
                ("frame(s)", self.unmapped_senses),
                ("numbered argument(s)", self.unmapped_roles),
            )
            if counts
        ]


def _rows(folder: StrPath, name: str, width: int) -> Iterator[tuple[Path, int, list[str]]]:
    path = min(Path(folder).rglob(name), default=None)
    if path is None:
        raise SrlError(f"{folder} has no {name}. Give the folder of VerbAtlas, from verbatlas.org.")
    for line_number, line in enumerate(read_lines(path), 1):
        cells = line.split()
        # The first line states the licence.
        if cells and cells[0] != "VerbAtlas":
            if len(cells) < width:
                raise FormatError(path, line_number, "the frame has no name. Copy the file again.")
            yield path, line_number, cells
