"""A small Gradio page for labelling and translating."""

from collections.abc import Callable
from functools import cache
from typing import Any

import hf_srl
from hf_srl.analysis.pages import Html, note
from hf_srl.analysis.viewing import role_meanings, view
from hf_srl.annotation import Record
from hf_srl.errors import ModelError, SrlError
from hf_srl.files import StrPath
from hf_srl.shipped import resolve_model

# Visitors share one model, so that one long text must not hold up the others.
MAX_CHARACTERS = 5_000

_LANGUAGES = [("German", "de"), ("French", "fr"), ("Spanish", "es"), ("Chinese", "zh")]
_EXAMPLE = "The keeper lent Mia a boat because she wanted to see the island."


def build_demo(model: StrPath = "base", propbank: StrPath | None = None, **translation: Any) -> Any:
    """The page, as ``gradio.Blocks``. The translation models load when they are first used.

    Args:
        translation: Settings of ``pipeline("srl-translate")``, such as ``translator``.
    """
    gradio = _gradio()
    # A wrong path should stop the launch, and not a visitor.
    role_meanings(propbank)

    from transformers import AutoModel

    from hf_srl.runtime import hub

    labeller = hf_srl.pipeline("srl", model=hub.load_model(AutoModel, resolve_model(model)))

    @cache
    def translation_pipeline() -> Any:
        return hf_srl.pipeline("srl-translate", model=labeller.model, **translation)

    def shown(text: str, run: Callable[[], list[Record]]) -> tuple[str, list[Record]]:
        try:
            if len(text) > MAX_CHARACTERS:
                raise SrlError(f"The demo takes {MAX_CHARACTERS:,} characters. Shorten the text.")
            records = run()
        except (SrlError, ModelError) as error:
            return str(Html("Error", note(str(error)))), []
        return str(view(records, propbank)), records

    def label(text: str, verbs_only: bool) -> tuple[str, list[Record]]:
        return shown(text, lambda: labeller(text, verbs_only=verbs_only))

    def translate(text: str, verbs_only: bool, lang: str) -> tuple[str, list[Record]]:
        return shown(
            text, lambda: translation_pipeline()(text, tgt_lang=lang, verbs_only=verbs_only)
        )

    with gradio.Blocks(title="Semantic role labelling", analytics_enabled=False) as page:
        gradio.Markdown("# Semantic role labelling")
        text = gradio.Textbox(_EXAMPLE, label="Text", lines=3)
        with gradio.Row(equal_height=True):
            verbs_only = gradio.Checkbox(label="Verbs only")
            label_button = gradio.Button("Label", variant="primary")
            lang = gradio.Dropdown(_LANGUAGES, value="de", label="Target", allow_custom_value=True)
            translate_button = gradio.Button("Translate from English")
        picture = gradio.HTML(apply_default_css=False, min_height=80)
        with gradio.Accordion("Records", open=False):
            outputs = [picture, gradio.JSON(show_label=False)]
        label_button.click(label, [text, verbs_only], outputs, concurrency_id="models")
        translate_button.click(
            translate, [text, verbs_only, lang], outputs, concurrency_id="models"
        )
    return page


def launch(page: Any, host: str = "127.0.0.1", port: int | None = None, block: bool = True) -> str:
    """Serves the page with no tunnel and no web fonts, and returns its address."""
    _, address, _ = page.launch(
        server_name=host,
        server_port=port,
        share=False,
        ssr_mode=False,
        quiet=True,
        prevent_thread_lock=True,
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        max_file_size=1,
        theme=_gradio().themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
    )
    print(f"Serving on {address}", flush=True)
    if block:
        page.block_thread()
    return address


def _gradio() -> Any:
    try:
        import gradio
    except ImportError:
        raise SrlError("The demo needs Gradio. Install hf-srl with its [demo] extra.") from None
    return gradio
