"""One call shape for an encoder, whichever engine runs it."""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch

from hf_srl.errors import SrlError
from hf_srl.runtime.cache import cached_folder
from hf_srl.runtime.conversion import is_convertible, write_encoder
from hf_srl.runtime.engines import ConvertedModel, Device, resolve
from hf_srl.runtime.workers import map_batches

_WIDTH_STEP = 2


class Encoder(Protocol):
    """An encoder's forward pass.

    Attributes:
        mapper: The fastest way to run a function that calls it over a list of batches.
    """

    device: torch.device
    mapper: Callable[..., Any]

    def __call__(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        """Right-padded ``[batch, pieces]`` to fp32 ``[batch, pieces, hidden]`` on ``device``.

        States at padded positions are finite and mean nothing.
        """


class TorchEncoder:
    def __init__(self, module: Any, device: torch.device, dtype: torch.dtype) -> None:
        self.module = module.to(device).eval()
        self.device, self.dtype = device, dtype
        self.mapper: Callable[..., Any] = map

    def __call__(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        # Autocast leaves the caller's weights as they are, to be saved or trained further.
        half = self.dtype == torch.float16
        with torch.no_grad(), torch.autocast("cuda", torch.float16) if half else nullcontext():
            output = self.module(
                input_ids=input_ids.to(self.device), attention_mask=attention_mask.to(self.device)
            )
        return output.last_hidden_state.float()


class Int8Encoder:
    """Scales activations row by row, so a sentence's states do not depend on its batch mates."""

    device = torch.device("cpu")

    def __init__(self, folder: Path, config: Any) -> None:
        self.positions, self.hidden = config.max_position_embeddings - 2, config.hidden_size
        self.mapper: Callable[..., Any] = map_batches
        self.model = ConvertedModel("Encoder", folder)

    def __call__(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        from ctranslate2 import StorageView

        lengths = attention_mask.sum(1).to(torch.int32).numpy()
        # Sums over a padded row round differently for each width, and quantising magnifies that.
        # So a row is padded to a width that follows from its own length alone.
        widths = -(-lengths // _WIDTH_STEP) * _WIDTH_STEP
        widths = np.where(widths > self.positions, lengths, widths)
        ids = np.pad(input_ids.to(torch.int32).numpy(), ((0, 0), (0, _WIDTH_STEP)))
        states = np.zeros((*input_ids.shape, self.hidden), np.float32)
        for width in np.unique(widths):
            rows = np.flatnonzero(widths == width)
            row_ids, row_lengths = np.ascontiguousarray(ids[rows, :width]), lengths[rows]
            output = self.model.get().forward_batch(
                StorageView.from_array(row_ids), StorageView.from_array(row_lengths)
            )
            found = np.asarray(output.last_hidden_state)[:, : input_ids.shape[1]]
            states[rows, : found.shape[1]] = found
        return torch.from_numpy(states)


def load_encoder(
    build: Callable[[], Any],
    config: Any,
    key: str | None = None,
    *,
    runtime: str = "auto",
    device: Device = None,
) -> Encoder:
    """The fastest engine for a Hugging Face encoder module.

    Args:
        build: Returns the module. It is not called if the cache has a conversion under ``key``.
        config: The module's configuration.
        key: Changes whenever the weights do; see `hub.fingerprint`. Without one the module is
            built and its weights are hashed.
        runtime: ``auto`` is int8 on a CPU, half precision with CUDA, and fp32 torch for an
            architecture that the int8 engine lacks. ``int8`` and ``fp32`` insist.
    """
    device, dtype = resolve(runtime, device)
    if dtype != torch.int8:
        return TorchEncoder(build(), device, dtype)
    if not is_convertible(config):
        if runtime == "int8":
            raise SrlError(f"The int8 runtime cannot run '{config.model_type}' models. Use 'auto'.")
        return TorchEncoder(build(), device, torch.float32)
    if key is None:
        module = build()
        return load_encoder(lambda: module, config, weights_key(module), runtime="int8")
    folder = cached_folder(f"encoder {key}", lambda to: write_encoder(build(), to))
    return Int8Encoder(folder, config)


def weights_key(module: Any) -> str:
    """A hash of a module's weights and configuration."""
    digest = hashlib.sha256(module.config.to_json_string().encode())
    for name, tensor in module.state_dict().items():
        digest.update(name.encode())
        digest.update(tensor.cpu().contiguous().view(-1).view(torch.uint8).numpy())
    return digest.hexdigest()
