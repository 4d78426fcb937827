"""CoNLL-2009's seven languages."""

from collections.abc import Iterator
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import Corpus, CorpusInfo
from hf_srl.corpora.listing import Listing

_LANGUAGES = {
    "en": "English",
    "de": "German",
    "es": "Spanish",
    "ca": "Catalan",
    "cs": "Czech",
    "zh": "Chinese",
    "ja": "Japanese",
}
_NAMES = {
    "train": "{}-train",
    "validation": "{}-development",
    "test": "evaluation-{}",
    "test_ood": "evaluation-{}-ood",
    "trial": "{}-trial",
}


class Conll2009(Corpus):
    info = CorpusInfo(
        name="conll2009",
        title="CoNLL-2009",
        summary=(
            "Predicates, senses and function-word heads, with dependency trees. Each language "
            "has its own inventory of senses and roles."
        ),
        credit="Hajič et al. (2009), the CoNLL-2009 shared task, and each treebank's authors.",
        licence="It needs a licence from the LDC.",
        licence_id="other",
        restricted=True,
        files=(
            "`CoNLL2009-ST-<Language>-{train,development,trial}.txt` and "
            "`CoNLL2009-ST-evaluation-<Language>[-ood].txt`."
        ),
    )
    configs = tuple(_LANGUAGES)

    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        return {
            split: listing.one(rf"CoNLL2009-ST-{name.format(_LANGUAGES[config])}\.txt")
            for split, name in _NAMES.items()
        }

    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        for path in files:
            yield from formats.read(path, "conll2009")
