import shutil

import pytest
from corpus_files import ROOT


@pytest.fixture(autouse=True)
def checkout(hub, tmp_path, monkeypatch):
    """Each test has empty caches, no network, and a copy of the checkout as its directory."""
    root = tmp_path / "checkout"
    ignored = shutil.ignore_patterns(".huggingface.yaml")
    shutil.copytree(ROOT / "hf_srl" / "xsrl", root / "hf_srl" / "xsrl", ignore=ignored)
    (root / "pyproject.toml").touch()
    monkeypatch.chdir(root)
    return root
