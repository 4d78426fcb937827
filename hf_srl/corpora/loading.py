"""Loading datasets by name: as ``datasets`` objects for users, as sentences for the package."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import CorpusInfo, DataFiles, Split
from hf_srl.corpora.sources import Source, find_source
from hf_srl.errors import SrlError
from hf_srl.files import StrPath

_SPLIT_NAMES = {"dev": "validation", "devel": "validation", "development": "validation"}


def load_dataset(
    path: StrPath,
    name: str | None = None,
    data_dir: StrPath | None = None,
    data_files: DataFiles | None = None,
    split: str | None = None,
    *,
    config: str | None = None,
    streaming: bool = False,
    cache_dir: StrPath | None = None,
    download_mode: str | None = None,
) -> Any:
    """Loads a dataset whose rows are records, as ``datasets.load_dataset`` would.

    Args:
        path: A corpus (``"hf_srl/xsrl"``, or just ``"xsrl"``), ``"sample"``, a prepared folder or
            Hub dataset, or a file in any supported format.
        name: The config, usually a language. ``config`` is another name for this argument.
        data_dir: The folder that holds the corpus as it was shipped. Without it, the prepared copy
            is read, or else an open corpus is downloaded.
        data_files: Each split's files, where their names are not the publisher's.
        split: One split, or a slice such as ``"train[:100]"``.

    Returns:
        A ``DatasetDict``, or a ``Dataset`` if a split is named. With ``streaming``, their
        iterable counterparts.
    """
    from hf_srl.corpora.builder import SrlBuilder

    config = name or config
    source = find_source(path, data_dir, data_files)
    splits = source.splits(config)
    if isinstance(split, str) and split != "all":
        split = re.sub(
            r"(?<![\[\w])[a-zA-Z]\w*", lambda m: _split_name(source, splits, m[0]), split
        )
    builder = SrlBuilder(
        source.info,
        re.sub(r"\W", "_", config or "default"),
        splits,
        cache_dir=cache_dir and str(cache_dir),
    )
    return builder.load(split, streaming, download_mode)


def load_splits(
    name: StrPath,
    config: str | None = None,
    data_dir: StrPath | None = None,
    data_files: DataFiles | None = None,
) -> dict[str, Split]:
    """Each split as sentences that are read lazily, and anew on each pass.

    Raises:
        SrlError: At once, if the dataset or its files cannot be found.
    """
    return find_source(name, data_dir, data_files).splits(config)


def load_sentences(
    name: StrPath,
    config: str | None = None,
    split: str | None = None,
    data_dir: StrPath | None = None,
    data_files: DataFiles | None = None,
) -> Iterator[Sentence]:
    """The sentences of one split, which need not be named if it is the only one.

    Raises:
        SrlError: At once, if the dataset, its files or the split cannot be found.
    """
    source = find_source(name, data_dir, data_files)
    splits = source.splits(config)
    if split is None and len(splits) == 1:
        return chain.from_iterable(splits.values())
    return iter(splits[_split_name(source, splits, split)])


def config_names(name: StrPath, data_dir: StrPath | None = None) -> list[str]:
    """The dataset's configs. With ``data_dir``, those that have files there."""
    return list(find_source(name, data_dir).configs())


def describe(name: StrPath) -> CorpusInfo:
    """The dataset's title, credit and licence."""
    return find_source(name).info


def _split_name(source: Source, splits: Mapping[str, Split], split: str | None) -> str:
    for candidate in (split, _SPLIT_NAMES.get(split or ""), (split or "").replace(".", "_")):
        if candidate is not None and candidate in splits:
            return candidate
    info = source.info
    problem = f"has no split '{split}'" if split else "has several splits"
    if info.restricted and list(splits) == ["sample"]:
        raise SrlError(
            f"{info.name} {problem}, only 'sample', because your copy of {info.title} has not been "
            f"prepared. Run 'hf-srl data prepare {info.name} --data-dir FOLDER', or give data_dir."
        )
    raise SrlError(f"{info.name} {problem}. Name one of: {', '.join(splits)}.")
