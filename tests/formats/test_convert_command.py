import json
import subprocess
import sys

import pytest

from hf_srl import formats
from hf_srl.cli.main import main


@pytest.fixture(autouse=True)
def corpora(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("up1", "up2", "conllu", "props"):
        (tmp_path / f"{name}.txt").write_text(files[name])


def test_up2_with_its_treebank_respelled(capsys):
    options = ["--treebank", "conllu.txt", "--spelling", "arg0", "--heads", "function"]
    assert main(["convert", "up2.txt", "-", *options]) == 0
    output = capsys.readouterr()
    place = json.loads(output.out)["frames"][0]["arguments"][1]
    assert (place["role"], place["text"], place["head"], output.err) == (
        "ARGM-LOC",
        "im See",
        2,
        "",
    )


def test_losses_are_reported(capsys):
    assert main(["convert", "up1.txt", "out", "--to", "conll2005"]) == 0
    notes = capsys.readouterr().err
    assert "no place for" in notes and "dependency trees" in notes and "derived from heads" in notes


def test_a_refusal_leaves_the_old_output(capsys, tmp_path):
    (tmp_path / "out.conll09").write_text("old")
    assert main(["convert", "props.txt", "out.conll09"]) == 1
    assert "Sentence 3" in capsys.readouterr().err
    assert (tmp_path / "out.conll09").read_text() == "old"


def test_a_file_can_replace_itself():
    assert main(["convert", "up1.txt", "up1.txt", "--spelling", "ARG0"]) == 0
    assert formats.detect_format("up1.txt") == "up1"
    assert next(formats.read("up1.txt")).frames[0].arguments[0].role == "ARG0"


def test_converting_needs_no_torch():
    code = (
        "import sys; from hf_srl.cli.main import main;"
        "sys.exit(main(['convert', 'up1.txt', 'a.jsonl']) or 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
