"""CoNLL-2005, merged into one file a split or in the release's separate layers."""

from collections.abc import Iterator
from itertools import chain, groupby, zip_longest
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import Corpus, CorpusInfo
from hf_srl.corpora.listing import Listing, only_copy
from hf_srl.errors import SrlError
from hf_srl.files import read_lines

# Each split's merged file, and its folder in the release.
_NAMES = {
    "train": (r"train-set", r"train"),
    "validation": (r"dev(?:el)?-set", r"devel"),
    "test": (r"test\.wsj", r"test\.wsj"),
    "test_brown": (r"test\.brown", r"test\.brown"),
}


class Conll2005(Corpus):
    info = CorpusInfo(
        name="conll2005",
        title="CoNLL-2005",
        summary=(
            "PropBank's verbal predicates and argument spans on the Wall Street Journal, with "
            "a second test set from the Brown corpus."
        ),
        credit=(
            "Carreras and Màrquez (2005), the CoNLL-2005 shared task; annotated by the PropBank "
            "project on the Penn Treebank."
        ),
        licence="Its words need a Penn Treebank licence from the LDC.",
        licence_id="other",
        restricted=True,
        files=(
            "`train-set.gz`, `dev-set.gz`, `test.wsj.gz` and `test.brown.gz`, or the release's "
            "`{train,devel,test.wsj,test.brown}/{words,props}/*.gz`."
        ),
    )
    configs = ("en",)

    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        return {
            split: listing.one(rf"{merged}(?:\.txt)?") or _layer_files(listing, folder)
            for split, (merged, folder) in _NAMES.items()
        }

    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        words = {_section(path): path for path in files if _layer(path) == "words"}
        return chain.from_iterable(
            _with_words(path, words.get(_section(path)))
            for path in files
            if _layer(path) != "words"
        )


def _layer_files(listing: Listing, folder: str) -> list[Path]:
    candidates: dict[tuple[str, str], list[Path]] = {}
    for path in listing.all(rf"{folder}/(?:words|props)/[^/]+\.(?:words|props)"):
        candidates.setdefault((_section(path), _layer(path)), []).append(path)
    for (section, layer), paths in candidates.items():
        other = "words" if layer == "props" else "props"
        if (section, other) not in candidates:
            raise SrlError(
                f"{paths[0]} has no {section}.{other}.gz to go with it. The release holds the "
                "props, and the words come from your Penn Treebank. Add the missing file."
            )
    return [only_copy(paths)[0] for _, paths in sorted(candidates.items())]


def _layer(path: Path) -> str:
    return path.name.lower().removesuffix(".gz").rpartition(".")[2]


def _section(path: Path) -> str:
    return path.name.lower().removesuffix(".gz").rpartition(".")[0]


def _with_words(props: Path, words: Path | None) -> Iterator[Sentence]:
    sentences = formats.read(props, "conll2005")
    if words is None:
        yield from sentences
        return
    lines = map(str.strip, read_lines(words))
    blocks = (list(block) for filled, block in groupby(lines, key=bool) if filled)
    for number, (sentence, block) in enumerate(zip_longest(sentences, blocks), 1):
        if sentence is None or block is None or len(block) != len(sentence.words):
            raise SrlError(
                f"{words} and {props} do not line up from sentence {number} on. Make the words "
                "file again from the same section of the Treebank."
            )
        sentence.words = block
        yield sentence
