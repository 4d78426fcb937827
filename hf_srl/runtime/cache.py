"""The folder of converted models, which any number of processes may share."""

import hashlib
import shutil
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from hf_srl.errors import SrlError
from hf_srl.home import cache_root

# Raise it when a conversion gives other files for the same weights.
_FORMAT_VERSION = 2


def cached_folder(key: str, fill: Callable[[Path], None]) -> Path:
    """The folder stored under ``key``, which ``fill`` writes if nobody has yet.

    A folder appears whole or not at all, and one process fills it while the others wait.
    """
    stamp = f"{_FORMAT_VERSION} {version('ctranslate2')} {key}"
    folder = cache_root() / hashlib.sha256(stamp.encode()).hexdigest()[:32]
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_suffix(".lock"))
        held = lock.acquire()
    except OSError as error:
        raise SrlError(
            f"Cannot write converted models to {folder.parent}: {error.strerror}. "
            "Set HF_SRL_CACHE to a folder that you may write to."
        ) from error
    with held:
        if not folder.is_dir():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)  # A killed process leaves one behind.
            draft.mkdir()
            try:
                fill(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder
