"""The tagger's training loss."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from hf_srl.models.tagger.decoding import IMPOSSIBLE, log_partition
from hf_srl.models.tagger.heads import Roles, Senses, WordHead, Words

# Targets hold this where the corpus does not say.
UNKNOWN = -100
# In a partly labelled sentence, a word that the corpus does not list as a predicate.
UNLISTED = -1
SYNTAX_WEIGHT = 0.3


def word_loss(head: WordHead, words: Words, targets: Mapping[str, Tensor]) -> Tensor:
    # An unlisted word that the model takes for a predicate may well be one, so only the others
    # count against it. Otherwise partly labelled data would teach it to miss predicates.
    is_predicate = targets["is_predicate"]
    presumed = torch.where(words.predicate_logits > 0, UNKNOWN, 0)
    is_predicate = torch.where(is_predicate == UNLISTED, presumed, is_predicate)
    loss = _binary(words.predicate_logits, is_predicate)
    loss = loss + SYNTAX_WEIGHT * _binary(words.verb_logits, targets["is_verb"])
    if words.parent_log_probs is not None:
        loss = loss + SYNTAX_WEIGHT * _choice(words.parent_log_probs, targets["parents"])
    if head.relations is not None:
        relations = head.relations(words.states).float().log_softmax(-1)
        loss = loss + SYNTAX_WEIGHT * _choice(relations, targets["relations"])
    return loss


def sense_loss(senses: Senses, all_senses: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    among_candidates = _choice(senses.log_probs, targets["candidate"])
    return among_candidates + 0.3 * _choice(all_senses, targets["sense"])


def role_loss(roles: Roles, targets: Mapping[str, Tensor], crf: bool) -> Tensor:
    """Minus the log-probability of the tags that the corpus allows.

    A span corpus allows one tag a word. A head corpus leaves the extent of arguments open, so the
    same loss trains on both. A projection also allows the roles that it lacks, at a cost.
    """
    forbidden = ~targets["allowed_tags"] & roles.mask[..., None]
    allowed = roles.tag_log_probs - targets["tag_costs"][:, None]
    allowed = allowed.masked_fill(forbidden, IMPOSSIBLE)
    loss = -allowed.logsumexp(-1)[roles.mask].sum()
    if crf:
        everything, gold = log_partition(torch.cat([roles.tag_log_probs, allowed])).chunk(2)
        loss = 0.25 * loss + (everything - gold).sum()
    is_head = targets["is_head"].masked_fill(~roles.mask, UNKNOWN)
    return loss + 0.5 * _binary(roles.head_logits, is_head)


def _binary(logits: Tensor, labels: Tensor) -> Tensor:
    known = labels >= 0
    return functional.binary_cross_entropy_with_logits(
        logits[known], labels[known].float(), reduction="sum"
    )


def _choice(log_probs: Tensor, labels: Tensor) -> Tensor:
    return functional.nll_loss(
        log_probs.flatten(0, -2), labels.flatten(), ignore_index=UNKNOWN, reduction="sum"
    )
