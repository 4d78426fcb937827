import json
import random
import re
import subprocess
import sys
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest

from hf_srl.cli.main import main
from hf_srl.errors import SrlError
from hf_srl.scoring import SCORERS, Counts, compare, score

WORDS = ["Prices", "Kim", "said", "fell", "again", "today", "."]


def frame(*arguments, predicate=2, sense="say.01"):
    """Each argument is a role and its one word."""
    listed = [{"role": r, "start": at, "end": at + 1, "head": at} for r, at in arguments]
    return {"predicate": predicate, "sense": sense, "arguments": listed}


def corpus(*frames, **fields):
    return [{"words": WORDS, "frames": list(frames), **fields}]


def random_corpus(seed, size=30):
    rng = random.Random(seed)
    roles = ["ARG0", "ARG1", "ARGM-TMP", "C-ARG1", "R-ARG0"]
    return [
        corpus(
            *(
                frame(
                    *((rng.choice(roles), at) for at in sorted(rng.sample([0, 1, 4, 5], 3))),
                    predicate=predicate,
                    sense=rng.choice(["say.01", "say.02"]),
                )
                for predicate in (2, 3)
                if rng.random() < 0.8
            )
        )[0]
        for _ in range(size)
    ]


@pytest.mark.parametrize("scorer", ["default", "conll2005"])
def test_a_missing_continuation_makes_the_whole_argument_wrong(scorer):
    gold = corpus(frame(("ARG1", 0), ("ARG0", 1), ("C-ARG1", 3)))
    result = score(gold, corpus(frame(("ARG1", 0), ("ARG0", 1))), scorer)
    assert (result.precision, result.recall, result.f1) == (50, 50, 50)


@pytest.mark.parametrize("scorer", SCORERS)
def test_spellings_of_a_role_are_equal_and_shown_as_in_gold(scorer):
    gold = corpus(frame(("A0", 1), ("AM-TMP", 5)))
    result = score(gold, corpus(frame(("ARG0", 1), ("ARGM-TMP", 5))), scorer)
    assert result.f1 == 100
    assert list(result.roles) == ["A0", "AM-TMP"]


def test_extra_predicates_cost_precision_unless_gold_is_partial_or_they_are_waived():
    gold = corpus(frame(("ARG0", 1)))
    system = corpus(frame(("ARG0", 1)), frame(("ARG1", 0), predicate=3))
    charged = score(gold, system)
    assert (charged.overall, charged.predicates) == (Counts(1, 2, 1), Counts(1, 2, 1))
    assert "extra ones cost precision" in charged.counted
    for waived in (
        score(gold, system, "conll2005"),
        score(gold, system, gold_predicates_only=True),
        score(corpus(frame(("ARG0", 1)), partial=True), system),
    ):
        assert waived.f1 == 100
        assert waived.uncounted == {"extra predicates": 1}


@pytest.mark.parametrize(
    ("scorer", "unit"),
    [("default", "spans"), ("default", "heads"), ("conll2005", None), ("united", "spans")],
)
def test_a_verb_listed_among_the_arguments_is_not_one(scorer, unit):
    system = corpus(frame(("ARG0", 1), ("V", 2), ("C-V", 3)))
    assert score(corpus(frame(("ARG0", 1))), system, scorer, unit=unit).overall == (1, 1, 1)


def test_a_second_frame_on_one_predicate_is_extra():
    gold = corpus(frame(("ARG0", 1)))
    assert score(gold, corpus(frame(("ARG0", 1)), frame(("ARG0", 1)))).overall == Counts(1, 2, 1)


def test_senses_are_scored_apart():
    gold = corpus(frame(("ARG0", 1)), frame(predicate=3, sense="fall.01"), frame(predicate=4))
    system = corpus(frame(("ARG0", 1), sense="tell.01"), frame(predicate=3, sense="fall.1"))
    result = score(gold, system)
    assert (result.f1, result.sense_accuracy, result.senses) == (100, 50, Counts(1, 2, 3))
    united = score(gold, system, "united")
    assert united.sense_accuracy == pytest.approx(100 / 3)
    assert united.details["with_senses"] == Counts(2, 3, 4)
    assert score(gold, corpus(frame(sense=None))).sense_accuracy is None


def test_united_counts_each_piece_and_ignores_the_case_of_roles():
    gold = corpus(frame(("AGENT", 0), ("theme", 3), ("C-theme", 5)))
    system = corpus(frame(("agent", 0), ("theme", 3)))
    for unit in ("spans", "heads"):
        assert score(gold, system, "united", unit=unit).overall == Counts(2, 2, 3)


@pytest.mark.parametrize(
    ("gold", "system", "expected"),
    [
        (
            frame(("A0", 0), ("C-A0", 3), ("A2", 4), ("AM-TMP", 5)),
            frame(("A0", 0), ("C-A1", 3), ("A2", 4), ("AM-TMP", 5)),
            (2, 4, 3),
        ),
        (frame(("A0", 0), ("C-A0", 3)), frame(("C-A0", 0), ("A0", 3)), (1, 1, 1)),
        (frame(("A0", 0)), frame(("C-A0", 0)), (1, 1, 1)),
        (frame(("A0", 0), ("AM-TMP", 5)), frame(("A0", 0), ("AM-TMP", 5), sense="s.01"), (1, 2, 2)),
        (frame(("A0", 0), ("R-A0", 1)), frame(("A0", 3), ("R-A0", 1)), (0, 2, 2)),
        (frame(("A0", 0), ("R-A0", 1)), frame(("A0", 0), ("R-A0", 3)), (1, 2, 2)),
        (frame(("A0", 0), ("AA", 1)), frame(("A0", 0)), (1, 1, 1)),
    ],
)
def test_primesrl(gold, system, expected):
    assert score(corpus(gold), corpus(system), "primesrl").overall == expected


def test_ancora_moves_the_role_to_the_relative_pronoun():
    gold = corpus(frame(("ARG0", 1), ("ARG1", 3), sense="decir"))
    system = corpus(frame(("A0", 0), ("R-A0", 1), ("A1", 3), ("AM-NEG", 4), ("C-A1", 5)))
    result = score(gold, system, "ancora")
    assert (result.overall, result.sense_accuracy) == (Counts(2, 2, 2), None)
    assert sum(result.uncounted.values()) == 3


def lending(argument, **fields):
    words = ["Ravi", "spoke", "to", "his", "neighbour"]
    frames = [{"predicate": 1, "arguments": [{"role": "ARG2", **argument}]}]
    return [{"words": words, "frames": frames, **fields}]


UD = {"parents": [1, -1, 4, 4, 1], "relations": ["nsubj", "root", "case", "nmod:poss", "obl"]}
PENN = {"parents": [1, -1, 1, 4, 2], "relations": ["SBJ", "ROOT", "ADV", "NMOD", "PMOD"]}
SPAN = {"start": 2, "end": 5}


@pytest.mark.parametrize(
    ("gold", "system"),
    [
        (lending(SPAN, **UD), lending({"head": 4})),
        (lending({"head": 4}, **UD), lending(SPAN)),
        (lending(SPAN, **UD), lending({"head": 2}, head_convention="function")),
        (
            lending({"head": 2}, head_convention="function", **PENN),
            lending({"head": 4, **SPAN}, head_convention="content"),
        ),
        (
            lending({"head": 2}, head_convention="function", **PENN),
            lending({"head": 4}, head_convention="content"),
        ),
    ],
)
def test_heads_are_found_and_converted_through_either_tree(gold, system):
    result = score(gold, system)
    assert (result.unit, result.f1) == ("heads", 100)


def test_what_cannot_be_compared_is_refused():
    function, content = (lending({"head": 2}, head_convention=c) for c in ("function", "content"))
    with pytest.raises(SrlError, match="function-word heads in gold and content-word"):
        score(function, content)
    with pytest.raises(SrlError, match="span and no head"):
        score(lending(SPAN), content)
    with pytest.raises(SrlError, match="head and no span"):
        score(lending(SPAN), content, "conll2005")
    with pytest.raises(SrlError, match="compares heads"):
        score(content, content, "conll2009", unit="spans")
    with pytest.raises(SrlError, match="Use one of: default, conll2005"):
        score(content, content, "conll")


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ([], r"Sentence 2 \('Ada swam'\) is in gold, but the system's output ends after 1"),
        ([["Ada", "swam"], ["Oh"]], r"Sentence 3 \('Oh'\) is in the system's output, but gold"),
        ([["Ada"]], "Sentence 2 .* has 2 words in gold and 1 in"),
        ([["Ada", "ran"]], "Sentence 2 .* differs at word 2: 'swam' in gold, 'ran' in"),
    ],
)
def test_corpora_that_do_not_line_up_name_the_first_difference(others, message):
    gold = [*corpus(), {"words": ["Ada", "swam"], "frames": []}]
    with pytest.raises(SrlError, match=message):
        score(gold, corpus() + [{"words": words, "frames": []} for words in others])


def test_treebank_escapes_are_the_same_words():
    gold = [{"words": ["-LRB-", "``", "New York"], "frames": []}]
    assert score(gold, [{"words": ["(", '"', "New_York"], "frames": []}]).sentences == 1
    assert score(gold, [{"words": list("abc"), "frames": []}], check_words=False).sentences == 1


@pytest.mark.parametrize("seed", range(5))
def test_head_counts_equal_a_plain_intersection(seed):
    gold, system = random_corpus(seed), random_corpus(seed + 100)
    ours, theirs = (
        Counter(
            (number, f["predicate"], a["role"], a["head"])
            for number, record in enumerate(side)
            for f in record["frames"]
            for a in f["arguments"]
        )
        for side in (gold, system)
    )
    expected = (ours & theirs).total(), theirs.total(), ours.total()
    assert score(gold, system, unit="heads").overall == expected


@pytest.mark.parametrize("scorer", ["default", "conll2009", "primesrl", "united"])
@pytest.mark.parametrize("seed", range(3))
def test_scorers_are_symmetric_and_their_roles_add_up(scorer, seed):
    first, second = random_corpus(seed), random_corpus(seed + 100)
    forth, back = score(first, second, scorer), score(second, first, scorer)
    assert (forth.precision, forth.recall) == (back.recall, back.precision)
    assert tuple(map(sum, zip(*forth.roles.values(), strict=True))) == forth.arguments
    assert forth.unlabelled.correct >= forth.overall.correct
    assert score(first, first, scorer).f1 == 100


def test_memory_stays_flat():
    def peak(size):
        gold, system = random_corpus(0, 10), random_corpus(1, 10)
        streams = [(side[i % 10] for i in range(size)) for side in (gold, system)]
        tracemalloc.start()
        score(*streams)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(2000) < 1.5 * peak(400)


def right_in(count, of):
    return [corpus(frame(("ARG0" if i < count else "ARG1", 1)))[0] for i in range(of)]


def test_the_interval_matches_the_binomial_one_and_repeats():
    gold, system = right_in(400, 400), right_in(320, 400)
    interval = score(gold, system, confidence=0.95).interval
    margin = 196 * (0.8 * 0.2 / 400) ** 0.5
    assert interval[:2] == pytest.approx((80 - margin, 80 + margin), abs=0.4)
    assert score(gold, system, confidence=0.95).interval == interval


def test_significance():
    gold, baseline = right_in(400, 400), right_in(320, 400)
    better = compare(gold, baseline, right_in(340, 400))
    # The two intervals overlap. Only pairing shows that the system is never the worse one.
    assert better.system.interval.low < better.baseline.interval.high
    assert better.difference == pytest.approx(5)
    assert better.p_value < 0.001
    assert better.interval.low > 0
    assert compare(gold, baseline, right_in(322, 400)[::-1]).p_value > 0.5
    assert compare(gold, baseline, baseline).p_value == 1
    assert compare(right_in(2, 2), right_in(0, 2), right_in(2, 2)).p_value == 0.5


def test_empty_corpora_score_zero():
    assert score([], [], confidence=0.95).to_dict()["f1"] == 0


@pytest.fixture
def files(tmp_path):
    paths = []
    for count in (40, 30, 20):
        paths.append(str(path := tmp_path / f"{count}.jsonl"))
        path.write_text("".join(json.dumps(record) + "\n" for record in right_in(count, 40)))
    return paths


def test_the_command_prints_a_table_with_the_test(files, capsys):
    assert main(["score", files[0], files[1], "--baseline", files[2]]) == 0
    output = capsys.readouterr().out
    assert "Overall 30 10 10 75.00 75.00 75.00" in " ".join(output.split())
    assert "Difference: +25.00 (95% interval" in output


def test_the_command_reports_a_mistake_in_one_line(files, capsys):
    assert main(["score", files[0], files[1], "--confidence", "95"]) == 1
    assert capsys.readouterr().err.endswith("such as 0.95.\n")


def test_the_command_loads_no_heavy_library(files):
    program = (
        "import sys; from hf_srl.cli.main import main; main(sys.argv[1:]); "
        "sys.exit(' '.join({'torch', 'numpy', 'datasets', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    run = subprocess.run([sys.executable, "-c", program, "score", *files[:2]], capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")


def test_evaluate_modules(tmp_path):
    import evaluate

    from hf_srl.scoring import metrics

    gold, system, baseline = (random_corpus(seed) for seed in range(3))
    for scorer in SCORERS:
        metric = metrics.SrlMetric(scorer, cache_dir=str(tmp_path))
        metric.add(prediction=system[0], reference=gold[0])
        metric.add_batch(predictions=system[1:], references=gold[1:])
        assert metric.compute() == score(gold, system, scorer).to_dict()
    loaded = evaluate.load(metrics.__file__, "conll2009", cache_dir=str(tmp_path))
    found = loaded.compute(predictions=system, references=gold, confidence=0.9)
    assert found == score(gold, system, "conll2009", confidence=0.9).to_dict()
    test = metrics.SrlSignificance(cache_dir=str(tmp_path))
    found = test.compute(predictions=system, references=gold, baseline=baseline)
    assert found == compare(gold, baseline, system).to_dict()


@pytest.mark.parametrize("scorer", ["conll2005", "conll2009"])
def test_a_file_scores_100_against_itself_in_the_other_spelling(scorer, tmp_path, capsys):
    (original,) = (Path(__file__).parent / "cases" / scorer).glob("random_marked.gold.*")
    respelled = tmp_path / "long.txt"
    respelled.write_text(re.sub(r"\bA(?=[0-9]\b|M-)", "ARG", original.read_text()))
    assert "C-ARG1" in respelled.read_text()
    assert main(["score", str(original), str(respelled), "--scorer", scorer, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["f1"] == 100
