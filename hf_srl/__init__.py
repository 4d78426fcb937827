"""Semantic role labelling for the Hugging Face ecosystem.

Importing this package registers the ``srl`` and ``srl-translate`` tasks and the Auto classes. That
waits until Transformers is imported, so reading, converting and scoring never load torch.
"""

from importlib import import_module
from typing import Any

from wrapt import register_post_import_hook

from hf_srl.errors import FormatError, ModelError, SrlError
from hf_srl.shipped import pretrained

_LAZY = {"pipeline": "transformers", "load_dataset": "hf_srl.corpora"}
__all__ = ["FormatError", "ModelError", "SrlError", "load_dataset", "pipeline", "pretrained"]

register_post_import_hook("hf_srl.models.registration:register", "transformers")
register_post_import_hook("hf_srl.pipelines.registration:register", "transformers.pipelines")


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'hf_srl' has no attribute '{name}'")
    return getattr(import_module(_LAZY[name]), name)
