"""The field's corpora as datasets with one schema."""

from hf_srl.corpora.corpus import CorpusInfo, Split
from hf_srl.corpora.loading import config_names, describe, load_dataset, load_sentences, load_splits
from hf_srl.corpora.storage import save_dataset

__all__ = [
    "CorpusInfo",
    "Split",
    "config_names",
    "describe",
    "load_dataset",
    "load_sentences",
    "load_splits",
    "save_dataset",
]
