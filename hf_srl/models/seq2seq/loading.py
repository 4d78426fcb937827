"""What both models do when they load a checkpoint."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hf_srl.errors import ModelError, SrlError
from hf_srl.files import StrPath
from hf_srl.models import checkpoints
from hf_srl.models.seq2seq.configuration import FORMAT_VERSION


@contextmanager
def checkpoint_folder(name: StrPath, options: dict[str, Any]) -> Iterator[Path]:
    """The model's folder. Whatever goes wrong in reading it becomes one ``ModelError``."""
    try:
        folder = checkpoints.local_folder(name, **options)
        with checkpoints.reading(folder, FORMAT_VERSION):
            yield folder
    except SrlError as error:
        raise ModelError(str(error)) from error


def require_weights(missing: Collection[str]) -> None:
    if missing:
        raise ValueError(f"it lacks {len(missing)} of its weights, such as {min(missing)}")
