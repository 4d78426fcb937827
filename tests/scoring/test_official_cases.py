"""Invented files, with the figures that srl-eval.pl and eval09.pl print for them."""

import json
from pathlib import Path

import pytest

from hf_srl.cli.main import main

CASES = Path(__file__).parent / "cases"
SCORES = ("precision", "recall", "f1")


def cases(scorer):
    listed = json.loads((CASES / scorer / "expected.json").read_text())["cases"]
    assert len(listed) == 16
    return [pytest.param(case, id=name) for name, case in listed.items()]


def run(scorer, case, capsys):
    files = [str(CASES / scorer / case["files"][side]) for side in ("gold", "system")]
    assert main(["score", *files, "--scorer", scorer, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def assert_row(found, expected):
    assert {key: found[key] for key in expected} == expected


def assert_rows(found, expected):
    assert found.keys() == expected.keys()
    for name, row in expected.items():
        assert_row(found[name], row)


@pytest.mark.parametrize("case", cases("conll2005"))
def test_srl_eval(case, capsys):
    result = run("conll2005", case, capsys)
    assert_row(result, case["overall"])
    assert_row(result["verbs"], case["excluded_V"])
    assert_rows(result["roles"], case["per_label"])
    if case["unlabeled"] is not None:
        assert_row(result["unlabelled"], case["unlabeled"])
    assert result["sentences"] == case["sentences"]
    assert result["propositions"]["gold"] == case["propositions"]
    assert result["perfect_propositions"] == case["perfect_props_percent"]


@pytest.mark.parametrize("case", cases("conll2009"))
def test_eval09(case, capsys):
    result = run("conll2009", case, capsys)
    for found, expected in ((result, case["labeled"]), (result["unlabelled"], case["unlabeled"])):
        assert_row(found, {key: expected[key] for key in SCORES})
        for side in ("correct", "system", "gold"):
            assert found[side] == expected[f"{side}_arguments"] + expected[f"{side}_predicates"]
    for side in ("correct", "system", "gold"):
        assert result["arguments"][side] == case["labeled"][f"{side}_arguments"]
        assert result["predicates"][side] == case["unlabeled"][f"{side}_predicates"]
    assert_row(result["propositions"], case["proposition"])
    assert case["exact_semantic_match"] == {
        "correct": result["exact_sentences"],
        "sentences": result["sentences"],
        "percent": result["exact_match"],
    }
    assert_rows(result["roles"], case["per_label"])
    assert_rows(result.get("roles_by_tag", {}), case["per_pos_and_label"])
