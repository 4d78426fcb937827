"""Building blocks of the tagger's heads."""

import torch
from torch import Tensor, nn


class ResidualBiLstm(nn.Module):
    """Stacked BiLSTMs whose output at a word does not depend on the padding after it.

    Each direction is a plain LSTM over right-padded rows, because packed sequences, the usual way
    to ignore padding, bypass the fast CPU kernels.
    """

    def __init__(self, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.rightward, self.leftward = (
            nn.ModuleList(nn.LSTM(size, size // 2, batch_first=True) for _ in range(layers))
            for _ in range(2)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(layers))
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        rows, words = mask.shape
        positions = torch.arange(words, device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        order = (mirrored + words * torch.arange(rows, device=mask.device)[:, None]).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view(rows, words, -1)

        for right, left, norm in zip(self.rightward, self.leftward, self.norms, strict=True):
            both = torch.cat([right(states)[0], reverse(left(reverse(states))[0])], dim=-1)
            states = norm(states + self.dropout(both))
        return states


class BiaffineScorer(nn.Module):
    """Scores each label by a bilinear form of the word and its predicate, plus linear terms."""

    def __init__(self, size: int, labels: int, rank: int = 96) -> None:
        super().__init__()
        self.word = nn.Sequential(nn.Linear(size, rank), nn.ReLU())
        self.predicate = nn.Sequential(nn.Linear(size, rank), nn.ReLU())
        # From the predicate comes one affine map of the word for each label.
        self.output = nn.Linear(rank, labels * (rank + 1))
        self.labels = labels

    def forward(self, words: Tensor, predicates: Tensor) -> Tensor:
        maps = self.output(self.predicate(predicates)).view(len(predicates), self.labels, -1)
        return nn.functional.pad(self.word(words), (0, 1), value=1.0) @ maps.transpose(1, 2)


def pool_words(piece_states: Tensor, piece_words: Tensor, words: int) -> Tensor:
    """Averages each word's pieces: [rows, pieces, size] to [rows, words, size]."""
    positions = torch.arange(words, device=piece_words.device)
    members = (piece_words[:, None, :] == positions[:, None]).to(piece_states.dtype)
    return members / members.sum(-1, keepdim=True).clamp(min=1) @ piece_states
