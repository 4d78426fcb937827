import runpy
import shutil
import subprocess
import sys

import datasets
import pytest
from corpus_files import ROOT, put, xsrl, xsrl_release
from huggingface_hub import HfApi
from loopback_hub import READ_TOKEN

import hf_srl
from hf_srl.cli.main import main
from hf_srl.corpora import config_names, describe, load_sentences

REAL = {"train": 2, "validation": 2, "test": 2}


@pytest.fixture
def release(tmp_path):
    return xsrl_release(tmp_path / "release")


@pytest.fixture
def prepare(release, capsys):
    def run(*words):
        """The command's error message, which is empty if it worked."""
        capsys.readouterr()
        status = main(["data", "prepare", "xsrl", *map(str, words), "--data-dir", str(release)])
        message = capsys.readouterr().err
        assert bool(status) == bool(message), message
        return message

    return run


def git(*words):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_preparing_replaces_the_sample_and_leaves_git_clean(prepare, release, checkout):
    git("init"), git("add", "-A"), git("commit", "-m", "Start")
    assert list(datasets.load_dataset("hf_srl/xsrl", "de")) == ["sample"]
    assert not prepare()
    for load in (datasets.load_dataset, hf_srl.load_dataset):
        assert load("hf_srl/xsrl", "de").num_rows == REAL
        assert list(load("hf_srl/xsrl", "fr")) == ["sample"]
    assert config_names("xsrl") == ["en", "de"]
    assert not git("status", "--porcelain")
    assert len(list(checkout.rglob("*.parquet"))) == 4

    put(release / "data" / "de" / "train.conll", xsrl("Fresh", "Otters"))
    assert not prepare("de")
    for load in (datasets.load_dataset, hf_srl.load_dataset):
        assert load("hf_srl/xsrl", "de")["train"][0]["words"][0] == "Fresh"
        assert load("hf_srl/xsrl", "en").num_rows == REAL


def test_a_licensed_folder_is_read_by_the_stock_loader_but_not_by_git(prepare, checkout):
    git("init"), git("add", "-A"), git("commit", "-m", "Start")
    assert not prepare("-o", "copy")
    assert datasets.load_dataset("copy", "de").num_rows == REAL
    assert next(iter(datasets.load_dataset("copy", "en", streaming=True)["test"]))["id"] == "test-0"
    assert hf_srl.load_dataset("hf_srl/xsrl", "de", "copy").num_rows == REAL
    assert describe("copy").restricted
    assert not git("status", "--porcelain")
    assert list(hf_srl.load_dataset("hf_srl/xsrl", "de")) == ["sample"]


def test_licensed_data_cannot_be_put_in_the_package(prepare):
    folder = hf_srl.__path__[0] + "/licensed"
    assert "could end up in a wheel" in prepare("-o", folder)


def test_a_failure_changes_nothing(prepare, release, tmp_path):
    assert not prepare("-o", tmp_path / "old")
    before = files_in(tmp_path / "old")
    put(release / "data" / "en" / "train.conll", xsrl("Fresh"))
    put(release / "data" / "de" / "test.conll", "damage\n")
    for folder in ("old", "new"):
        assert "test.conll:1: " in prepare("-o", tmp_path / folder)
    assert files_in(tmp_path / "old") == before
    assert not (tmp_path / "new").exists()


def test_another_readme_is_not_overwritten(prepare, tmp_path):
    readme = put(tmp_path / "project" / "README.md", "# Mine\n")
    assert "would be overwritten" in prepare("-o", readme.parent)
    assert files_in(readme.parent) == {readme: b"# Mine\n"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format_version: 1", "format_version: 2", "in format 2"),
        ("counts:", "count:", "is damaged"),
        ("de/test-", "../test-", "no Parquet file in its folder"),
        ("de/test-", "de/lost-", "is missing"),
    ],
)
def test_a_changed_card_is_refused(prepare, checkout, old, new, message):
    prepare("-o", "copy")
    card = checkout / "copy" / "README.md"
    card.write_text(card.read_text().replace(old, new))
    with pytest.raises(hf_srl.SrlError, match=message):
        hf_srl.load_dataset("copy", "de")


def test_round_trip_through_the_hub(prepare, release, hub, tmp_path):
    assert not prepare("en", "--push-to-hub", "xsrl", "-o", tmp_path / "one")
    assert not prepare("de", "--push-to-hub", "user/xsrl", "-o", tmp_path / "two")
    put(release / "data" / "de" / "train.conll", xsrl("Fresh", "Otters"))
    assert not prepare("de", "--push-to-hub", "user/xsrl", "-o", tmp_path / "two")
    repo = hub.dataset("user/xsrl")
    assert repo.private
    assert len(repo.files) == 7
    assert datasets.load_dataset("user/xsrl", "en").num_rows == REAL
    assert next(load_sentences("user/xsrl", "de", "train")).words[0] == "Fresh"


def test_licensed_data_goes_to_a_public_repository_only_when_asked(prepare, hub):
    HfApi().create_repo("user/open", repo_type="dataset")
    assert "exists and is public" in prepare("--push-to-hub", "user/open")
    assert not hub.dataset("user/open").files
    assert not prepare("--push-to-hub", "user/open", "--public")
    assert hub.dataset("user/open").files


@pytest.mark.parametrize(
    ("token", "message"), [("", "needs a token"), ("hf_wrong", "401"), (READ_TOKEN, "only read")]
)
def test_the_token_is_checked_first(prepare, monkeypatch, tmp_path, token, message):
    monkeypatch.setenv("HF_TOKEN", token)
    assert message in prepare("--push-to-hub", "user/xsrl", "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_failed_push_can_be_repeated(prepare, hub):
    hub.failures["PUT /blobs"] = 400
    assert "The files are safe" in prepare("--push-to-hub", "user/xsrl")
    assert hf_srl.load_dataset("hf_srl/xsrl", "de").num_rows == REAL
    hub.failures.clear()
    assert not prepare("--push-to-hub", "user/xsrl")
    assert config_names("user/xsrl") == ["en", "de"]


def test_script_and_list(release, monkeypatch, capsys):
    test = release / "data" / "de" / "test.conll"
    monkeypatch.setattr(sys, "argv", ["xsrl.py", "fr", "--data-files", f"test={test}"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(ROOT / "dataset_scripts" / "xsrl.py"), run_name="__main__")
    shutil.rmtree(release)
    assert hf_srl.load_dataset("hf_srl/xsrl", "fr").num_rows == {"test": 2}
    capsys.readouterr()
    main(["data", "list"])
    assert ["hf_srl/xsrl", "licensed", "fr"] in [
        line.split()[:3] for line in capsys.readouterr().out.splitlines()
    ]
