"""A run's output folder, which is consistent at whatever moment the run is killed.

``checkpoints/run.json`` says which run is under way, and goes only once that run has done all it
was asked to. A checkpoint counts once it holds the file ``complete``. A model counts once
``config.json``, the last of its files to be moved into place, is there.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import Timeout

from hf_srl.errors import SrlError
from hf_srl.files import StrPath, atomic_output
from hf_srl.home import lock_for

CONFIG_NAME = "config.json"
RECORD_NAME = "training.json"
RECIPE_NAME = "recipe.yaml"
_COMPLETE = "complete"
_FORMAT_VERSION = 1


class RunFolder:
    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.checkpoints = self.path / "checkpoints"
        self._identity_file = self.checkpoints / "run.json"
        self._scratch = self.checkpoints / "scratch"

    @property
    def has_model(self) -> bool:
        return (self.path / CONFIG_NAME).is_file()

    @property
    def is_finished(self) -> bool:
        return self.has_model and not self._identity_file.exists()

    def check_free(self, overwrite: bool) -> None:
        """Refuses a finished run, or a folder with other contents, unless ``overwrite`` is set."""
        existing = next(path for path in (self.path, *self.path.parents) if path.exists())
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise SrlError(f"Cannot write to the folder {self.path}. Choose another --output_dir.")
        if overwrite or self._identity_file.exists():
            return
        remedy = "Choose another --output_dir, or add --overwrite."
        if self.has_model:
            raise SrlError(
                f"{self.path} holds a finished model. {remedy} To upload it as it is, run "
                f"'hf-srl push {self.path} REPO'."
            )
        if other := next(_foreign_files(self.path), None):
            raise SrlError(f"{self.path} is not empty: it holds {other.name}. {remedy}")

    def resumable(self, identity: Mapping[str, Any], overwrite: bool) -> Path | None:
        """The checkpoint from which this very run goes on, if there is one.

        Args:
            identity: All that decides the weights, by name.

        Raises:
            SrlError: The folder holds the work of another run, and ``overwrite`` is not set.
        """
        if not self._identity_file.exists():
            return None
        complete = [path for path in self._checkpoints() if (path / _COMPLETE).exists()]
        stored = _read_json(self._identity_file)
        changed = [key for key in {**stored, **identity} if stored.get(key) != identity.get(key)]
        if complete and not changed:
            return complete[-1]
        if (complete or self.has_model) and changed and not overwrite:
            raise SrlError(
                f"{self.path} holds an unfinished run that differs in: {', '.join(changed)}. "
                "Undo the change to resume it, choose another --output_dir, or add --overwrite."
            )
        return None

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps a second run out of the folder."""
        try:
            held = lock_for(self.path).acquire(blocking=False)
        except Timeout:
            raise SrlError(
                f"Another process is training in {self.path}. Wait for it, or choose another "
                "--output_dir."
            ) from None
        with held:
            yield

    def begin(self, identity: Mapping[str, Any], resume_from: Path | None) -> None:
        """Clears away what an earlier attempt left half-written, or all of another run."""
        for path in self._checkpoints():
            if resume_from is None or not (path / _COMPLETE).exists():
                _remove_checkpoint(path)
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        _write_json(self._identity_file, identity)

    def checkpoint(self, step: int) -> Path:
        return self.checkpoints / f"checkpoint-{step}"

    def seal_checkpoint(self, step: int, best_step: int | None) -> None:
        """Marks a checkpoint complete. Only then are all others but the best deleted."""
        latest = self.checkpoint(step)
        _flush(latest)
        (latest / _COMPLETE).touch()
        for path in self._checkpoints():
            if path not in (latest, self.checkpoint(best_step or step)):
                _remove_checkpoint(path)

    def scratch(self, name: str) -> Path:
        """An empty folder on the same disk."""
        shutil.rmtree(self._scratch / name, ignore_errors=True)
        (self._scratch / name).mkdir(parents=True)
        return self._scratch / name

    def install(self, draft: Path, recipe: str, record: Mapping[str, Any]) -> None:
        """Moves a model from ``draft`` into the folder, in place of any earlier one."""
        names = file_names(draft)
        _flush(draft)
        earlier = self.model_files() if (self.path / RECORD_NAME).exists() else []
        for name in (CONFIG_NAME, *earlier):
            (self.path / name).unlink(missing_ok=True)
        _write_json(
            self.path / RECORD_NAME, {"format_version": _FORMAT_VERSION, "files": names, **record}
        )
        with atomic_output(self.path / RECIPE_NAME) as file:
            file.write(recipe)
        for name in sorted(names, key=CONFIG_NAME.__eq__):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(self.path / name)

    def finish(self) -> None:
        self._identity_file.unlink()
        for path in (*self._checkpoints(), self._scratch):
            shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):  # A tracker's logs stay.
            self.checkpoints.rmdir()

    def model_files(self) -> list[str]:
        """The exported model's files and its card, without whatever else the folder holds."""
        path = self.path / RECORD_NAME
        names = _read_json(path).get("files") if path.is_file() else None
        if not isinstance(names, list) or not all(map(_is_inside, names)):
            raise SrlError(
                f"{self.path} has no {RECORD_NAME} that lists a model's files. Name the "
                "--output_dir of a training run."
            )
        return names

    def _checkpoints(self) -> list[Path]:
        steps = (
            path.name.removeprefix("checkpoint-") for path in self.checkpoints.glob("checkpoint-*")
        )
        return [self.checkpoint(step) for step in sorted(int(s) for s in steps if s.isdecimal())]


def file_names(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def _foreign_files(folder: Path) -> Iterator[Path]:
    """Hidden files do not count, nor does a log into which the run's own output is sent."""
    for path in folder.glob("[!.]*"):
        if path.is_dir():
            yield from _foreign_files(path)
        elif path.suffix not in (".log", ".out", ".err"):
            yield path


def _is_inside(name: object) -> bool:
    return isinstance(name, str) and not Path(name).is_absolute() and ".." not in Path(name).parts


def _remove_checkpoint(path: Path) -> None:
    (path / _COMPLETE).unlink(missing_ok=True)
    shutil.rmtree(path)


def _flush(folder: Path) -> None:
    """Puts the files on disk before anything vouches for them, in case the power fails."""
    for name in file_names(folder):
        with (folder / name).open("r+b") as file:
            os.fsync(file.fileno())


def _read_json(path: Path) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(values := json.loads(path.read_bytes()), dict):
            return values
    raise SrlError(f"{path} is damaged. Restore it, or train in another --output_dir.")


def _write_json(path: Path, values: Mapping[str, Any]) -> None:
    with atomic_output(path) as file:
        json.dump(values, file, indent=1)
