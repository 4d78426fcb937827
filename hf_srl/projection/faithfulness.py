"""Catching translations that say something other than their source.

T5 learnt from web pages whose reviews were not translations of each other. Given "We were also
served salad", it may praise a hotel's location, in either language. The aligner shows that at no
extra cost, because such a sentence's words resemble none of the source's.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

_COPY_SIMILARITY = 0.35
_ENGLISH = frozenset({"the", "and", "very", "were", "not", "with", "you", "this", "that"})
_ENGLISH_PENALTY = 0.06


def faithfulness(source: Sequence[str], target: Sequence[str], similarity: np.ndarray) -> float:
    """How like its best partner the average word is, on the side where that is lower.

    With the default aligner, invented text scores about 0.25 and a sound translation about 0.7.
    """
    rows, columns = ([n for n, w in enumerate(side) if w[0].isalnum()] for side in (source, target))
    if not rows or not columns:
        return float(not rows)
    # Names stay as they are. Other words that do have not been translated.
    copies = np.array([w if w.islower() and w.isalpha() else "" for w in source])[:, None]
    similarity = np.where(copies == np.array(target), _COPY_SIMILARITY, similarity)
    best = similarity[np.ix_(rows, columns)]
    # A sound clause may have an invented English one after it.
    added = Counter(word.lower() for word in target) - Counter(word.lower() for word in source)
    penalty = _ENGLISH_PENALTY * sum(added[word] for word in _ENGLISH)
    return float(min(best.max(0).mean(), best.max(1).mean())) - penalty
