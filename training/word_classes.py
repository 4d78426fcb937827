"""Trains the layer that reads part-of-speech tags off the default aligner's states.

    python training/word_classes.py TRAIN.conllu... [--dev DEV.conllu...]

The shipped layer was trained on the five PUD treebanks (de, en, es, fr, zh), French Sequoia and
English EWT, of which it takes the first 1,000 sentences each.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.projection import Aligner, word_classes

SENTENCES_PER_FILE = 1000


def as_written(sentence: Sentence) -> tuple[list[str], list[str]]:
    """Words and tags with contractions such as ``zum`` and ``del`` whole, as raw text has them."""
    words, tags = list(sentence.words), list(sentence.upos)
    for row in reversed(sentence.extra_rows or []):
        first, is_range, last = row.cells[0].partition("-")
        if is_range and tags[int(first) - 1] == "ADP":
            words[int(first) - 1 : int(last)] = [row.cells[1]]
            tags[int(first) - 1 : int(last)] = ["ADP"]
    return words, tags


def examples(aligner: Aligner, path: Path, limit: int) -> tuple[torch.Tensor, list[str]]:
    sentences = islice(formats.read(path, "conllu"), limit)
    rows = [as_written(s) if n % 2 else (s.words, s.upos) for n, s in enumerate(sentences)]
    encoded = aligner.encode([words for words, _ in rows])
    features = np.vstack([word_classes.word_features(*sentence) for sentence in encoded])
    return torch.from_numpy(features), [tag for _, tags in rows for tag in tags]


def fit(features: torch.Tensor, targets: torch.Tensor, classes: int) -> torch.nn.Linear:
    torch.manual_seed(0)
    layer = torch.nn.Linear(features.shape[1], classes)
    batches = [b for _ in range(12) for b in torch.randperm(len(targets)).split(256)]
    optimizer = torch.optim.AdamW(layer.parameters(), weight_decay=0.0)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.03, total_steps=len(batches))
    for batch in batches:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(layer(features[batch]), targets[batch]).backward()
        optimizer.step()
        schedule.step()
    return layer.requires_grad_(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", nargs="+", type=Path)
    parser.add_argument("--dev", nargs="*", type=Path, default=[])
    parser.add_argument("--output", type=Path, default=word_classes.WEIGHTS)
    args = parser.parse_args()

    aligner = Aligner()
    parts = [examples(aligner, path, SENTENCES_PER_FILE) for path in args.train]
    tags = [tag for _, part in parts for tag in part]
    names = sorted(set(tags))
    targets = torch.tensor([names.index(tag) for tag in tags])
    layer = fit(torch.cat([features for features, _ in parts]), targets, len(names))
    about = {
        "format_version": word_classes.FORMAT_VERSION,
        "model": aligner.model,
        "layer": str(aligner.layer),
        "tags": " ".join(names),
    }
    save_file({k: v.half().numpy() for k, v in layer.state_dict().items()}, args.output, about)
    for path in args.dev:
        features, gold = examples(aligner, path, 200)
        found = [names[best] for best in layer(features).argmax(1)]
        print(f"{path.name}: {100 * np.mean(np.array(found) == np.array(gold)):.1f}% of tags")


if __name__ == "__main__":
    main()
