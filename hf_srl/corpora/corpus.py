"""What every corpus has in common: its description, and the way from files to splits."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from glob import glob
from os import PathLike
from pathlib import Path

from hf_srl.annotation import Sentence
from hf_srl.corpora.listing import Listing
from hf_srl.errors import SrlError
from hf_srl.files import StrPath

Paths = StrPath | Sequence[StrPath]
DataFiles = Paths | Mapping[str, Paths]


@dataclass(frozen=True)
class CorpusInfo:
    """What dataset cards and model cards say about a corpus.

    Attributes:
        licence_id: The Hub's identifier for the licence.
        restricted: The data may not be passed on.
        files: The files that are looked for below ``data_dir``, in words.
    """

    name: str
    title: str
    summary: str = ""
    credit: str = ""
    licence: str = "Not stated."
    licence_id: str = "unknown"
    restricted: bool = False
    files: str = ""


@dataclass(frozen=True)
class Split:
    """Sentences that are read anew on each pass, and the files that they depend on."""

    files: tuple[Path, ...]
    read: Callable[[], Iterator[Sentence]]

    def __iter__(self) -> Iterator[Sentence]:
        return self.read()


class Corpus(ABC):
    """Finds a corpus's files, as its publisher lays them out, and reads them."""

    info: CorpusInfo
    configs: tuple[str, ...]

    @abstractmethod
    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        """The files of each split. A split that is not there has none."""

    @abstractmethod
    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        """The sentences of one split."""

    def download(self, config: str) -> Listing:
        """Fetches an open corpus."""
        raise SrlError(
            f"{self.info.title} cannot be downloaded: {self.info.licence} Name the folder that "
            f"holds your copy with data_dir, or run 'hf-srl data prepare {self.info.name} "
            "--data-dir FOLDER' once."
        )

    def check_config(self, config: str | None) -> str:
        return choose_config(self.info.name, config, self.configs)

    def configs_in(self, listing: Listing) -> list[str]:
        """The configs that have files in the listing."""
        return [config for config in self.configs if any(self.find(config, listing).values())]

    def require_configs_in(self, listing: Listing) -> list[str]:
        if configs := self.configs_in(listing):
            return configs
        raise self._not_found(listing)

    def open(self, config: str, split: str, files: list[Path], listing: Listing) -> Split:
        return Split(tuple(files), partial(self._identified, config, split, files))

    def splits(
        self, config: str, data_dir: StrPath | None, data_files: DataFiles | None
    ) -> dict[str, Split]:
        """The splits from the user's files or, if none are named, from a download."""
        if data_files is not None:
            found = _named_files(data_files, data_dir)
            listing = Listing(Path(), [path for files in found.values() for path in files])
        else:
            listing = self.download(config) if data_dir is None else Listing.below(data_dir)
            found = {split: files for split, files in self.find(config, listing).items() if files}
        if not found:
            raise self._not_found(listing, config)
        return {split: self.open(config, split, files, listing) for split, files in found.items()}

    def _not_found(self, listing: Listing, config: str | None = None) -> SrlError:
        wanted = f"{self.info.title} ({config})" if config else self.info.title
        if others := self.configs_in(listing):
            present = f"It has files for: {', '.join(others)}."
        else:
            present = listing.summary()
        return SrlError(
            f"Found no files of {wanted} below {listing.root}. {present} Expected: "
            f"{self.info.files.replace('`', '')} Name another folder, or the files themselves "
            "with data_files."
        )

    def _identified(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        return identify(self.read(config, split, files), language_of(config), split)


def identify(sentences: Iterable[Sentence], lang: str | None, split: str) -> Iterator[Sentence]:
    """Gives sentences their language and, where their file has none, an id."""
    for index, sentence in enumerate(sentences):
        sentence.lang = lang
        sentence.id = sentence.id or f"{split}-{index}"
        yield sentence


def language_of(config: str) -> str | None:
    """The two-letter language code among the parts of a config's name."""
    return next((part for part in config.split("_") if len(part) == 2 and part.isalpha()), None)


def choose_config(name: str, config: str | None, configs: Sequence[str]) -> str:
    """The config that ``config`` names. It may be left out where there is only one."""
    if config is None and len(configs) == 1:
        return configs[0]
    if config is None:
        raise SrlError(f"{name} has several configs. Name one of: {', '.join(configs)}.")
    for known in configs:
        if known.lower().replace("-", "_") == config.lower().replace("-", "_").replace(".", "_"):
            return known
    raise SrlError(f"{name} has no config '{config}'. Name one of: {', '.join(configs)}.")


def _named_files(data_files: DataFiles, data_dir: StrPath | None) -> dict[str, list[Path]]:
    # As in the datasets library, files that are given no split are "train".
    by_split = data_files if isinstance(data_files, Mapping) else {"train": data_files}
    found: dict[str, list[Path]] = {}
    for split, names in by_split.items():
        if not split.isidentifier():
            raise SrlError(f"'{split}' cannot name a split. Use letters, digits and underscores.")
        for name in [names] if isinstance(names, str | PathLike) else names:
            path = Path(data_dir or "", Path(name).expanduser()).expanduser().absolute()
            matches = [path] if path.is_file() else sorted(map(Path, glob(str(path))))  # noqa: PTH207
            if not matches:
                raise SrlError(f"Found no file {path} for the split '{split}'. Check the path.")
            found.setdefault(split, []).extend(matches)
    return found
