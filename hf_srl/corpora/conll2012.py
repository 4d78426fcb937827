"""CoNLL-2012 (OntoNotes 5), from the shared task's folders or the fuller formatted release."""

from collections.abc import Iterator
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import Corpus, CorpusInfo
from hf_srl.corpora.listing import Listing
from hf_srl.errors import SrlError

_LANGUAGES = {"en": "english", "zh": "chinese", "ar": "arabic"}


class Conll2012(Corpus):
    info = CorpusInfo(
        name="conll2012",
        title="CoNLL-2012",
        summary="OntoNotes 5's predicates, senses and argument spans, in several genres.",
        credit=(
            "Pradhan et al. (2012), the CoNLL-2012 shared task; annotated by the OntoNotes project."
        ),
        licence="Its words need an OntoNotes 5 licence from the LDC.",
        licence_id="other",
        restricted=True,
        files=(
            "`{train,development,test}/data/<language>/annotations/**/*gold_conll`, which the "
            "release's `skeleton2conll.sh` makes from the `_skel` files and OntoNotes."
        ),
    )
    configs = tuple(_LANGUAGES)

    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        def documents(folder: str) -> list[Path]:
            return _documents(listing, folder, _LANGUAGES[config])

        found = {"train": documents("train"), "validation": documents("development")}
        # The fuller release keeps the shared task's test set beside a larger one of its own.
        if official := documents("conll-2012-test"):
            return found | {"test": official, "test_full": documents("test")}
        return found | {"test": documents("test")}

    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        for path in files:
            yield from formats.read(path, "conll2012")


def _documents(listing: Listing, folder: str, language: str) -> list[Path]:
    inner = f"/{folder}/data/{language}/annotations/"
    releases: dict[str, dict[str, Path]] = {}
    for path in listing.all(rf"{inner[1:]}.+\.(?:v\d+_)?gold_conll"):
        release, _, document = path.as_posix().lower().rpartition(inner)
        releases.setdefault(release, {}).setdefault(document.removesuffix(".gz"), path)
    # Version 9 repeats version 4's test documents.
    chosen = [release for release in releases if not release.endswith("v9/data")] or list(releases)
    if len(chosen) > 1:
        raise SrlError(
            f"{listing.root} holds more than one release of CoNLL-2012 ({', '.join(chosen)}). "
            "Name the folder of the one that you want."
        )
    return list(releases[chosen[0]].values()) if chosen else []
