"""Writing a BERT-like encoder that is in memory as an int8 CTranslate2 model.

CTranslate2's own converter reads only saved checkpoints of particular task classes.
"""

from pathlib import Path
from typing import Any

import torch

_BERT_LAYOUT = ("bert", "roberta", "xlm-roberta", "camembert")
_ACTIVATIONS = {"gelu": "GELU", "gelu_new": "GELUTanh", "relu": "RELU"}


def is_convertible(config: Any) -> bool:
    return (
        config.model_type in _BERT_LAYOUT
        and config.hidden_act in _ACTIVATIONS
        and not getattr(config, "is_decoder", False)
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
    )


def write_encoder(module: Any, folder: Path) -> None:
    from ctranslate2 import specs

    config, embeddings = module.config, module.embeddings
    encoder = specs.TransformerEncoderSpec(
        len(module.encoder.layer),
        config.num_attention_heads,
        pre_norm=False,
        activation=getattr(specs.Activation, _ACTIVATIONS[config.hidden_act]),
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = _copy(embeddings.word_embeddings.weight)
    # Every piece has token type 0, so that vector is folded into the positions.
    positions = embeddings.position_embeddings
    first = 0 if positions.padding_idx is None else positions.padding_idx + 1
    encoder.position_encodings.encodings = _copy(
        positions.weight[first:] + embeddings.token_type_embeddings.weight[0]
    )
    _set_norm(encoder.layernorm_embedding, embeddings.LayerNorm)
    for target, layer in zip(encoder.layer, module.encoder.layer, strict=True):
        attention = layer.attention.self
        _set_linear(
            target.self_attention.linear[0], attention.query, attention.key, attention.value
        )
        _set_linear(target.self_attention.linear[1], layer.attention.output.dense)
        _set_norm(target.self_attention.layer_norm, layer.attention.output.LayerNorm)
        _set_linear(target.ffn.linear_0, layer.intermediate.dense)
        _set_linear(target.ffn.linear_1, layer.output.dense)
        _set_norm(target.ffn.layer_norm, layer.output.LayerNorm)

    _centre_activations(encoder, _mean_feed_forward_inputs(module))

    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config.layer_norm_eps
    # The engine is given ids. Only validation needs a whole vocabulary, which is slow to load.
    model.config.unk_token = "0"
    model.register_vocabulary(["0"] * embeddings.word_embeddings.num_embeddings)
    model.validate()
    model.register_vocabulary(["0"])
    model.optimize(quantization="int8")
    model.save(str(folder))


def _mean_feed_forward_inputs(module: Any) -> list[Any]:
    """The mean state that enters each feed-forward block, on arbitrary pieces."""
    means: list[Any] = []
    hooks = [
        layer.intermediate.dense.register_forward_pre_hook(
            lambda _, inputs: means.append(_copy(inputs[0][:, 1:-1].mean((0, 1))))
        )
        for layer in module.encoder.layer
    ]
    config, was_training = module.config, module.training
    shape = (8, min(24, config.max_position_embeddings - 2))
    ids = torch.randint(
        min(config.vocab_size, 20_000), shape, generator=torch.Generator().manual_seed(0)
    )
    for position, special in ((0, "bos_token_id"), (-1, "eos_token_id")):
        if getattr(config, special, None) is not None:
            ids[:, position] = getattr(config, special)
    try:
        with torch.no_grad():
            module.eval()(input_ids=ids.to(module.device))
    finally:
        module.train(was_training)
        for hook in hooks:
            hook.remove()
    return means


def _centre_activations(encoder: Any, means: list[Any]) -> None:
    """Takes each feed-forward block's mean input out of the norm before it, into its biases.

    The function is the same. But a few dimensions of XLM-R's states are huge and nearly constant,
    and left in they would use up most of the int8 range of every row. Attention gains nothing
    from this, because the special tokens that it leans on lack those dimensions.
    """
    for layer, mean in zip(encoder.layer, means, strict=True):
        layer.self_attention.layer_norm.beta -= mean
        layer.ffn.linear_0.bias += layer.ffn.linear_0.weight @ mean
        layer.ffn.linear_1.bias += mean  # The residual connection lacks it too.


def _copy(tensor: torch.Tensor) -> Any:
    # The quantiser scales its input in place, which must not reach the caller's module.
    return tensor.detach().to("cpu", torch.float32, copy=True).numpy()


def _set_linear(target: Any, *layers: Any) -> None:
    target.weight = _copy(torch.cat([layer.weight for layer in layers]))
    target.bias = _copy(torch.cat([layer.bias for layer in layers]))


def _set_norm(target: Any, norm: Any) -> None:
    target.gamma, target.beta = _copy(norm.weight), _copy(norm.bias)
