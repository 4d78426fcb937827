"""Adding LoRA to a model, in the layout that ``models.checkpoints`` stores."""

from collections.abc import Collection

from torch import nn

LORA_SCALE = 2.0


def add_lora(module: nn.Module, rank: int, layers: Collection[str]) -> None:
    """Adapts the named linear layers of ``module``, and freezes all else in it."""
    from peft import LoraConfig, inject_adapter_in_model
    from peft.tuners.lora import LoraLayer

    config = LoraConfig(r=rank, lora_alpha=int(LORA_SCALE * rank), target_modules=list(layers))
    inject_adapter_in_model(config, module)
    for layer in module.modules():
        if isinstance(layer, LoraLayer):
            # Under mixed precision this cast would only be undone again.
            layer.cast_input_dtype_enabled = False
