"""Finding a corpus's files by name, at any depth below the user's folder."""

import filecmp
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hf_srl.errors import SrlError
from hf_srl.files import StrPath

_NAMES_SHOWN = 8


@dataclass
class Listing:
    """The files below ``root``, in order."""

    root: Path
    files: list[Path]

    @classmethod
    def below(cls, folder: StrPath) -> "Listing":
        """Lists a folder. Links are followed, and what archivers and editors hide is skipped."""
        root = Path(folder).expanduser().absolute()
        if not root.is_dir():
            raise SrlError(f"{folder} is not a folder. Name the folder of the unpacked corpus.")
        files, visited = [], set()
        for parent, folders, names in os.walk(root, followlinks=True):
            if (real := os.path.realpath(parent)) in visited:
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if _is_visible(name))
            files += [Path(parent, name) for name in names if _is_visible(name)]
        return cls(root, sorted(files))

    @cached_property
    def _names(self) -> list[str]:
        return [path.as_posix() for path in self.files]

    def all(self, pattern: str) -> list[Path]:
        """The files whose path ends in ``pattern``, in any letter case, gzipped or not."""
        ending = re.compile(rf"/(?:{pattern})(?:\.gz)?$", re.IGNORECASE)
        return [p for p, name in zip(self.files, self._names, strict=True) if ending.search(name)]

    def one(self, pattern: str) -> list[Path]:
        """The file that matches, as a list of one or none."""
        return only_copy(self.all(pattern))

    def summary(self) -> str:
        if not self.files:
            return "The folder is empty."
        names = [str(path.relative_to(self.root)) for path in self.files[:_NAMES_SHOWN]]
        rest = len(self.files) - len(names)
        return f"It holds {', '.join(names)}" + (f" and {rest:,} more." if rest else ".")


def only_copy(paths: list[Path]) -> list[Path]:
    """The first of several candidates for one file, if they are copies of each other."""
    # An unpacked file often lies beside its gzipped original.
    paths = [p for p in paths if not (p.suffix == ".gz" and p.with_suffix("") in paths)]
    for other in paths[1:]:
        if not filecmp.cmp(paths[0], other, shallow=False):
            raise SrlError(
                f"Both {paths[0]} and {other} could be meant, and they differ. Name a folder that "
                "holds only one of them, or name the files with data_files."
            )
    return paths[:1]


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX" and not name.endswith("~")
