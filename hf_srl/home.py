"""Where downloads, prepared corpora and converted models are kept."""

import hashlib
import os
from pathlib import Path

from filelock import BaseFileLock, FileLock


def cache_root() -> Path:
    """``$HF_SRL_CACHE``, or else ``hf_srl`` in the Hugging Face home."""
    from huggingface_hub.constants import HF_HOME

    return Path(os.environ.get("HF_SRL_CACHE") or Path(HF_HOME) / "hf_srl").expanduser()


def lock_for(folder: Path) -> BaseFileLock:
    """A lock on a folder. It is kept in the cache, so that it leaves nothing in the folder."""
    locks = cache_root() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    return FileLock(locks / hashlib.sha256(bytes(folder.resolve())).hexdigest())
