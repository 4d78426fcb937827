"""The rules of projection, on given links and tags, with no model."""

import random
from itertools import pairwise

import numpy as np
import pytest
from tiny_models import labelled

from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.formats.pharaoh import parse_links
from hf_srl.projection import ProjectionReport, Projector, published, score_links
from hf_srl.projection.pair import UNIVERSAL_TAGS


def tagged(text):
    words, tags = zip(*(cell.split("/") for cell in text.split()), strict=True)
    return Sentence(list(words), upos=list(tags))


def english(text, *frames, **fields):
    sentence = tagged(text)
    return labelled(" ".join(sentence.words), *frames, upos=sentence.upos, **fields)


def project(source, target, lang, links, **options):
    return next(
        Projector(**options).project([source], [tagged(target)], lang, [parse_links(links)])
    )


def roles(sentence, number=0):
    return {a.role: sentence.span_text(a.start, a.end) for a in sentence.frames[number].arguments}


BOUGHT = english(
    "She/PRON bought/VERB bread/NOUN", (1, "buy.01", {"ARG0": (0, 1, 0), "ARG1": (2, 3, 2)})
)


def test_spans_take_in_the_targets_articles_and_prepositions():
    source = english("Ada/PROPN entered/VERB school/NOUN", (1, "enter.01", {"ARG1": (2, 3, 2)}))
    target = "Ada/PROPN entró/VERB en/ADP la/DET escuela/NOUN"
    result = project(source, target, "es", "0-0 1-1 1-2 2-4")
    assert result.frames[0].arguments == [Argument("ARG1", 2, 5, 4)]
    assert (result.partial, result.dropped, result.source) == (False, [], source)


@pytest.mark.parametrize("links", ["0-0 1-1 2-2", "0-0 1-1 1-3 2-2", "0-0 1-3 2-2"])
def test_a_compound_tense_puts_the_frame_on_the_participle(links):
    result = project(BOUGHT, "Sie/PRON hat/AUX Brot/NOUN gekauft/VERB", "de", links)
    assert [frame.predicate for frame in result.frames] == [3]
    assert roles(result) == {"ARG0": "Sie", "ARG1": "Brot"}


def test_a_separable_particle_joins_the_predicate_and_not_the_argument():
    target = "Sie/PRON kauft/VERB Brot/NOUN ein/ADP ./PUNCT"
    result = project(BOUGHT, target, "de", "0-0 1-1 2-2 2-3")
    assert result.frames[0].predicate_words == [1, 3]
    assert roles(result)["ARG1"] == "Brot"


def test_reordered_verbs_keep_their_own_arguments():
    source = english(
        "Jo/PROPN promised/VERB to/PART sell/VERB figs/NOUN",
        (1, "promise.01", {"ARG0": (0, 1, 0), "ARG2": (2, 5, 3)}),
        (3, "sell.01", {"ARG1": (4, 5, 4)}),
    )
    target = "Feigen/NOUN zu/PART verkaufen/VERB versprach/VERB Jo/PROPN"
    result = project(source, target, "de", "0-4 1-3 2-1 3-2 4-0")
    assert [(f.sense, f.source_predicate) for f in result.frames] == [
        ("sell.01", 3),
        ("promise.01", 1),
    ]
    assert roles(result, 0) == {"ARG1": "Feigen"}
    assert roles(result, 1) == {"ARG2": "Feigen zu verkaufen", "ARG0": "Jo"}


@pytest.mark.parametrize(
    ("links", "reason"),
    [("1-1 2-2", "unaligned"), ("0-1 1-1 2-2", "inside_predicate"), ("0-0 1-1 2-2", "unaligned")],
)
def test_a_dropped_subject_is_listed_and_never_put_on_a_clitic(links, reason):
    result = project(BOUGHT, "Se/PRON compró/VERB pan/NOUN", "es", links)
    assert roles(result) == {"ARG1": "pan"}
    assert [(d.role, d.text, d.reason) for d in result.dropped] == [("ARG0", "She", reason)]


def test_a_noun_may_carry_a_verbs_frame_unless_only_verbs_are_wanted():
    target, links = "su/DET compra/NOUN de/ADP pan/NOUN", "0-0 1-1 2-3"
    assert project(BOUGHT, target, "es", links).frames[0].is_verb is False
    result = project(BOUGHT, target, "es", links, verbs_only=True)
    assert (result.frames, result.partial) == ([], True)
    assert [d.reason for d in result.dropped] == ["not_a_verb", *["predicate_dropped"] * 2]


def test_a_continuation_whose_start_is_lost_becomes_the_argument():
    source = english(
        "He/PRON seems/VERB tired/ADJ", (1, "seem.01", {"ARG1": (0, 1, 0), "C-ARG1": (2, 3, 2)})
    )
    assert roles(project(source, "Parece/VERB cansado/ADJ", "es", "1-0 2-1")) == {"ARG1": "cansado"}


def test_function_heads_stay_on_prepositions():
    frame = (0, "swim.01", {"AM-LOC": (None, None, 1)})
    source = english("swam/VERB in/ADP lakes/NOUN", frame, head_convention="function")
    result = project(source, "nadó/VERB en/ADP lagos/NOUN", "es", "0-0 1-1 2-2")
    assert result.frames[0].arguments == [Argument("AM-LOC", head=1)]
    assert result.head_convention == "function"


def test_any_links_give_well_formed_frames_and_account_for_every_label():
    rng = random.Random(0)
    words = ["a", "ne", "hat", "auf", "se", "的", "中", "(", ")", ",", "it", "ab"]

    def sentence(size):
        return Sentence(
            rng.choices(words, k=size), upos=rng.choices(sorted(UNIVERSAL_TAGS), k=size)
        )

    kept = 0
    for _ in range(1500):
        n, m = rng.randint(2, 12), rng.randint(1, 12)
        source, target = sentence(n), sentence(m)
        for predicate in rng.sample(range(n), 2):
            cuts = sorted({0, n, predicate, predicate + 1, *rng.choices(range(n), k=2)})
            names = ["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-NEG", "ARGM-MOD"]
            arguments = [
                Argument(rng.choice(names), a, b, rng.choice([None, a, b - 1]))
                for a, b in pairwise(cuts)
                if a != predicate
            ]
            source.frames.append(Frame(predicate, "x.01", arguments))
        links = [(rng.randrange(n), rng.randrange(m)) for _ in range(2 * n)]
        lang = rng.choice(["de", "fr", "es", "zh"])
        (result,) = Projector().project([source], [target], lang, [links])
        assert len({frame.predicate for frame in result.frames}) == len(result.frames)
        for frame in result.frames:
            used = list(frame.predicate_words or [frame.predicate])
            for a in frame.arguments:
                assert 0 <= a.start <= a.head < a.end <= m
                used += range(a.start, a.end)
            assert len(used) == len(set(used))
        counts = ProjectionReport([result.to_record()]).to_dict()
        assert counts["predicates"]["kept"] == len(result.frames)
        assert counts["arguments"]["kept"] == sum(len(f.arguments) for f in result.frames)
        kept += counts["arguments"]["kept"]
    assert kept > 1000


def test_sides_and_links_must_fit():
    with pytest.raises(SrlError, match="pair 1 has 3 and 1 words, so the link 0-5"):
        project(BOUGHT, "pan/NOUN", "es", "0-5")
    with pytest.raises(SrlError, match="1 sentences in the target, but more in the source"):
        list(Projector().project([BOUGHT] * 2, [tagged("pan/NOUN")], "es", [[], []]))


def test_alignment_error_forgives_possible_links():
    score = score_links([parse_links("0-0 1-1 2?2")], [[(0, 0), (2, 2), (3, 3)]])
    assert (score.precision, score.recall, score.error) == pytest.approx((200 / 3, 50, 40))


def voted(cosines, source_bounds, target_bounds, mode="s2t"):
    """The published votes for pieces that have the given cosines."""
    cosines = np.array(cosines)
    rest = np.sqrt(1 - (cosines**2).sum(1, keepdims=True))
    target = np.eye(cosines.shape[1], cosines.shape[1] + 1)
    return published.vote(np.hstack([cosines, rest]), source_bounds, target, target_bounds, mode, 2)


def test_published_predicates_go_to_the_best_verb_and_arguments_by_votes():
    cosines = [
        [0.6, 0.5, 0.0, 0.0],  # "ate" prefers word 0, which is no verb.
        [0.0, 0.0, 0.4, 0.7],  # The two pieces of "figs" both vote for word 2.
        [0.2, 0.0, 0.4, 0.0],
    ]
    alignment = voted(cosines, [0, 1, 3], [0, 1, 2, 3, 4])
    source = labelled("ate figs", (0, "eat.01", {"ARG1": (1, 2, 1)}))

    def landed(verbs):
        frames = published.transfer_heads(source, alignment, verbs).frames
        return [(frame.predicate, frame.arguments[0].head) for frame in frames]

    assert landed({1}) == [(1, 2)]
    assert landed(None) == [(0, 3)]
    assert landed({3}) == []
    assert published.transfer_heads(source, alignment, {3}).dropped[0].reason == "not_a_verb"


def test_published_modes():
    cosines, bounds = [[0.6, 0.5], [0.3, 0.1]], [0, 1, 2]
    assert voted(cosines, bounds, bounds, "s2t").links == [(0, 0), (1, 0)]
    assert voted(cosines, bounds, bounds, "t2s").links == [(0, 0), (0, 1)]
    assert voted(cosines, bounds, bounds, "intersection").links == [(0, 0)]
