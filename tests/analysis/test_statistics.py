import json

import pytest
from tiny_models import labelled

from hf_srl import formats
from hf_srl.analysis import agreement, stats
from hf_srl.analysis.annotators import coefficients
from hf_srl.cli.main import main
from hf_srl.errors import SrlError

AGENT = {"ARG0": (0, 1, 0)}
ENGLISH = [
    labelled("Ada swam and dived", (1, "swim.01", AGENT), (3, "dive.01", AGENT), id="s1"),
    labelled("Bo slept", (1, "sleep.01", AGENT), id="s2"),
    labelled("Oh dear", id="s3"),
]
GERMAN = [
    labelled("Ach je", (0, "swim.01", {}), id="s3", lang="de"),
    labelled("Ada schwamm", (1, "swim.01", {"A0": (0, 1, 0)}), id="s1", lang="de"),
]


def test_counts_and_densities():
    result = stats({"en": ENGLISH, "de": GERMAN})
    summary = result.to_dict()["corpora"]["en"]
    assert [summary[key] for key in ("sentences", "words", "predicates", "arguments")] == [
        3,
        8,
        3,
        3,
    ]
    assert (summary["predicates_per_100_words"], summary["arguments_per_predicate"]) == (37.5, 1)
    assert result.role_shares() == {"ARG0": [100, 100]}


def test_parallel_sentences_pair_by_id_and_else_by_order():
    assert stats({"en": ENGLISH, "de": GERMAN}).frame_overlap == {
        "en": {"en": 100, "de": 50},
        "de": {"en": 50, "de": 100},
    }
    mixed = stats({"all": ENGLISH + GERMAN}, by_language=True)
    assert mixed.frame_overlap["all (de)"]["all (en)"] == 50
    translation = labelled("Ada schwamm", (1, "swim.01", {}), lang="de", source=ENGLISH[0])
    assert stats({"de": [translation]}).frame_overlap["source of de"]["de"] == 50


def test_unrelated_corpora_are_not_parallel():
    assert stats(ENGLISH, [labelled("Hi")]).frame_overlap is None
    assert stats(ENGLISH, ENGLISH, parallel=False).frame_overlap is None
    with pytest.raises(SrlError, match="same number of sentences"):
        stats(ENGLISH, [labelled("Hi")], parallel=True)


def test_validation_against_propbank(frame_files, tmp_path, capsys):
    roles = {"A0": (0, 1, 0), "R-A4": (2, 3, 2), "AM-TPM": (3, 4, 3), "AM-LOC": (4, 5, 4)}
    frames = [(1, "sell.01", roles), (2, "sell.09", AGENT), (3, "purchse.01", {"doer": (0, 1, 0)})]
    formats.write([labelled("a"), labelled("a b c d e", *frames)], path := tmp_path / "a.jsonl")
    assert main(["stats", str(path), "--propbank", str(frame_files), "--json"]) == 0
    problems = json.loads(capsys.readouterr().out)["corpora"]["a.jsonl"]["problems"]
    assert [tuple(problem.values()) for problem in problems] == [
        ("role not in the frame", "sell.01", "R-A4", None, 1, 2),
        ("probable misspelling", None, "AM-TPM", "AM-TMP", 1, 2),
        ("unknown frame", "sell.09", None, None, 1, 2),
        ("probable misspelling", "purchse.01", None, "purchase.01", 1, 2),
        ("unknown role", None, "doer", None, 1, 2),
    ]
    assert main(["stats", str(path), "--propbank", str(frame_files)]) == 0
    assert "probable misspelling (2)" in capsys.readouterr().out


def test_validation_against_verbatlas(public_data):
    names = ["agent", "baneficiary", "benefciary", "recepient", "patience", "stimulus"]
    sentence = labelled("a b", (1, "GIVE_GIFT", dict.fromkeys(names, (0, 1, 0))))
    (counts,) = stats([sentence], verbatlas=public_data / "lexicons/verbatlas").corpora.values()
    assert {problem.role: problem.suggestion for problem in counts.problems} == {
        "baneficiary": "Beneficiary",
        "benefciary": "Beneficiary",
        "recepient": "Recipient",
        "patience": "Patient",
        "stimulus": None,
    }


def test_kappa_and_alpha_follow_their_definitions():
    decisions = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    found = coefficients(decisions)
    assert found.kappa == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert found.alpha == pytest.approx(1 - 0.3 / (2 * 55 * 45 / (100 * 99)))
    assert coefficients([("y", "y")] * 3) == (3, None, None, None)


def test_agreement_by_layer(tmp_path, capsys):
    text = "The cat chased a mouse and fled"
    first = labelled(text, (2, "chase.01", {"A0": (0, 2, 1), "A1": (3, 5, 4)}), (6, "flee.05", {}))
    second = labelled(text, (2, "chase.02", {"ARG0": (0, 2, 1), "ARG1": (4, 5, 4)}))
    layers = agreement([first], [second]).layers
    assert {name: (layer.items, layer.overlap) for name, layer in layers.items()} == {
        "predicates": (7, 1 / 2),
        "senses": (1, 0),
        "roles": (1, 1),
        "spans": (7, 1 / 3),
        "heads": (7, 1),
    }
    assert layers["predicates"].kappa == pytest.approx((6 / 7 - 32 / 49) / (1 - 32 / 49))
    formats.write([first], path := tmp_path / "a.jsonl")
    assert main(["agreement", *[str(path)] * 3, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["layers"]["spans"]["alpha"] == 1
