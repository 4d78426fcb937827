"""The light networks that turn word states into predicates, senses and roles."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from hf_srl.models.tagger.configuration import SrlTaggerConfig
from hf_srl.models.tagger.decoding import IMPOSSIBLE, constrain
from hf_srl.models.tagger.layers import BiaffineScorer, ResidualBiLstm

MAX_DISTANCE = 24
SENSE_DROPOUT = 0.2


class Words(NamedTuple):
    """What is computed once a sentence. Every tensor starts with [sentences, words]."""

    states: Tensor
    mask: Tensor
    predicate_logits: Tensor
    verb_logits: Tensor
    # [sentences, words, words]; a root is its own parent.
    parent_log_probs: Tensor | None


class Senses(NamedTuple):
    """Each predicate's candidates scored, and a vector for the best (zero if it has none)."""

    query: Tensor
    log_probs: Tensor
    best_vector: Tensor


class Roles(NamedTuple):
    """Every tensor starts with [predicates, words]."""

    tag_log_probs: Tensor
    head_logits: Tensor
    mask: Tensor


def word_size(config: SrlTaggerConfig) -> int:
    return 2 * config.pair_size if config.word_layers else encoder_size(config)


def encoder_size(config: SrlTaggerConfig) -> int:
    return config.encoder_config.hidden_size * config.top_layers  # type: ignore[union-attr]


class WordHead(nn.Module):
    """Finds predicates and verbs, and each word's likely parent."""

    def __init__(self, config: SrlTaggerConfig) -> None:
        super().__init__()
        size = word_size(config)
        self.dropout = nn.Dropout(config.dropout)
        self.context = None
        if config.word_layers:
            self.projection = nn.Sequential(nn.Linear(encoder_size(config), size), nn.SiLU())
            self.context = ResidualBiLstm(size, config.word_layers, config.dropout)
        self.kinds = nn.Sequential(nn.Linear(size, 128), nn.GELU(), nn.Linear(128, 2))
        self.arcs = nn.Linear(size, 2 * config.syntax_size) if config.syntax_size else None
        self.arc_distance = nn.Embedding(2 * MAX_DISTANCE + 1, 1) if config.syntax_size else None
        self.relations = nn.Linear(size, len(config.relations)) if config.relations else None

    def forward(self, states: Tensor, mask: Tensor) -> Words:
        states = self.dropout(states)
        if self.context is not None:
            states = self.context(self.projection(states), mask)
        predicate_logits, verb_logits = self.kinds(states).float().unbind(-1)
        parents = None
        if self.arcs is not None and self.arc_distance is not None:
            child, parent = self.arcs(states).chunk(2, dim=-1)
            scores = (child @ parent.transpose(1, 2)).float() / child.shape[-1] ** 0.5
            positions = torch.arange(mask.shape[1], device=mask.device)
            scores = scores + self.arc_distance(_distances(positions, len(positions)))[..., 0]
            parents = scores.masked_fill(~mask[:, None], IMPOSSIBLE).log_softmax(-1)
        return Words(states, mask, predicate_logits, verb_logits, parents)


class SenseHead(nn.Module):
    """Chooses a sense among a predicate's candidates, or among all senses.

    A candidate's vector includes its traits (its number, the roles that it takes), which is what
    lets a sense that training never showed be chosen, and shape its arguments' roles.
    """

    def __init__(self, config: SrlTaggerConfig) -> None:
        super().__init__()
        self.query = nn.Linear(word_size(config), config.sense_size)
        self.senses = nn.Embedding(config.num_senses, config.sense_size)
        self.traits = nn.EmbeddingBag(
            config.num_traits, config.sense_size, mode="sum", padding_idx=0
        )

    def forward(self, predicates: Tensor, candidates: Tensor, traits: Tensor) -> Senses:
        """
        Args:
            predicates: [predicates, size]
            candidates: [predicates, candidates], padded with -1.
            traits: [predicates, candidates, traits], padded with 0.
        """
        query = self.query(predicates)
        real = candidates >= 0
        # Most of the table is padding, which a bag skips and a plain lookup would write out.
        shared = self.traits(traits.flatten(0, 1)).unflatten(0, candidates.shape)
        vectors = self.senses(candidates.clamp(min=0)) + shared
        scores = (vectors * query[:, None]).sum(-1).float().masked_fill(~real, IMPOSSIBLE)
        best = vectors[torch.arange(len(vectors), device=vectors.device), scores.argmax(1)]
        known = real[:, :1]
        if self.training:
            # Roles must also come out right for words that the lexicon lacks.
            known = known & (torch.rand(known.shape, device=known.device) > SENSE_DROPOUT)
        return Senses(query, scores.log_softmax(-1), best * known)

    def score_all(self, query: Tensor) -> Tensor:
        """Log-probabilities of every sense: [predicates, senses]."""
        return nn.functional.linear(query, self.senses.weight).float().log_softmax(-1)


class RoleHead(nn.Module):
    """Tags the words of a sentence once for each of its predicates."""

    def __init__(self, config: SrlTaggerConfig) -> None:
        super().__init__()
        size, labels = config.pair_size, len(config.tags)
        self.spans = config.spans
        self.word = nn.Linear(word_size(config), size)
        self.predicate = nn.Linear(word_size(config), size)
        self.sense = nn.Linear(config.sense_size, size, bias=False)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, size)
        self.kinship = nn.Linear(6, size, bias=False) if config.syntax_size else None
        self.norm = nn.LayerNorm(size)
        self.context = ResidualBiLstm(size, config.pair_layers, config.dropout)
        biaffine = config.role_scorer == "biaffine"
        self.tags = BiaffineScorer(size, labels) if biaffine else nn.Linear(size, labels)
        self.is_head = nn.Linear(size, 1)

    def forward(
        self, words: Words, sentences: Tensor, predicates: Tensor, sense_vectors: Tensor
    ) -> Roles:
        """Tags ``words`` row ``sentences[i]`` for the predicate at ``predicates[i]``."""
        mask = words.mask[sentences]
        distances = _distances(predicates, mask.shape[1])
        frame = self.predicate(words.states[sentences, predicates]) + self.sense(sense_vectors)
        # [predicates, words, size]
        pairs = self.word(words.states).index_select(0, sentences) + frame[:, None]
        pairs = pairs + self.distance(distances)
        if self.kinship is not None and words.parent_log_probs is not None:
            parents = words.parent_log_probs.detach().exp() * words.mask[..., None]
            pairs = pairs + 4 * self.kinship(_kinship(parents)[sentences, predicates])
        pairs = self.context(self.norm(nn.functional.gelu(pairs)), mask)

        is_predicate = distances == MAX_DISTANCE
        if isinstance(self.tags, BiaffineScorer):
            logits = self.tags(pairs, pairs[is_predicate])
        else:
            logits = self.tags(pairs)
        # Head corpora let a noun be its own argument, but no span covers its predicate.
        open_words = mask & ~is_predicate if self.spans else mask
        log_probs = constrain(logits.float().log_softmax(-1), ~open_words)
        if not self.spans:
            log_probs[..., log_probs.shape[-1] // 2 + 1 :] = IMPOSSIBLE
        return Roles(log_probs, self.is_head(pairs)[..., 0].float(), open_words)


def _distances(origins: Tensor, words: int) -> Tensor:
    """Embedding indices of each word's signed distance from each origin: [origins, words]."""
    offsets = torch.arange(words, device=origins.device) - origins[:, None]
    return offsets.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE


def _kinship(parents: Tensor) -> Tensor:
    """How likely word j is to be each kind of relative of word i: [sentences, i, j, kinds]."""
    parents = parents * (1 - torch.eye(parents.shape[1], device=parents.device))
    children = parents.transpose(1, 2)
    grandchildren = children @ children
    siblings = parents @ children
    kinds = [parents, children, siblings, grandchildren]
    return torch.stack([*kinds, grandchildren @ children, siblings @ children], dim=-1)
