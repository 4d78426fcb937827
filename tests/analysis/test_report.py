import json
import random

import pytest
from tiny_models import labelled

from hf_srl import formats
from hf_srl.analysis import report
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.cli.main import main
from hf_srl.scoring import Counts, score

TEXT = "The old keeper lent Mia a boat at dawn ."
GOLD = [
    labelled(
        TEXT,
        (3, "lend.01", {"A0": (0, 3, 2), "A2": (4, 5, 4), "A1": (5, 7, 6), "AM-TMP": (7, 9, 8)}),
    ),
    labelled("Ada swam .", (1, "swim.01", {"A0": (0, 1, 0)})),
]
FOUND = [("ARG0", 1, 3, 2), ("ARG1", 4, 5, 4), ("ARG1", 5, 7, 6), ("ARGM-LOC", 9, 10, 9)]
SYSTEM = [Sentence(TEXT.split(), [Frame(3, "lend.01", [Argument(*a) for a in FOUND])]), GOLD[1]]


def test_every_measure_on_a_known_case():
    (found,) = report(GOLD, SYSTEM).systems.values()
    assert found.confusion == {"A0": {"A0": 1}, "A1": {"A1": 1}, "A2": {"A1": 1}}
    assert found.overlap["gold"] == {"exact": 3, "partial": 1, "disjoint": 1}
    assert found.overlap["system"] == {"exact": 3, "partial": 1, "disjoint": 1}
    assert found.missing == found.excess == {"0": 1, "1": 0, "2": 0, "3": 1, "4+": 0}
    assert found.repeated_core_roles == {"gold": {"any": 0}, "system": {"any": 1, "A1": 1}}
    assert found.by_length["1–10"] == Counts(2, 5, 5)
    assert {name: counts for name, counts in found.by_distance.items() if any(counts)} == {
        "0": (1, 3, 3),
        "1": (1, 1, 1),
        "3–4": (0, 0, 1),
        "5–7": (0, 1, 0),
    }
    assert found.by_position["80–100%"] == Counts(0, 1, 0)
    assert [(worst.number, worst.errors) for worst in found.worst] == [(1, 6)]


def random_sentence(rng):
    def arguments():
        roles = ["A0", "A1", "C-A1", "R-A0"]
        return [Argument(rng.choice(roles), s, s + rng.randint(1, 2), s) for s in (0, 4, 7, 10)]

    return Sentence(
        list("abcdefghijkl"), [Frame(p, None, arguments()) for p in (2, 3) if rng.random() < 0.7]
    )


@pytest.mark.parametrize("unit", ["spans", "heads"])
def test_every_breakdown_adds_up_to_the_score(unit):
    rng = random.Random(0)
    gold, system = ([random_sentence(rng) for _ in range(60)] for _ in range(2))
    (found,) = report(gold, system, unit=unit, worst=5).systems.values()
    expected = score(gold, system, unit=unit)
    for bins in (found.by_length, found.by_distance, found.by_position):
        assert tuple(map(sum, zip(*bins.values(), strict=True))) == expected.overall
    assert sum(sum(row.values()) for row in found.confusion.values()) == expected.unlabelled.correct
    errors = [
        (c := score([g], [s], unit=unit).overall).missed + c.excess
        for g, s in zip(gold, system, strict=True)
    ]
    assert [worst.errors for worst in found.worst] == sorted(errors, reverse=True)[:5]


def test_the_command_compares_systems(tmp_path, capsys):
    paths = [tmp_path / name for name in ("gold.jsonl", "a/out.jsonl", "b/out.jsonl")]
    for path, sentences in zip(paths, (GOLD, SYSTEM, GOLD), strict=True):
        path.parent.mkdir(exist_ok=True)
        formats.write(sentences, path)
    assert main(["report", *map(str, paths), "-o", str(tmp_path / "r.html"), "--json"]) == 0
    systems = json.loads(capsys.readouterr().out)["systems"]
    assert {name: s["f1"] for name, s in systems.items()} == {"a/out.jsonl": 40, "b/out.jsonl": 100}
    page = (tmp_path / "r.html").read_text()
    assert page.count("<svg") == 8
    assert page.count('class="role wrong"') == 6


@pytest.mark.filterwarnings("error")
def test_a_page_of_nothing():
    assert "0 sentences" in str(report([], []).to_html())
