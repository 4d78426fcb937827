"""UNITED-SRL: parallel text in four languages, with VerbAtlas frames, as spans and as heads."""

import re
from collections.abc import Iterator
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import Corpus, CorpusInfo
from hf_srl.corpora.listing import Listing

_NAMES = {
    "train": "train",
    "train_extra": r"train\.extra",
    "validation": "(?:validation|dev)",
    "test": "test",
}
_ID_COMMENT = re.compile(r"#\s*(united_srl_id|document_id|sentence_id)\s*=\s*(.*\S)")


class UnitedSrl(Corpus):
    info = CorpusInfo(
        name="united_srl",
        title="UNITED-SRL",
        summary=(
            "Parallel sentences in English, Chinese, Spanish and French, with VerbAtlas frames and "
            "roles as spans and as heads. Translations share their ids. Spanish and French have "
            "`train_extra` but no `train`."
        ),
        credit="Tripodi, Conia and Navigli (2021), UniteD-SRL, and the people who labelled it.",
        licence="Its authors give it out on request.",
        licence_id="other",
        restricted=True,
        files="`{EN,ZH,ES,FR}/{span,dependency}/{train,train.extra,validation,test}.conllu`.",
    )
    configs = tuple(
        f"{lang}_{unit}" for lang in ("en", "zh", "es", "fr") for unit in ("span", "dependency")
    )

    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        folder = config.replace("_", "/")
        return {split: listing.one(rf"{folder}/{name}\.conllu") for split, name in _NAMES.items()}

    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        for path in files:
            for sentence in formats.read(path, "united"):
                sentence.id = _shared_id(sentence) or sentence.id
                yield sentence


def _shared_id(sentence: Sentence) -> str | None:
    """An id that is unique in the corpus. ``sentence_id`` alone restarts in each document."""
    matches = map(_ID_COMMENT.match, sentence.comments or [])
    values = {match[1]: match[2] for match in matches if match}
    if "document_id" in values and "sentence_id" in values:
        return f"{values['document_id']}:{values['sentence_id']}"
    return values.get("united_srl_id")
