"""Word alignment, label projection and machine translation.

The names below load on first use, so that reading and scoring links needs no torch.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "Aligner": "aligner",
    "ProjectionReport": "report",
    "Projector": "projector",
    "Translator": "translator",
    "score_links": "links",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
