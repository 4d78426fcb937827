"""Checkpoints that hold a LoRA adapter and heads, while the base model stays on the Hub."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from hf_srl.errors import SrlError
from hf_srl.files import StrPath

WEIGHTS_NAME = "model.safetensors"
# As PEFT names the two factors of the layer before them.
_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"
_SIGNS_OF_DAMAGE = (
    OSError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RuntimeError,
    SafetensorError,
)


def local_folder(name: StrPath, **options: Any) -> Path:
    """The folder itself, or a Hub model's copy in the cache, as ``from_pretrained`` was asked."""
    subfolder = options.get("subfolder") or ""
    if Path(name).is_dir():
        return Path(name, subfolder)
    where = ("revision", "token", "cache_dir", "local_files_only", "force_download")
    try:
        snapshot = snapshot_download(
            str(name),
            allow_patterns=["*.json", "*.safetensors", "*.txt", "*.model"],
            ignore_patterns=None if subfolder else ["*/*"],
            **{key: options[key] for key in where if key in options},
        )
    except (OSError, ValueError, HfHubHTTPError) as error:
        raise SrlError(
            f"Cannot load the model '{name}': it is not a folder, and the Hugging Face Hub did "
            "not supply it. Check the name, the connection and, for a private model, your token."
        ) from error
    return Path(snapshot, subfolder)


@contextmanager
def reading(folder: Path, format_version: int) -> Iterator[None]:
    """Refuses a checkpoint of a later format, and says which one is damaged when loading fails."""
    try:
        stored = json.loads((folder / "config.json").read_bytes()).get("format_version", 0)
        if not 0 < stored <= format_version:
            cause = "needs a newer hf_srl" if stored else "was not made by hf_srl"
            raise SrlError(f"The model in {folder} {cause}.")
        yield
    except SrlError:
        raise
    except _SIGNS_OF_DAMAGE as error:
        cause = str(error).strip().partition("\n")[0]
        raise SrlError(
            f"The model in {folder} is incomplete or damaged ({cause}). Export or fetch it again."
        ) from error


def is_adapter_weight(name: str) -> bool:
    return name.endswith((_DOWN, _UP))


def save_weights(weights: Mapping[str, Tensor], folder: Path) -> None:
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}
    save_file(tensors, folder / WEIGHTS_NAME, metadata={"format": "pt"})


def load_weights(folder: Path) -> dict[str, Tensor]:
    return load_file(folder / WEIGHTS_NAME)


def halve_weights(folder: Path) -> None:
    """Rewrites a checkpoint in half precision."""
    save_weights({name: tensor.half() for name, tensor in load_weights(folder).items()}, folder)


class Adapter:
    """The LoRA factors among a checkpoint's weights, checked against the layers that they change.

    PEFT would merge them too, but importing it takes longer than the rest of a start.

    Attributes:
        others: The checkpoint's other weights.
    """

    def __init__(self, model: nn.Module, weights: Mapping[str, Tensor], scale: float) -> None:
        self.scale = scale
        self.others = {name: w for name, w in weights.items() if not is_adapter_weight(name)}
        self._changes = []
        for layer in {name.rpartition(".lora_")[0] for name in weights.keys() - self.others.keys()}:
            up, down = weights[layer + _UP], weights[layer + _DOWN]
            target: Any = model.get_submodule(layer)
            if (len(up), *down.shape) != (target.out_features, up.shape[1], target.in_features):
                raise ValueError(f"its adapter does not fit {layer}")
            self._changes.append((target, up, down))

    @torch.no_grad()
    def merge(self) -> None:
        """Adds the factors' products to their layers. A second call does nothing."""
        while self._changes:
            layer, up, down = self._changes.pop()
            layer.weight.addmm_(up.to(layer.weight), down.to(layer.weight), alpha=self.scale)
