"""Rewrites what is generated: the cards in this folder, and the sample in hf_srl/xsrl/."""

from pathlib import Path

from hf_srl.corpora import load_splits, sample, save_dataset
from hf_srl.corpora.cards import corpus_card
from hf_srl.corpora.catalogue import CORPORA, INFOS


def rebuild(root: Path) -> None:
    for name, info in INFOS.items():
        configs = CORPORA[name].configs if name in CORPORA else sample.LANGUAGES
        (root / "dataset_scripts" / f"{name}.md").write_text(corpus_card(info, configs), "utf-8")
    splits = {lang: load_splits("hf_srl/sample", lang) for lang in sample.LANGUAGES}
    save_dataset(splits, root / "hf_srl" / "xsrl", sample.INFO, location="hf_srl/xsrl")


if __name__ == "__main__":
    rebuild(Path(__file__).parents[1])
