"""Universal Propositions 1.0, and 2.0 joined with the treebanks that hold its words."""

import re
from collections.abc import Iterator
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import Corpus, CorpusInfo, choose_config
from hf_srl.corpora.downloads import Repository
from hf_srl.corpora.listing import Listing
from hf_srl.errors import SrlError

_VERSION_1 = Repository("UniversalPropositions/UP-1.0", "b955f2aa8295834fcd0256c131de641116a8443a")
_TREEBANKS = {
    "en": "UP_English-EWT/en_ewt",
    "de": "UP_German/de",
    "fr": "UP_French/fr",
    "es": "UP_Spanish/es",
    "es_ancora": "UP_Spanish-AnCora/es_ancora",
    "zh": "UP_Chinese/zh",
    "it": "UP_Italian/it",
    "fi": "UP_Finnish/fi",
    "pt": "UP_Portuguese-Bosque/pt_bosque",
}
_SPLITS = {"train": "train", "validation": "dev", "test": "test"}
_VERSION_2_CONFIG = re.compile(r"v2_([a-z]+_[a-z0-9]+)")


class UniversalPropositions(Corpus):
    info = CorpusInfo(
        name="up",
        title="Universal Propositions",
        summary=(
            "English PropBank senses and content-word heads on Universal Dependencies treebanks. "
            "Outside English the labels were projected automatically, and are sparse. A config "
            "such as `de` is version 1.0. One such as `v2_de_gsd` is version 2.0, which adds "
            "spans and is read from `data_dir`."
        ),
        credit=(
            "Akbik et al. (2015) and Jindal et al. (2022), the Universal Propositions project, and "
            "the authors of each Universal Dependencies treebank."
        ),
        licence=(
            "CDLA-Sharing-1.0, over each treebank's own licence. Some of those are non-commercial."
        ),
        licence_id="cdla-sharing-1.0",
        files=(
            "`<language>-up-{train,dev,test}.conllu` for 1.0, and `<treebank>-up-*.conllup` "
            "with `<treebank>-ud-*.conllu` of UD 2.9 for 2.0."
        ),
    )
    configs = tuple(_TREEBANKS)

    def check_config(self, config: str | None) -> str:
        if config and _VERSION_2_CONFIG.fullmatch(config.lower()):
            return config.lower()
        return choose_config(self.info.name, config, (*self.configs, "v2_<language>_<treebank>"))

    def configs_in(self, listing: Listing) -> list[str]:
        paths = listing.all(r"[a-z]+_[a-z0-9]+-up-(?:train|dev|test)\.conllup")
        treebanks = {path.name.lower().partition("-")[0] for path in paths}
        return super().configs_in(listing) + [f"v2_{name}" for name in sorted(treebanks)]

    def download(self, config: str) -> Listing:
        if config not in _TREEBANKS:
            raise SrlError(
                f"{config} is read from data_dir. Put the treebank's .conllup files from "
                "Universal Propositions 2.0 and its .conllu files from UD 2.9 in one folder, and "
                "name that."
            )
        files = [_VERSION_1.file(f"{_TREEBANKS[config]}-up-{n}.conllu") for n in _SPLITS.values()]
        return Listing(files[0].parent, files)

    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        if config not in _TREEBANKS:
            treebank = config.removeprefix("v2_")
            return {split: _version_2(listing, treebank, name) for split, name in _SPLITS.items()}
        stem = Path(_TREEBANKS[config]).name
        return {split: listing.one(rf"{stem}-up-{name}\.conllu") for split, name in _SPLITS.items()}

    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        if config in _TREEBANKS:
            for path in files:
                yield from formats.read(path, "up1")
            return
        roles = [path for path in files if ".conllup" in path.name.lower()]
        trees = [path for path in files if path not in roles]
        if len(roles) != 1 or len(trees) != 1:
            raise SrlError(f"Give the split '{split}' one .conllup file and its UD .conllu file.")
        yield from formats.read(roles[0], "up2", treebank=trees[0])


def _version_2(listing: Listing, treebank: str, split: str) -> list[Path]:
    roles = listing.one(rf"{treebank}-up-{split}\.conllup")
    trees = listing.one(rf"{treebank}-ud-{split}\.conllu") if roles else []
    if roles and not trees:
        raise SrlError(
            f"{roles[0]} has no words of its own. Put {treebank}-ud-{split}.conllu from UD 2.9 "
            f"anywhere below {listing.root}."
        )
    return roles + trees
