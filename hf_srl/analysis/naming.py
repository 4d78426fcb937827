"""Short names for the corpora that an analysis sets side by side."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from hf_srl.errors import SrlError
from hf_srl.scoring.pairing import Corpus


def named_corpora(given: Sequence[Corpus | Mapping[str, Corpus]], kind: str) -> dict[str, Corpus]:
    """Names each corpus by its key, by the end of its path, or by its number."""
    entries: list[tuple[str, Corpus]] = []
    paths = [Path(item) for item in given if isinstance(item, str | PathLike)]
    for item in given:
        if isinstance(item, Mapping):
            if "words" in item:
                raise SrlError("Expected a file or a list of records. Put a record in a list.")
            entries += item.items()
        elif isinstance(item, str | PathLike):
            entries.append((_shortest_name(Path(item), paths), item))
        else:
            entries.append((f"{kind} {len(entries) + 1}", item))
    if not entries:
        raise SrlError(f"No {kind} was given. Give at least one.")
    named: dict[str, Corpus] = {}
    for number, (name, corpus) in enumerate(entries, 1):
        named[f"{name} ({number})" if name in named else name] = corpus
    return named


def _shortest_name(path: Path, paths: Sequence[Path]) -> str:
    for depth in range(1, len(path.parts)):
        if all(other == path or other.parts[-depth:] != path.parts[-depth:] for other in paths):
            return str(Path(*path.parts[-depth:]))
    return str(path)
