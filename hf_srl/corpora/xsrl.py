"""X-SRL: the English CoNLL-2009 corpus, translated and projected into three languages."""

import re
from collections.abc import Iterator, Mapping, Set
from functools import partial
from itertools import count, zip_longest
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import Corpus, CorpusInfo, Split
from hf_srl.corpora.listing import Listing, only_copy
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import read_lines

_LANGUAGE_WORDS = {
    "en": {"en", "eng", "english"},
    "de": {"de", "deu", "ger", "german"},
    "fr": {"fr", "fra", "fre", "french"},
    "es": {"es", "spa", "spanish"},
}
_SPLIT_WORDS = {
    "train": {"train", "training"},
    "validation": {"dev", "devel", "development", "valid", "validation"},
    "test": {"test", "evaluation"},
    "trial": {"trial", "mini"},
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class XSrl(Corpus):
    info = CorpusInfo(
        name="xsrl",
        title="X-SRL",
        summary=(
            "The verbal predicates of English CoNLL-2009, with machine translations into German, "
            "French and Spanish that bear the same English PropBank labels on function-word heads. "
            "Translations share their ids. Until you prepare your copy, the only split is "
            "`sample`: invented, model-labelled sentences that are no part of X-SRL."
        ),
        credit="Daza and Frank (2020), X-SRL, distributed as LDC2021T09.",
        licence="It needs a licence from the LDC.",
        licence_id="other",
        restricted=True,
        files=(
            "`.conll` or `.txt` files with a language (`de`, `German`) and a split (`train`, "
            "`dev`, `test`, `trial`) in their path, each with its `.id_ref` if it has one."
        ),
    )
    configs = tuple(_LANGUAGE_WORDS)

    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {split: [] for split in _SPLIT_WORDS}
        for path in listing.all(r"[^/]+\.(?:conll\w*|txt|tsv|populated)"):
            parts = path.parts[max(len(listing.root.parts) - 1, 0) :]
            split = _named(parts, _SPLIT_WORDS)
            if split and _named(parts, _LANGUAGE_WORDS) == config:
                found[split].append(path)
        return {split: only_copy(_labelled(paths)) for split, paths in found.items()}

    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        for path in files:
            yield from formats.read(path, "xsrl")

    def open(self, config: str, split: str, files: list[Path], listing: Listing) -> Split:
        references = [found for path in files if (found := _reference_file(path))]
        english = [] if references or config == "en" else self.find("en", listing).get(split, [])
        read = partial(self._parallel, config, split, files, references, english)
        return Split((*files, *references, *english), read)

    def _parallel(
        self,
        config: str,
        split: str,
        files: list[Path],
        references: list[Path],
        english: list[Path],
    ) -> Iterator[Sentence]:
        """Names each sentence after the position of the English one that it translates."""
        sentences = self.read(config, split, files)
        # A translation with gaps and no .id_ref must not claim ids that belong to other sentences.
        has_gaps = english and _count_sentences(english) != _count_sentences(files)
        prefix = f"{split}-{config}" if has_gaps else split
        pairs = (
            zip_longest(sentences, _english_positions(references))
            if references
            else zip(sentences, count())
        )
        for sentence, position in pairs:
            if sentence is None or position is None:
                raise SrlError(
                    f"{references[0]} does not have one line for each sentence of {files[0]}. "
                    "Restore both from the release."
                )
            sentence.id, sentence.lang = f"{prefix}-{position}", config
            yield sentence


def _named(parts: tuple[str, ...], choices: Mapping[str, Set[str]]) -> str | None:
    """The choice that a path names last, so that ``en-de/train.de`` is German."""
    words = [word.lower() for part in parts for word in _WORD.findall(part)]
    return next((key for word in reversed(words) for key in choices if word in choices[key]), None)


def _labelled(paths: list[Path]) -> list[Path]:
    """Leaves out plain text that lies beside a CoNLL file."""
    return [path for path in paths if ".conll" in path.name.lower()] or paths


def _reference_file(path: Path) -> Path | None:
    plain = path.with_name(path.name.removesuffix(".gz"))
    candidates = (Path(f"{plain}.id_ref"), plain.with_suffix(".id_ref"))
    return next(filter(Path.is_file, candidates), None)


def _english_positions(paths: list[Path]) -> Iterator[int]:
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            if line.strip():
                index = re.split(r"\s", line.lstrip(" "), maxsplit=1)[0]
                if not index.isdecimal():
                    raise FormatError(
                        path,
                        number,
                        "expected the English sentence's index, then quality and text.",
                    )
                yield int(index)


def _count_sentences(paths: list[Path]) -> int:
    return sum(line.split(maxsplit=1)[:1] == ["1"] for path in paths for line in read_lines(path))
