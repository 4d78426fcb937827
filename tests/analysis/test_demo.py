import subprocess
import sys

import pytest

import hf_srl
from hf_srl.analysis import demo
from hf_srl.analysis.space import write_space
from hf_srl.cli.main import main
from hf_srl.errors import SrlError


@pytest.fixture
def gradio():
    return pytest.importorskip("gradio", reason="the demo extra is not installed")


class Echo:
    """Stands in for a translator, so that the tiny aligner finds every word again."""

    def __init__(self, *names, **settings):
        pass

    def translate(self, texts, num_beams):
        return texts


def test_the_demo_in_a_browser(gradio, tab, toy_tagger, tiny_encoder, monkeypatch):
    from playwright.sync_api import expect

    expect.set_options(timeout=120_000)
    monkeypatch.setattr("hf_srl.projection.corpus_translator.Translator", Echo)
    page = demo.build_demo(toy_tagger, aligner=tiny_encoder)
    address = demo.launch(page, block=False)
    try:
        assert address.startswith("http://127.0.0.1:")
        assert not page.analytics_enabled
        tab.goto(address)
        picture = tab.locator(".hf-srl")

        def submit(text, button):
            tab.get_by_label("Text", exact=True).fill(text)
            tab.get_by_role("button", name=button).click()

        submit("The cat chased the mouse.", "Label")
        expect(picture.locator(".role")).to_have_text(["The catARG0", "the mouseARG1"])

        submit("The dog swam.", "Translate")
        expect(picture.locator(".links bdi")).to_have_text(["The dog", "The dog"])

        markup = "<img src=x> ${1+1} {{value}}"
        submit(markup, "Label")
        expect(picture).to_contain_text(markup)
        assert picture.locator("img").count() == 0

        submit("a " * demo.MAX_CHARACTERS, "Translate")
        expect(picture).to_contain_text("Shorten the text")
        assert [url for url in tab.requested if not url.startswith((address, "data:"))] == []
    finally:
        page.close()


def test_without_gradio_the_command_names_the_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert main(["demo"]) == 1
    assert "[demo] extra" in capsys.readouterr().err


def test_a_space_imports_its_own_copy_of_the_package(gradio, tmp_path):
    space = tmp_path / "space"
    assert main(["demo", "--space", str(space)]) == 0
    assert f"sdk_version: {gradio.__version__}" in (space / "README.md").read_text()
    assert "transformers" in (space / "requirements.txt").read_text()
    program = "import hf_srl.analysis.demo; print(hf_srl.pretrained('base'))"
    run = subprocess.run([sys.executable, "-c", program], cwd=space, capture_output=True, text=True)
    assert run.stdout.strip() == str(space / "hf_srl/pretrained/base")
    with pytest.raises(SrlError, match="exists"):
        write_space(space)


def test_a_space_takes_no_prepared_corpus(gradio, tmp_path, monkeypatch):
    for name in ("__init__.py", "xsrl/de/train.parquet", "pretrained/base/config.json"):
        (path := tmp_path / "package" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    monkeypatch.setattr(hf_srl, "__file__", str(tmp_path / "package/__init__.py"))
    write_space(tmp_path / "space")
    copied = {path.name for path in (tmp_path / "space/hf_srl").rglob("*.*")}
    assert copied == {"__init__.py", "config.json"}
