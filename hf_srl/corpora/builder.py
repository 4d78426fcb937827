"""The ``datasets`` builder that serves every corpus."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import datasets
import pyarrow as pa
from datasets.builder import Key
from datasets.exceptions import DatasetGenerationError

from hf_srl.corpora.corpus import CorpusInfo, Split
from hf_srl.corpora.schema import SCHEMA, to_tables
from hf_srl.errors import SrlError


class SrlBuilder(datasets.ArrowBasedBuilder):
    """Builds Arrow files from splits, or streams them.

    Its cache is keyed on the contents of the source files and of the code that reads them.
    """

    def __init__(
        self, corpus: CorpusInfo, config: str, splits: Mapping[str, Split], **options: Any
    ) -> None:
        self.corpus, self.sources = corpus, splits
        name = "".join(letter if letter.isalnum() else "_" for letter in corpus.name[-40:])
        super().__init__(dataset_name=name, config_name=config, hash=_key(splits), **options)

    def load(self, split: str | None, streaming: bool, download_mode: str | None) -> Any:
        if streaming:
            return self.as_streaming_dataset(split)
        try:
            with _no_progress_bars():
                self.download_and_prepare(download_mode=download_mode)
        except DatasetGenerationError as error:
            if isinstance(error.__cause__, SrlError):
                raise error.__cause__ from None
            raise
        return self.as_dataset(split)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description=self.corpus.summary,
            citation=self.corpus.credit,
            license=self.corpus.licence,
            features=datasets.Features.from_arrow_schema(SCHEMA),
        )

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name, {"split": name}) for name in self.sources]

    def _generate_tables(self, split: str) -> Iterator[tuple[Key, pa.Table]]:
        number = None
        for number, table in enumerate(to_tables(self.sources[split])):
            yield Key(0, number), table
        if number is None:
            raise SrlError(f"{self.sources[split].files[0]} holds no sentences. Check the file.")


def _key(splits: Mapping[str, Split]) -> str:
    digest = hashlib.sha256(_code_digest())
    for name, split in splits.items():
        digest.update(name.encode())
        for path in split.files:
            with path.open("rb") as file:
                digest.update(bytes(path) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


@cache
def _code_digest() -> bytes:
    package = Path(__file__).parents[1]
    patterns = ("*.py", "formats/*.py", "corpora/*.py")
    modules = sorted(path for pattern in patterns for path in package.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in modules)).digest()


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    had_bars = datasets.is_progress_bar_enabled()
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        if had_bars:
            datasets.enable_progress_bars()
