"""Cheaper arithmetic for training, above all in the layers that are not being trained."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

_Quantised = tuple[Tensor, Tensor]


def fastest_precision() -> str:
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
    for layer in model.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            if int8 and on_cpu:
                weights = _quantise(layer.weight), _quantise(layer.weight.T.contiguous())
                layer.forward = partial(_int8_linear, layer, *weights)  # type: ignore[method-assign]
            else:
                layer.to(dtype)
    if on_cpu and dtype == torch.bfloat16:
        # The fused kernel's backward pass is several times slower in this type.
        for part in model.modules():
            if part is not model and isinstance(part, PreTrainedModel):
                part.set_attn_implementation("eager")


def _quantise(rows: Tensor) -> _Quantised:
    scales = (rows.abs().amax(1, keepdim=True).clamp(min=1e-20) / 126).bfloat16()
    return (rows / scales).round_().to(torch.int8), scales


def _multiply(values: Tensor, weight: _Quantised) -> Tensor:
    rows, scales = _quantise(values.flatten(0, -2).bfloat16())
    product = torch._int_mm(rows, weight[0].T).bfloat16().mul_(scales).mul_(weight[1].T)
    return product.view(*values.shape[:-1], -1)


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, weight: _Quantised, transposed: _Quantised) -> Tensor:
        context.transposed = transposed
        return _multiply(values, weight)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _multiply(gradient, context.transposed), None, None


def _int8_linear(
    layer: nn.Linear, weight: _Quantised, transposed: _Quantised, values: Tensor
) -> Tensor:
    product = _Int8Product.apply(values, weight, transposed)
    return product if layer.bias is None else product + layer.bias.bfloat16()
