import io
import json
import shutil
import sys
import textwrap

import pytest
from tiny_models import labelled, toy_corpus

import hf_srl
from hf_srl import formats
from hf_srl.cli import inputs
from hf_srl.cli.main import main
from hf_srl.pipelines import SrlPipeline


@pytest.fixture
def label(toy_tagger):
    return lambda *words: main(["label", "--model", str(toy_tagger), *map(str, words)])


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_pipe_gets_json_lines(label, capsys):
    assert label("The cat chased the dog. Ada swam.") == 0
    assert [record["frames"][0]["sense"] for record in printed(capsys)] == ["chase.01", "swim.01"]


def test_empty_text_gives_no_records(label, capsys):
    assert label(" ") == 0
    assert capsys.readouterr() == ("", "")


def test_standard_input_is_read_by_line(label, capsys, monkeypatch):
    typed = io.BytesIO("\ufeffAda swam.\r\n\r\nThe cat swam. Ada swam.\r\n".encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(typed))
    label()
    found = [(record["id"], record["words"][0]) for record in printed(capsys)]
    assert found == [("1.1", "Ada"), ("3.1", "The"), ("3.2", "Ada")]


def test_short_lines_take_the_language_of_their_file_unless_it_is_mixed(label, capsys, tmp_path):
    spanish = "El proyecto comenzó en una pequeña ciudad y creció muy deprisa durante años."
    english = "Videos from this conference are available online."
    lines = ["Resumen", "Ian Murdock afirma:", english, *[spanish] * 9]
    (tmp_path / "es.txt").write_text("\n".join(lines), encoding="utf-8")
    label("-i", tmp_path / "es.txt")
    assert [record["lang"] for record in printed(capsys)][:4] == ["es", "es", "en", "es"]
    (tmp_path / "mixed.txt").write_text(f"Ada swam.\n{english}\n{spanish}", encoding="utf-8")
    label("-i", tmp_path / "mixed.txt")
    assert [record["lang"] for record in printed(capsys)] == ["en", "en", "es"]


PROSE = "The cat chased the dog along the river until both of them were tired. Ada swam. " * 4


@pytest.mark.parametrize("piped", [False, True])
def test_wrapped_prose_gives_the_sentences_of_unwrapped(
    label, capsys, monkeypatch, tmp_path, piped
):
    wrapped = textwrap.fill(PROSE, 60)
    (tmp_path / "clean.txt").write_text(f"{PROSE}\n{PROSE}")
    (tmp_path / "wrapped.txt").write_text(f"{wrapped}\n\n{wrapped}\n", newline="\r\n")
    label("-i", tmp_path / "clean.txt")
    expected = [record["words"] for record in printed(capsys)]
    with (tmp_path / "wrapped.txt").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        label(*[] if piped else ["-i", file.name])
    records = printed(capsys)
    assert [record["words"] for record in records] == expected
    assert records[8]["id"] == f"{wrapped.count(chr(10)) + 3}.1"
    assert all(wrapped[r["text_start"] :].startswith(r["text"]) for r in records)
    label("-i", tmp_path / "wrapped.txt", "--from", "text")
    assert len(printed(capsys)) > len(expected)


@pytest.mark.parametrize(
    ("typed", "message"),
    [(b"Ada swam.\ncaf\xe9\n", "standard input:2"), (b'{"words":["Ada"],"frames":[]}', "with -i")],
)
def test_standard_input_that_is_no_text_is_refused(label, capsys, monkeypatch, typed, message):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
    assert label() == 1
    assert message in capsys.readouterr().err


def test_a_terminal_gets_a_table_in_which_text_stays_text(label, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    label("Ada swam. [bold]The cat\x1b[2J")
    shown = capsys.readouterr().out
    assert "swim.01" in shown and "ARG0" in shown and "[bold]" in shown
    assert "\x1b[2J" not in shown


def test_a_corpus_file_keeps_its_predicates_on_request(label, tmp_path):
    formats.write([labelled("Ada swam .", (0, "x.01", {}))], tmp_path / "in.jsonl")
    label("-i", tmp_path / "in.jsonl", "--given-predicates", "-o", tmp_path / "out.jsonl")
    assert [f.predicate for f in next(formats.read(tmp_path / "out.jsonl")).frames] == [0]


def test_the_extension_picks_html(label, tmp_path):
    label("Ada swam.", "-o", tmp_path / "page.html")
    assert "swim.01" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-i", "absent.txt"], "absent.txt"),
        (["Ada swam.", "--lang", "klingonese"], "klingonese"),
        (["Ada swam.", "--given-predicates"], "gives no predicates"),
        (["Ada swam.", "--device", "abacus"], "no device 'abacus'"),
        (["Ada swam.", "-o", "absent/out.jsonl"], "folder does not exist"),
    ],
)
def test_a_mistake_is_one_message_and_no_file(label, capsys, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    assert label("-o", "out.jsonl", *words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_base_encoder_that_cannot_be_had_is_named(tmp_path, capsys):
    folder = shutil.copytree(hf_srl.pretrained(), tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"base_encoder": "/absent/encoder"}))
    assert main(["label", "Ada swam.", "--model", str(folder)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "/absent/encoder" in line and "hf-srl download" in line


@pytest.fixture
def long_job(label, tmp_path, monkeypatch):
    """Labels ten lines in blocks of three, and notes the size of each block that is worked on."""
    (tmp_path / "in.txt").write_text("".join(f"{number} swam.\n" for number in range(10)))
    monkeypatch.setattr(inputs, "_BLOCK_INPUTS", 3)
    worked, process = [], SrlPipeline.process

    def run(interrupt_at=None):
        def noting(self, items, **options):
            if len(worked) == interrupt_at:
                raise KeyboardInterrupt
            worked.append(len(items))
            return process(self, items, **options)

        monkeypatch.setattr(SrlPipeline, "process", noting)
        return label("-i", tmp_path / "in.txt", "-o", tmp_path / "out.jsonl", "--lang", "en")

    return run, worked


def assert_complete(folder):
    assert [s.words[0] for s in formats.read(folder / "out.jsonl")] == list("0123456789")
    assert sorted(path.name for path in folder.iterdir()) == ["in.txt", "out.jsonl"]


def test_an_interrupted_job_resumes_with_no_line_lost_or_repeated(long_job, tmp_path):
    run, worked = long_job
    assert run(interrupt_at=2) == 130
    assert not (tmp_path / "out.jsonl").exists()
    assert run() == 0
    assert worked == [3, 3, 3, 1]
    assert_complete(tmp_path)


def test_resuming_does_not_reuse_results_for_changed_input(long_job, tmp_path):
    run, _ = long_job
    source = tmp_path / "in.txt"
    source.write_text(source.read_text().replace("0", "X"))
    run(interrupt_at=2)
    source.write_text(source.read_text().replace("X", "0"))
    run()
    assert_complete(tmp_path)


def test_two_ranks_share_the_blocks(long_job, tmp_path, monkeypatch):
    run, worked = long_job
    monkeypatch.setenv("WORLD_SIZE", "2")
    for rank in "10":
        assert not (tmp_path / "out.jsonl").exists()
        monkeypatch.setenv("RANK", rank)
        monkeypatch.setenv("LOCAL_RANK", rank)
        assert run() == 0
    assert worked == [3, 1, 3, 3]
    assert_complete(tmp_path)


def test_evaluate_scores_a_file(toy_tagger, tmp_path, capsys):
    wrong = labelled("Ada swam .", (1, "swim.01", {"ARG1": (0, 1, 0)}))
    formats.write([*toy_corpus()[:2], wrong], tmp_path / "gold.jsonl")
    assert main(["evaluate", str(toy_tagger), str(tmp_path / "gold.jsonl"), "--json"]) == 0
    (row,) = json.loads(capsys.readouterr().out)
    assert (row["lang"], row["sentences"]) == ("en", 3)
    assert row["given"]["f1"] == row["detected"]["f1"] == 80
