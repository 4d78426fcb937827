"""The default aligner and projection, with the real encoder."""

import pytest
from tiny_models import labelled

from hf_srl.errors import SrlError
from hf_srl.files import read_lines
from hf_srl.formats.pharaoh import parse_links
from hf_srl.projection import Aligner, score_links


def roles(sentence):
    return {a.role: sentence.span_text(a.start, a.end) for a in sentence.frames[0].arguments}


def test_a_subject_that_spanish_drops_is_listed(projector):
    source = labelled("She bought bread .", (1, "buy.01", {"ARG0": (0, 1, 0), "ARG1": (2, 3, 2)}))
    (result,) = projector.project([source], ["Compró pan ."], "es")
    assert [(frame.sense, frame.predicate) for frame in result.frames] == [("buy.01", 0)]
    assert roles(result) == {"ARG1": "pan"}
    assert [item.role for item in result.dropped] == ["ARG0"]


@pytest.mark.parametrize(
    ("lang", "text", "verb", "bought"),
    [
        ("de", "Gestern hat Maria ein rotes Buch gekauft.", "gekauft", "ein rotes Buch"),
        ("fr", "Hier, Maria a acheté un livre rouge.", "acheté", "un livre rouge"),
        ("zh", "玛丽昨天买了一本红色的书。", "买", "一本红色的书"),
    ],
)
def test_whole_spans_arrive(projector, lang, text, verb, bought):
    arguments = {"ARG0": (0, 1, 0), "ARG1": (2, 5, 4), "ARGM-TMP": (5, 6, 5)}
    source = labelled("Maria bought a red book yesterday .", (1, "buy.01", arguments))
    (result,) = projector.project([source], [text], lang)
    assert result.words[result.frames[0].predicate] == verb
    assert (roles(result)["ARG1"], result.dropped) == (bought, [])


def test_a_long_pair_is_aligned_and_its_batch_mates_are_unharmed(projector):
    short = (["Bo", "sold", "jam", "."], ["Bo", "verkaufte", "Marmelade", "."])
    long = (["Ada", "reads", "."] * 200, ["Ada", "liest", "."] * 200)
    before, links, nothing, after = projector.aligner.align([short, long, ([], ["Ja"]), short])
    assert before == after == [(0, 0), (1, 1), (2, 2), (3, 3)]
    assert nothing == []
    assert sum(i == j for i, j in links) >= 590


def test_a_pair_past_the_limit_is_refused_or_reported(projector):
    with pytest.raises(SrlError, match="pair 2 has a side of 2,001 words"):
        list(projector.aligner.align([(["a"], ["b"]), (["a"] * 2001, ["b"])]))
    source = labelled("Ada swam .", (1, "swim.01", {}))
    long, short = projector.project([source] * 2, [["Ada"] * 2001, "Ada schwamm."], "de")
    assert [item.reason for item in long.dropped] == ["sentence_too_long"]
    assert len(short.frames) == 1


def test_alignment_error_in_spanish(projector, public_data):
    rows = [line.split("\t") for line in read_lines(public_data / "alignments/en-es.dev.tsv")]
    links = projector.aligner.align((row[0].split(), row[1].split()) for row in rows)
    assert score_links([parse_links(row[2]) for row in rows], links).error <= 12


@pytest.mark.parametrize("options", [{}, {"method": "xsrl", "mode": "intersection"}])
def test_any_encoder_aligns_a_sentence_with_itself(tiny_encoder, options):
    words = ["The", "cat", "chased", "the", "mouse"]
    assert list(Aligner(tiny_encoder, **options).align([(words, words)])) == [
        [(n, n) for n in range(5)]
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"layer": 3}, "from 1 to 2"), ({"mode": "t2s"}, "'xsrl'"), ({"method": "x"}, "Unknown")],
)
def test_bad_settings_are_named(tiny_encoder, options, message):
    with pytest.raises(SrlError, match=message):
        Aligner(tiny_encoder, **options)
