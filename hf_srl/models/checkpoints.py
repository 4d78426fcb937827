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
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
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


def merge_adapter(
    model: nn.Module, weights: Mapping[str, Tensor], scale: float
) -> dict[str, Tensor]:
    """Adds the adapter among ``weights`` to the model's own, and returns the other weights.

    PEFT would do the same, but importing it takes longer than the rest of a start.
    """
    layers = {name.rpartition(".lora_")[0] for name in weights if is_adapter_weight(name)}
    with torch.no_grad():
        for layer in layers:
            up, down = weights[layer + _UP].float(), weights[layer + _DOWN].float()
            model.get_parameter(f"{layer}.weight").addmm_(up, down, alpha=scale)
    return {name: tensor for name, tensor in weights.items() if not is_adapter_weight(name)}
