"""The projection that built X-SRL (Daza and Frank, 2020), as its thesis describes it.

Each word piece votes for the ``k`` most similar pieces of the other sentence, and votes are
pooled by word. Labels move from head word to head word.
"""

from collections.abc import Collection, Sequence

import numpy as np

from hf_srl.annotation import Argument, Sentence
from hf_srl.projection.alignment import Alignment
from hf_srl.projection.matching import unit_rows
from hf_srl.projection.outcome import Outcome, Reason, moved_frame
from hf_srl.trees import add_heads


def vote(
    source: np.ndarray,
    source_bounds: Sequence[int],
    target: np.ndarray,
    target_bounds: Sequence[int],
    mode: str,
    k: int,
) -> Alignment:
    """Counts the votes for each pair of words, and links each voting word to its favourite."""
    cosines = unit_rows(source) @ unit_rows(target).T
    forward, backward = _top(cosines, k), _top(cosines.T, k).T

    def by_word(pool: np.ufunc, pieces: np.ndarray) -> np.ndarray:
        rows = pool.reduceat(pieces, source_bounds[:-1], axis=0)
        return pool.reduceat(rows, target_bounds[:-1], axis=1)

    chosen = backward if mode == "t2s" else forward
    votes = by_word(np.add, chosen.astype(np.int32))
    similarity = by_word(np.maximum, cosines)
    if mode == "t2s":
        links = [(i, j) for j, i in _favourites(votes.T, similarity.T)]
    else:
        links = _favourites(votes, similarity)
    if mode == "intersection":
        votes_back = by_word(np.add, backward.astype(np.int32))
        back = {(i, j) for j, i in _favourites(votes_back.T, similarity.T)}
        links = [link for link in links if link in back]
        votes = votes * (votes_back > 0)
    return Alignment(sorted(links), votes, similarity)


def _top(cosines: np.ndarray, k: int) -> np.ndarray:
    chosen = np.zeros(cosines.shape, bool)
    np.put_along_axis(chosen, np.argsort(-cosines, axis=1, kind="stable")[:, :k], True, axis=1)
    return chosen


def _favourites(votes: np.ndarray, similarity: np.ndarray) -> list[tuple[int, int]]:
    # A cosine spans less than 3, so it only breaks ties between equal votes.
    return list(enumerate((3 * votes + similarity).argmax(1).tolist()))


def transfer_heads(
    source: Sentence, alignment: Alignment, verbs: Collection[int] | None
) -> Outcome:
    """Moves predicates and argument heads to their best candidates.

    Args:
        verbs: The target's verbs. ``None`` turns the filters off, so that similarity alone decides.
    """
    source = add_heads(source)
    votes, similarity = alignment.strength, alignment.similarity
    outcome = Outcome(source)

    def best(word: int, by_votes: bool, among: Collection[int] | None = None) -> tuple | None:
        """The best candidate's rank, ending in its position. The earlier wins an exact tie."""
        ranks = [
            (votes[word, j] if by_votes else 0, similarity[word, j], -j)
            for j in np.flatnonzero(votes[word]).tolist()
            if among is None or j in among
        ]
        return max(ranks, default=None)

    placed = _settle([best(frame.predicate, False, verbs) for frame in source.frames])
    for frame, predicate in zip(source.frames, placed, strict=True):
        if predicate is Reason.UNALIGNED and votes[frame.predicate].any():
            predicate = Reason.NOT_A_VERB
        if isinstance(predicate, Reason):
            outcome.drop_frame(frame, predicate)
            continue
        moved = moved_frame(frame, predicate, None if verbs is None else True)
        heads = _settle(
            [None if a.head is None else best(a.head, verbs is not None) for a in frame.arguments]
        )
        for argument, head in zip(frame.arguments, heads, strict=True):
            if head == predicate and argument.head != frame.predicate:
                head = Reason.INSIDE_PREDICATE
            if isinstance(head, Reason):
                outcome.drop_argument(frame, argument, head)
            else:
                moved.arguments.append(Argument(argument.role, head=head, score=argument.score))
        outcome.keep(moved)
    return outcome


def _settle(ranks: list[tuple | None]) -> list[int | Reason]:
    """Gives each target word to its strongest claimant."""
    places: list[int | Reason] = [Reason.UNALIGNED] * len(ranks)
    claims = [(rank, -index) for index, rank in enumerate(ranks) if rank is not None]
    taken = set()
    for rank, index in sorted(claims, reverse=True):
        word = -rank[-1]
        places[-index] = Reason.TAKEN if word in taken else word
        taken.add(word)
    return places
