"""Rows of unequal length as one tensor."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch


def padded(rows: Sequence[Sequence[int]], fill: int, width: int | None = None) -> torch.Tensor:
    """The rows, filled on the right to ``width`` or to the longest one."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    table = np.full((len(rows), lengths.max() if width is None else width), fill, np.int64)
    table[np.arange(table.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return torch.from_numpy(table)
