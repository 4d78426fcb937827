"""Datasets stored as Parquet files and a card, which the stock ``datasets`` library reads."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hf_srl.annotation import Sentence
from hf_srl.corpora.cards import CARD_NAME, Card, StoredSplit, read_card
from hf_srl.corpora.corpus import CorpusInfo, Split
from hf_srl.corpora.schema import FORMAT_VERSION, ROWS_PER_TABLE, SCHEMA, to_tables
from hf_srl.errors import SrlError
from hf_srl.files import StrPath, atomic_output
from hf_srl.home import cache_root, lock_for

Configs = Mapping[str, Mapping[str, Iterable[Sentence]]]

_PACKAGE = Path(__file__).resolve().parents[1]


def prepared_folder(name: str) -> Path:
    """Where a corpus is prepared unless the user names a folder."""
    return cache_root().absolute() / "datasets" / name


def save_dataset(
    configs: Configs, folder: StrPath, info: CorpusInfo | None = None, location: str | None = None
) -> Card:
    """Stores ``{config: {split: sentences}}``, whole or not at all.

    Configs that the folder already holds are replaced if named, and otherwise kept.

    Args:
        info: What the card says. By default it has the folder's name and nothing else.
        location: The path that the card's example loads.
    """
    target = Path(folder).expanduser().resolve()
    info = info or CorpusInfo(target.name, target.name)
    _check_request(configs, target, info)
    is_new = not target.exists()
    target.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".hf-srl-", dir=target) as scratch:
            draft = Path(scratch)
            _hide_from_git(draft, ["*"])  # A killed process leaves the draft behind.
            written = {
                config: {
                    split: _write(rows, draft, config, split) for split, rows in splits.items()
                }
                for config, splits in configs.items()
            }
            return _install(Card(info, written), draft, target, location)
    except BaseException:
        if is_new:
            with suppress(OSError):
                target.rmdir()
        raise


def merge_cards(new: Card, path: Path, place: StrPath) -> tuple[Card, set[str]]:
    """Adds ``new`` to the card at ``path``, if there is one.

    Returns:
        The joint card, and the files that it no longer lists.

    Raises:
        SrlError: ``place`` holds something other than this dataset.
    """
    old = read_card(path)
    if old is None and not path.exists():
        return new, set()
    if old is None or old.info.name != new.info.name:
        holds = f"the dataset {old.info.name}" if old else f"a {CARD_NAME} of its own"
        raise SrlError(f"{place} holds {holds}, which would be overwritten. Choose another place.")
    merged = Card(new.info, old.configs | new.configs)
    return merged, old.paths() - merged.paths()


def stored_split(path: Path) -> Split:
    if not path.is_file():
        raise SrlError(f"{path} is missing, though its card lists it. Prepare the dataset again.")
    return Split((path,), partial(_read, path))


def _check_request(configs: Configs, target: Path, info: CorpusInfo) -> None:
    if not configs or not all(configs.values()):
        raise SrlError("There is nothing to store. Give each config at least one split.")
    for config, splits in configs.items():
        for name in (config.replace("-", "_"), *splits):
            if not name.isidentifier():
                raise SrlError(
                    f"'{name}' cannot name a config or split. Use letters, digits and underscores."
                )
    if info.restricted and target.is_relative_to(_PACKAGE):
        raise SrlError(
            f"{target} is inside the hf_srl package, where licensed data could end up in a wheel. "
            "Choose another folder, or none."
        )
    if target.exists() and not target.is_dir():
        raise SrlError(f"{target} is a file. Name a folder.")
    merge_cards(Card(info), target / CARD_NAME, target)


def _write(sentences: Iterable[Sentence], folder: Path, config: str, split: str) -> StoredSplit:
    draft = folder / "draft"
    rows = predicates = arguments = 0
    schema = SCHEMA.with_metadata({"hf_srl_format_version": str(FORMAT_VERSION)})
    with pq.ParquetWriter(draft, schema, compression="zstd") as writer:
        for table in to_tables(sentences):
            writer.write_table(table)
            frames = pc.list_flatten(table["frames"])
            rows += len(table)
            predicates += len(frames)
            arguments += len(pc.list_flatten(pc.struct_field(frames, "arguments")))
    if not rows:
        raise SrlError(f"The split '{split}' of '{config}' has no sentences. Check its files.")
    # The datasets library caches by file name, so new content must have a new name.
    with draft.open("rb") as file:
        name = f"{config}/{split}-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}.parquet"
    (folder / config).mkdir(exist_ok=True)
    draft.replace(folder / name)
    return StoredSplit(name, rows, predicates, arguments)


def _install(new: Card, draft: Path, target: Path, location: str | None) -> Card:
    """Moves files into place. Replacing the card, which comes last, is what makes them count."""
    with lock_for(target):
        card, replaced = merge_cards(new, target / CARD_NAME, target)
        if card.info.restricted:
            _hide_from_git(target, [f"/{CARD_NAME}", *(f"/{c}/*.parquet" for c in card.configs)])
        for name in new.paths():
            (target / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(target / name)
        with atomic_output(target / CARD_NAME) as file:
            file.write(card.text(location) if location else card.text())
        for name in replaced:
            (target / name).unlink(missing_ok=True)
    return card


def _hide_from_git(folder: Path, patterns: list[str]) -> None:
    path = folder / ".gitignore"
    lines = path.read_text("utf-8").splitlines() if path.exists() else ["/.gitignore"]
    lines += [pattern for pattern in patterns if pattern not in lines]
    path.write_text("\n".join(lines) + "\n", "utf-8")


def _read(path: Path) -> Iterator[Sentence]:
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(ROWS_PER_TABLE):
                yield from map(Sentence.from_record, batch.to_pylist())
    except (pa.ArrowException, OSError, SrlError) as error:
        raise SrlError(f"Cannot read {path}: {error} Prepare the dataset again.") from None
