"""The demo as a folder that a Hugging Face Space runs."""

import shutil
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import hf_srl
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.shipped import shipped_names

_CARD = """\
---
title: Semantic role labelling
sdk: gradio
sdk_version: {gradio}
python_version: "3.11"
app_file: app.py
license: apache-2.0
---

Labels and translates text with hf_srl. The code is Apache-2.0, and the weights in
`hf_srl/pretrained` are CC BY-SA 4.0.
"""
_APP = """\
import os

from hf_srl.analysis.demo import build_demo, launch

# A Space sets this variable, to be reachable from outside its container.
host = os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1")
launch(build_demo({model!r}, translator={translator!r}), host)
"""


def write_space(folder: StrPath, model: str = "base", translator: str | None = None) -> None:
    """Writes the app with a copy of this package, so that the Space runs this very version.

    Args:
        model: A shipped model's name or a Hub id. So is ``translator``.
    """
    target = Path(folder).resolve()
    if target.exists():
        raise SrlError(f"{folder} exists. Name a new folder for the Space.")
    for name in (model, translator):
        if name and name not in shipped_names() and Path(name).exists():
            raise SrlError(f"A Space cannot read {name}. Push it to the Hub and give its id.")
    try:
        gradio = metadata.version("gradio")
    except metadata.PackageNotFoundError:
        raise SrlError("A Space needs Gradio. Install hf-srl with its [demo] extra.") from None
    requirements = [line for line in metadata.requires("hf-srl") or () if "extra ==" not in line]
    package = Path(hf_srl.__file__).parent

    def left_out(parent: str, names: list[str]) -> list[str]:
        # Folders that are not code hold prepared corpora, which may be licensed.
        return [
            name
            for name in names
            if (path := Path(parent, name)).is_dir()
            and not (path / "__init__.py").exists()
            and not path.is_relative_to(package / "pretrained")
        ]

    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, "space")
        shutil.copytree(package, draft / "hf_srl", ignore=left_out)
        for name, text in {
            "README.md": _CARD.format(gradio=gradio),
            "app.py": _APP.format(model=model, translator=translator),
            "requirements.txt": "\n".join(requirements) + "\n",
        }.items():
            (draft / name).write_text(text, encoding="utf-8")
        draft.rename(target)
