"""Choosing between CTranslate2 and torch, and keeping a CTranslate2 model in each process."""

import os
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakSet

import torch

from hf_srl.errors import SrlError
from hf_srl.runtime.workers import thread_shares

RUNTIMES = ("auto", "int8", "fp32")
Device = torch.device | str | None


def resolve(runtime: str, device: Device) -> tuple[torch.device, torch.dtype]:
    """The device and the type of weights for a runtime.

    ``auto`` is int8 on a CPU and half precision with CUDA. No device means CUDA if there is any.
    """
    if runtime not in RUNTIMES:
        raise SrlError(f"Unknown runtime {runtime!r}. Choose one of {', '.join(RUNTIMES)}.")
    if device is None:
        device = "cuda" if runtime != "int8" and torch.cuda.is_available() else "cpu"
    try:
        device = torch.empty(0, device=device).device
    except (RuntimeError, AssertionError):
        raise SrlError(f"There is no device '{device}' here. Try the device 'cpu'.") from None
    if runtime == "int8" and device.type != "cpu":
        raise SrlError(f"The int8 runtime needs a CPU, not {device}. Use the runtime 'auto'.")
    if runtime == "fp32":
        return device, torch.float32
    return device, {"cpu": torch.int8, "cuda": torch.float16}.get(device.type, torch.float32)


def batch_pieces(device: torch.device) -> int:
    """The most subwords in an encoder's batch, padding included."""
    return 1024 if device.type == "cpu" else 16384


class ConvertedModel:
    """A CTranslate2 ``Encoder`` or ``Translator`` that survives ``fork`` and ``pickle``.

    ``Dataset.map`` does both. The engine's threads exist only in the process that started them,
    so each process loads the folder for itself. It takes a batch from each worker at once.
    """

    def __init__(self, kind: str, folder: Path) -> None:
        self.kind, self.folder = kind, folder
        self._locks: dict[int, Lock] = {}
        self._engines: dict[int, Any] = {}

    def get(self) -> Any:
        import ctranslate2

        process = os.getpid()
        with self._locks.setdefault(process, Lock()):
            if process not in self._engines:
                (workers, each), threads = thread_shares(), torch.get_num_threads()
                self._engines[process] = getattr(ctranslate2, self.kind)(
                    str(self.folder), compute_type="int8", inter_threads=workers, intra_threads=each
                )
                torch.set_num_threads(threads)  # The engine sets OpenMP's number, which is torch's.
                _LOADED.add(self)
        return self._engines[process]

    def __reduce__(self) -> tuple[type, tuple[str, Path]]:
        return type(self), (self.kind, self.folder)


_LOADED: WeakSet[ConvertedModel] = WeakSet()
_INHERITED: list[ConvertedModel] = []


def _after_fork() -> None:
    """Keeps a child from waiting for its parent's threads, which it does not have.

    It would on freeing an inherited engine, and on using OpenMP's pool.
    """
    _INHERITED.extend(_LOADED)
    if _INHERITED:
        torch.set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
