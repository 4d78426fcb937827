"""The names and defaults that the command line needs before any model is loaded."""

from hf_srl.errors import SrlError

METHODS = ("default", "xsrl")
MODES = ("s2t", "t2s", "intersection")

DEFAULT_ALIGNER = "sentence-transformers/LaBSE"
DEFAULT_LAYER = 6
DEFAULT_T5 = "google-t5/t5-base"
PUBLISHED_ALIGNER = "google-bert/bert-base-multilingual-cased"


def check_method(method: str, mode: str | None = None, k: int | None = None) -> None:
    if method not in METHODS:
        raise SrlError(f"Unknown method {method!r}. Choose {' or '.join(METHODS)}.")
    if method != "xsrl" and (mode is not None or k is not None):
        raise SrlError("A mode and k belong to the published method. Choose the method 'xsrl'.")
    if mode not in (None, *MODES):
        raise SrlError(f"Unknown mode {mode!r}. Choose one of {', '.join(MODES)}.")
    if k is not None and k < 1:
        raise SrlError(f"k is {k}. Each piece needs at least one candidate.")
