"""Where downloads, prepared corpora and converted models are kept."""

import os
from pathlib import Path


def cache_root() -> Path:
    """``$HF_SRL_CACHE``, or else ``hf_srl`` in the Hugging Face home."""
    from huggingface_hub.constants import HF_HOME

    return Path(os.environ.get("HF_SRL_CACHE") or Path(HF_HOME) / "hf_srl").expanduser()
