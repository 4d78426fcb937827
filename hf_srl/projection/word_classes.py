"""Universal part-of-speech tags in any language, read off the aligner's own states.

Projection must know verbs from auxiliaries and nouns from prepositions. A small layer over the
states that alignment needs anyway tells them apart with no second encoder pass.
``training/word_classes.py`` trains it.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

from hf_srl.errors import SrlError
from hf_srl.projection.matching import unit_rows, word_sums

WEIGHTS = Path(__file__).parents[1] / "pretrained" / "word_classes.safetensors"
FORMAT_VERSION = "1"


def word_features(states: np.ndarray, bounds: Sequence[int]) -> np.ndarray:
    """``[words, 2 * hidden]``: the mean of a word's pieces, and its last, which has the ending."""
    last = states[np.asarray(bounds[1:]) - 1]
    return np.hstack([unit_rows(word_sums(states, bounds)), unit_rows(last)])


class WordClasses:
    """Tags words from one layer of one encoder, which ``model`` and ``layer`` name."""

    def __init__(self, path: Path = WEIGHTS) -> None:
        with safe_open(path, "numpy") as file:
            about = file.metadata()
            if about["format_version"] != FORMAT_VERSION:
                raise SrlError(f"{path} has another format version. Reinstall hf-srl.")
            self.weight = file.get_tensor("weight").astype(np.float32)
            self.bias = file.get_tensor("bias").astype(np.float32)
        self.model, self.layer = about["model"], int(about["layer"])
        self.names = about["tags"].split()

    def tag(self, states: np.ndarray, bounds: Sequence[int]) -> list[str]:
        scores = word_features(states, bounds) @ self.weight.T + self.bias
        return [self.names[best] for best in scores.argmax(1)]
