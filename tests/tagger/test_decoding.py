from itertools import product
from math import exp

import pytest
import torch

from hf_srl.models.tagger.decoding import best_spans, constrain, log_partition, span_probabilities

ROLES = 2


def well_formed(words, blocked):
    for tags in product(range(1 + 2 * ROLES), repeat=words):
        continues = all(
            tag <= ROLES or (i > 0 and tags[i - 1] in (tag, tag - ROLES))
            for i, tag in enumerate(tags)
        )
        if continues and not any(tags[i] for i in blocked):
            yield tags


def tags_of(spans, words):
    tags = [0] * words
    for role, start, end in spans:
        tags[start:end] = [1 + role] + [1 + ROLES + role] * (end - start - 1)
    return tuple(tags)


def has_span(tags, role, start, end):
    exact = tags[start:end] == tags_of([(role, start, end)], len(tags))[start:end]
    return exact and tags[end : end + 1] != (1 + ROLES + role,)


@pytest.mark.parametrize("seed", range(8))
def test_a_padded_batch_agrees_with_brute_force(seed):
    torch.manual_seed(seed)
    lengths = [1, 2, 3, 4, 5, 5]
    predicates = [int(torch.randint(length, ())) for length in lengths]
    blocked = torch.arange(5) >= torch.tensor(lengths)[:, None]
    blocked[range(len(lengths)), predicates] = True
    raw = (3 * torch.randn(len(lengths), 5, 1 + 2 * ROLES)).log_softmax(-1)
    log_probs = constrain(raw, blocked)

    decoded, totals = best_spans(log_probs.numpy()), log_partition(log_probs)
    probabilities = span_probabilities(log_probs.numpy(), decoded)

    for row, (length, predicate) in enumerate(zip(lengths, predicates, strict=True)):
        table = raw[row].tolist()
        scores = {
            tags: sum(table[i][tag] for i, tag in enumerate(tags) if i != predicate)
            for tags in well_formed(length, [predicate])
        }
        assert tags_of(decoded[row], length) == max(scores, key=scores.get)
        expected = torch.tensor(list(scores.values()), dtype=torch.float).logsumexp(0)
        assert float(totals[row]) == pytest.approx(float(expected), abs=1e-4)
        for span, found in zip(decoded[row], probabilities[row], strict=True):
            having = [score for tags, score in scores.items() if has_span(tags, *span)]
            assert found == pytest.approx(sum(exp(s - float(expected)) for s in having), abs=1e-4)


def test_a_unique_role_stays_where_it_is_best_and_the_rival_takes_its_second_choice():
    # Columns: O, B-0, B-1, I-0, I-1.
    probs = [[0.1, 0.5, 0.4, 0, 0], [1, 0, 0, 0, 0], [0.05, 0.9, 0.05, 0, 0], [0.4, 0.6, 0, 0, 0]]
    log_probs = torch.tensor([probs]).log().numpy()
    assert best_spans(log_probs) == [[(0, 0, 1), (0, 2, 3), (0, 3, 4)]]
    assert best_spans(log_probs, {0}) == [[(1, 0, 1), (0, 2, 3)]]
