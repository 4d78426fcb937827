import csv
import datetime
import json
import random
import zipfile
from collections import Counter

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from hf_srl.analysis import sheets
from hf_srl.analysis.sheets.cells import numbered, words_named
from hf_srl.analysis.sheets.workbooks import SheetRow
from hf_srl.cli.main import main
from hf_srl.errors import SrlError


def argument(role, start, end, head):
    return {"role": role, "start": start, "end": end, "head": head}


def record(text, *frames, **fields):
    listed = [{"predicate": p, "sense": s, "arguments": list(a)} for p, s, *a in frames]
    return {"words": text.split(), "frames": listed, **fields}


GENERATED = [
    record(
        "Die Katze jagt die Maus .",
        (2, "chase.01", argument("A0", 0, 2, 1), argument("A1", 3, 5, 4)),
    ),
    record("=1+1 ergibt 2 .", (1, "equal.01", argument("A1", 0, 1, 0), argument("A2", 2, 3, 2))),
]
SOURCES = [
    record(
        "Mia opened the door today .",
        (1, "open.01", *(argument(*a) for a in [("A0", 0, 1, 0), ("A1", 2, 4, 3)])),
    ),
    record("She bought bread .", (1, "buy.01", argument("A0", 0, 1, 0), argument("A1", 2, 3, 2))),
    record("It rains .", (1, "rain.01")),
]
PROJECTED = [
    record("Mia machte die Tür auf .", source=SOURCES[0]),
    record("Compró pan .", (0, "buy.01", argument("A1", 1, 2, 1)), source=SOURCES[1]),
    record("Es Regen .", source=SOURCES[2]),
]


def load(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(rows, path, delimiter=",", above="", encoding="utf-8", heading=str):
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(above)
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(heading, rows[0]))
        writer.writerows(row.values() for row in rows)
    return path


@pytest.fixture
def rated(tmp_path):
    sheets.export_generated(GENERATED, tmp_path / "blank.csv")
    rows = load(tmp_path / "blank.csv")
    rows[0].update(grammaticality="5", naturalness="4", question="Wer jagt?")
    rows[0].update(answer="Die Katze", head="katze", role="arg0")
    rows[1].update(answer="die Maus", head="Maus", role="A2")
    rows[6].update(grammaticality="2,0", naturalness="1", answer="'=1+1", role="ARG 1")
    return rows


def test_generated_sentences_come_back_as_gold_and_scores(rated, tmp_path):
    result = sheets.read_sheet(GENERATED, save(rated, tmp_path / "filled.csv"))
    found = [
        [(a.role, a.start, a.end, a.head) for a in s.frames[0].arguments]
        for s in result.gold.values()
    ]
    assert found == [[("A0", 0, 2, 1), ("A2", 3, 5, 4)], [("A1", 0, 1, 0)]]
    assert result.to_dict()["ratings"]["grammaticality"]["mean"] == 3.5
    assert result.scores["heads"].overall == result.scores["spans"].overall == (2, 4, 3)


def test_sheets_read_the_same_however_they_were_saved(rated, tmp_path):
    expected = sheets.read_sheet(GENERATED, save(rated, tmp_path / "plain.csv")).records
    blank = dict.fromkeys(rated[0], "")
    inserted = rated[1] | {"sentence": "", "predicate": ""}
    variants = [
        save(rated, tmp_path / "a.csv", ";", "sep=;\r\nMy ratings\r\n\r\n", "utf-8-sig"),
        save(rated, tmp_path / "b.txt", "\t", heading=lambda name: f" {name.upper()} "),
        save([dict(reversed(row.items())) for row in rated[::-1]], tmp_path / "c.csv"),
        save([rated[0], blank, inserted, *rated[2:], blank], tmp_path / "d.csv"),
    ]
    with xlsxwriter.Workbook(tmp_path / "e.xlsx", {"strings_to_numbers": True}) as book:
        book.add_worksheet().write(0, 0, "Notes")
        sheet = book.add_worksheet()
        for number, cells in enumerate([rated[0].keys(), *(row.values() for row in rated)], 2):
            sheet.write_row(
                number,
                1,
                [cell.replace("'=1+1", "[1]") if cell == "'=1+1" else cell for cell in cells],
            )
    for path in [*variants, tmp_path / "e.xlsx"]:
        assert sheets.read_sheet(GENERATED, path).records == expected, path.name


@pytest.mark.parametrize(
    ("index", "change", "message"),
    [
        (0, {"naturalness": "6"}, ":2: naturalness is '6'"),
        (0, {"naturalness": ""}, ":2: naturalness is empty"),
        (1, {"naturalness": "2"}, ":3: naturalness is 2 here and 4 in row 2"),
        (1, {"answer": "die", "head": ""}, r":3: answer 'die' could be Die\[1\] or die\[4\]"),
        (1, {"answer": "der Hund"}, ":3: answer 'der Hund' is not in the sentence"),
        (1, {"head": "Katze"}, ":3: head is 'Katze'"),
        (1, {"role": ""}, ":3: the row has no role"),
        (1, {"role": "Agnet"}, ":3: 'Agnet' is not a PropBank role"),
        (0, {"text": "Der[1] Hund[2]"}, ":2: this is not sentence 1"),
        (2, {"sentence": "9"}, ":4: the corpus has no sentence 9"),
    ],
)
def test_a_wrong_cell_is_named(rated, tmp_path, index, change, message):
    rated[index].update(change)
    with pytest.raises(SrlError, match=message):
        sheets.read_sheet(GENERATED, save(rated, tmp_path / "filled.csv"))


def test_a_range_that_became_a_date_is_named(rated, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "d-mmm"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, rated[0].keys())
        sheet.write_row(1, 0, (rated[0] | {"answer": datetime.date(2020, 1, 2)}).values())
    with pytest.raises(SrlError, match=":2: answer 'the date 2020-01-02"):
        sheets.read_sheet(GENERATED, tmp_path / "a.xlsx")


def test_other_files_are_refused(tmp_path, rated):
    (tmp_path / "a.xlsx").write_text("not a workbook")
    with pytest.raises(SrlError, match="as a workbook"):
        sheets.read_sheet(GENERATED, tmp_path / "a.xlsx")
    rows = [{k: v for k, v in row.items() if k != "head"} for row in rated]
    with pytest.raises(SrlError, match="lacks the column 'head'"):
        sheets.read_sheet(GENERATED, save(rows, tmp_path / "a.csv"))


def test_formulas_stay_text_and_labels_stay_hidden(tmp_path):
    for name in ("a.csv", "a.xlsx"):
        sheets.export_generated(GENERATED, tmp_path / name)
    rows = load(tmp_path / "a.csv")
    assert rows[6]["text"] == "'=1+1[1] ergibt[2] 2[3] .[4]"
    assert not any(row["role"] or row["answer"] for row in rows)
    assert "When: AM-TMP" in [row["guide"] for row in rows]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
    cells = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert cells[7][1] == "=1+1[1] ergibt[2] 2[3] .[4]"
    assert sheets.read_sheet(GENERATED, tmp_path / "a.xlsx").counts == {"unfinished predicates": 2}


@pytest.mark.parametrize("seed", range(3))
def test_the_sample_keeps_each_stratum_in_proportion(tmp_path, seed):
    sizes = {("a.01", "A0"): 100, ("b.01", "A0"): 50, ("a.01", "A1"): 40, ("c.01", "A2"): 10}
    corpus = [
        record(f"{role} x", (1, sense, argument(role, 0, 1, 0)))
        for (sense, role), size in sizes.items()
        for _ in range(size)
    ]
    assert sheets.export_generated(iter(corpus), tmp_path / "a.csv", size=20, seed=seed) == 20
    found = Counter((r["sense"], r["text"][:2]) for r in load(tmp_path / "a.csv") if r["text"])
    assert found == {stratum: size // 10 for stratum, size in sizes.items()}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("doesn’t", [2, 3]),
        ("the[6] Cat", [5, 6]),
        ("[6-7]", [5, 6]),
        ("6–7", [5, 6]),
        ("let ... out", [4, 7]),
        ("let[5], out[8]", [4, 7]),
    ],
)
def test_ways_to_name_words(cell, expected):
    words = ["The", "cat", "does", "n't", "let", "the", "cat", "out"]
    assert words_named(SheetRow("a.csv", 1, {"answer": cell}), "answer", words) == expected


def test_copied_words_always_name_themselves():
    rng = random.Random(0)
    for _ in range(300):
        words = rng.choices(["a", "A", "2", ",", "...", "[", "]", "=x", "猫", "New York"], k=8)
        chosen = sorted(rng.sample(range(8), rng.randint(1, 4)))
        row = SheetRow("a.csv", 1, {"answer": numbered(words, chosen)})
        assert words_named(row, "answer", words) == chosen


def test_a_number_that_is_also_a_word_is_ambiguous():
    with pytest.raises(SrlError, match="could be"):
        words_named(SheetRow("a.csv", 1, {"answer": "2"}), "answer", ["Buy", "these", "2"])


@pytest.fixture
def transferred(tmp_path):
    assert sheets.export_testset(PROJECTED, tmp_path / "blank.csv") == 3
    rows = load(tmp_path / "blank.csv")
    for index, quality in ((0, "5"), (4, "4"), (8, "2")):
        rows[index]["quality"] = quality
    answers = {1: "machte", 2: "Mia", 3: "die Tür", 5: "Compró", 6: "None", 7: "pan"}
    for index, words in answers.items():
        rows[index]["target words"] = words
    rows[1]["flags"] = "Separable prefix"
    return rows


def test_a_test_set_goes_through_two_rounds(transferred, tmp_path, capsys):
    corpus, gold, second = (tmp_path / n for n in ("corpus.jsonl", "gold.jsonl", "second.csv"))
    corpus.write_text("".join(json.dumps(item) + "\n" for item in PROJECTED))
    first = save(transferred, tmp_path / "first.csv")
    command = ["sheets", "read", str(corpus), str(first), "-o", str(gold)]
    assert main([*command, "--second-round", str(second), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)["sheets"][str(first)]
    assert summary["counts"] == {
        "flagged as separable prefix": 1,
        "sentences for the second round": 1,
        "kept sentences": 1,
        "discarded sentences": 1,
    }
    assert summary["scores"]["heads"]["f1"] == 100
    assert json.loads(gold.read_text())["dropped"][0]["text"] == "She"

    rows = load(second)
    rows[1].update({"target words": "machte auf", "target head": "machte"})
    save(rows, second)
    assert main([*command, "--second-round", str(second)]) == 1
    assert "may hold someone's work" in capsys.readouterr().err
    assert main([*command, "--revised", str(second)]) == 0
    (frame,), _ = (json.loads(line)["frames"] for line in gold.read_text().splitlines())
    assert (frame["sense"], frame["predicate"], frame["predicate_words"]) == ("open.01", 1, [1, 4])
    assert [a["text"] for a in frame["arguments"]] == ["Mia", "die Tür"]


@pytest.mark.parametrize(
    ("index", "change", "message"),
    [
        (7, {"target words": ""}, ":9: target words is empty"),
        (5, {"target words": "none"}, ":9: its predicate is none"),
        (4, {"quality": ""}, ":6: quality is empty"),
        (5, {"flags": "idiom"}, ":7: 'idiom' is not a flag"),
        (7, {"role": "A2"}, "lacks its row for A1"),
    ],
)
def test_an_incomplete_test_set_is_refused(transferred, tmp_path, index, change, message):
    transferred[index].update(change)
    with pytest.raises(SrlError, match=message):
        sheets.read_sheet(PROJECTED, save(transferred, tmp_path / "filled.csv"))


def test_a_test_set_from_a_source_and_plain_translations(tmp_path):
    (text := tmp_path / "de.txt").write_text("Mia machte auf.\nSie kaufte Brot.\nEs regnet.\n")
    sheets.export_testset(SOURCES, tmp_path / "a.csv", text, "de")
    assert load(tmp_path / "a.csv")[4]["translation"] == "Sie[1] kaufte[2] Brot[3] .[4]"
    with pytest.raises(SrlError, match="source ends after 2"):
        sheets.export_testset(SOURCES[:2], tmp_path / "b.csv", text, "de")


def test_annotators_are_compared(rated, tmp_path):
    first = sheets.read_sheet(GENERATED, save(rated, tmp_path / "a.csv"))
    rated[1]["role"] = "A1"
    second = sheets.read_sheet(GENERATED, save(rated, tmp_path / "b.csv"))
    layers = sheets.sheet_agreement({"a": first, "b": second}).layers
    assert (layers["naturalness"].alpha, layers["heads"].kappa) == (1, 1)
    assert layers["roles"].overlap == 2 / 4
