"""Cheaper arithmetic for training, above all in the layers that are not being trained."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from hf_srl.errors import SrlError

_ZERO_POINT = 128


def resolve_precision(wanted: str) -> str:
    """The floating-point type for a recipe's ``precision``."""
    fastest = _fastest_precision()
    if wanted in ("auto", "int8"):
        return fastest
    if wanted not in ("fp32", fastest) and not torch.accelerator.is_available():
        raise SrlError(f"This processor cannot train in {wanted}. Use --precision auto.")
    return wanted


def _fastest_precision() -> str:
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    has_bf16 = torch.cpu.get_capabilities().get("avx512_bf16")
    return "bf16" if has_bf16 and not torch.accelerator.is_available() else "fp32"


def prepare_for_precision(model: Any, dtype: torch.dtype, int8: bool) -> None:
    """Converts frozen linear layers once, which mixed precision would do at every step.

    Args:
        int8: On a CPU, multiply by their weights in 8 bits, forwards and backwards.
    """
    on_cpu = model.device.type == "cpu"
    int8 = int8 and on_cpu and torch.backends.mkldnn.is_available()
    # Rounding drops a vocabulary's many small probabilities from the gradient. What is left pushes
    # all logits up together, until one huge feature takes up the whole range of the states.
    parts = (part for part in model.modules() if isinstance(part, PreTrainedModel))
    vocabularies = {part.get_output_embeddings() for part in parts}
    for layer in model.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            if int8 and layer not in vocabularies:
                layer.forward = _Int8Linear(layer, dtype)  # type: ignore[assignment,method-assign]
            else:
                layer.to(dtype)
    if on_cpu and dtype == torch.bfloat16:
        # The fused kernel's backward pass is several times slower in this type.
        for part in model.modules():
            if part is not model and isinstance(part, PreTrainedModel):
                part.set_attn_implementation("eager")


class _Int8Matrix:
    """Multiplies rows by a matrix's transpose in oneDNN's integer kernels.

    ``torch._int_mm`` would be simpler, but is 30 times slower than fp32 without AVX-512.
    """

    def __init__(self, matrix: Tensor) -> None:
        # AVX2 adds pairs of products in 16 bits, which full 8-bit weights would overflow.
        self.scales = matrix.abs().amax(1).clamp(min=1e-20) / 63
        rounded = (matrix / self.scales[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zero_points = torch.zeros(len(matrix), dtype=torch.long)

    def multiply(self, values: Tensor, dtype: torch.dtype) -> Tensor:
        rows = values.flatten(0, -2)
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = largest.float().clamp(min=1e-20) / 127
        # The kernel takes unsigned bytes. Converting truncates, so the half rounds.
        rounded = (rows / scales).add_(_ZERO_POINT + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _ZERO_POINT),
            *(self.packed, self.scales, self.zero_points),
            *(None, 1.0, 0, dtype, "none", [], ""),
        )
        return product.mul_(scales.to(dtype)).view(*values.shape[:-1], -1)


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, layer: "_Int8Linear") -> Tensor:
        context.layer = layer
        product = layer.weight.multiply(values, layer.dtype)
        return product if layer.bias is None else product.add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed.multiply(gradient, context.layer.dtype), None


class _Int8Linear:
    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        self.weight, self.transposed = _Int8Matrix(layer.weight), _Int8Matrix(layer.weight.T)
        self.bias, self.dtype = layer.bias, dtype

    def __call__(self, values: Tensor) -> Tensor:
        return _Int8Product.apply(values, self)
