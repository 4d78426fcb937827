"""The candidate int8 runtimes on the default model's encoder: speed, error, and batch effects.

    pip install onnx onnxruntime openvino torchao
    python benchmarks/runtimes.py DATA [--model base] [--sentences 96]

Each runs the same length-sorted batches of EWT's development set. "error" is the size of the
difference from the fp32 states, and "batch mates" that between a sentence's states in its batch
and alone, both relative to the spread of the fp32 states.
"""

import argparse
import random
import time
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from accuracy import ewt
from transformers import AutoModel

from hf_srl.runtime import hub
from hf_srl.runtime.batching import length_batches
from hf_srl.runtime.conversion import write_encoder
from hf_srl.runtime.encoders import Int8Encoder
from hf_srl.runtime.subwords import Subwords
from hf_srl.shipped import resolve_model


class LastLayer(torch.nn.Module):
    def __init__(self, encoder):
        super().__init__()
        self.encoder = encoder

    def forward(self, ids, mask):
        return self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state


def ctranslate2(module, folder):
    write_encoder(module.encoder, folder)
    return Int8Encoder(folder, module.encoder.config)


def onnx_runtime(module, folder):
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", per_channel=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    return lambda ids, mask: session.run(None, {"ids": ids.numpy(), "mask": mask.numpy()})[0]


def openvino(module, folder):
    """Its int8 activations need calibration data, so this is its default: bf16 where it can."""
    from openvino import Core

    settings = {"INFERENCE_NUM_THREADS": torch.get_num_threads()}
    model = Core().compile_model(folder / "fp32.onnx", "CPU", settings)
    return lambda ids, mask: model([ids.numpy(), mask.numpy()])[0]


def torchao(module, folder):
    """Without torch.compile, which needs a C++ compiler and minutes."""
    from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_

    quantize_(module := deepcopy(module), Int8DynamicActivationInt8WeightConfig())
    return module


def load(name, sentences):
    """The encoder and its batches. The vocabulary is cut to their pieces, to convert quickly."""
    model = AutoModel.from_pretrained(resolve_model(name))
    subwords, encoder = Subwords(model.tokenizer, model.config.encoder_config), model.encoder
    rows = [pieces.ids for pieces in subwords.split(sentences)]
    groups = length_batches(list(map(len, rows)), 512)
    batches = [subwords.pad([rows[index] for index in group]) for group in groups]
    used = torch.cat([torch.arange(4), *(ids.flatten() for ids, _ in batches)]).unique()
    encoder.set_input_embeddings(
        torch.nn.Embedding.from_pretrained(encoder.get_input_embeddings().weight[used])
    )
    encoder.config.vocab_size = len(used)
    return LastLayer(encoder).eval(), [(torch.searchsorted(used, ids), m) for ids, m in batches]


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--sentences", type=int, default=96)
    args = parser.parse_args()
    torch.set_num_threads(1)  # The pipelines give each core batches of its own.
    sample = random.Random(0).sample(list(ewt(args.data, "validation")), args.sentences)
    module, batches = load(args.model, [sentence.words for sentence in sample])

    def run(engine):
        engine(*batches[0])
        start = time.perf_counter()
        states = [torch.as_tensor(engine(ids, mask))[mask.bool()] for ids, mask in batches]
        taken, (ids, mask) = time.perf_counter() - start, batches[1]
        length = int(mask[0].sum())
        alone = torch.as_tensor(engine(ids[:1, :length], mask[:1, :length]))[0]
        return torch.cat(states), alone - states[1][:length], taken

    exact, _, baseline = run(module)
    spread = (exact - exact.mean(0)).square().mean().sqrt()
    with TemporaryDirectory() as name, hub.quiet():
        folder, axes = Path(name), {key: [0, 1] for key in ("ids", "mask")}
        options = {"input_names": list(axes), "dynamic_axes": axes, "dynamo": False}
        torch.onnx.export(module, batches[1], folder / "fp32.onnx", **options)
        for build in (ctranslate2, onnx_runtime, openvino, torchao):
            states, drift, taken = run(build(module.eval(), folder))
            error, drift = (x.square().mean().sqrt() / spread for x in (states - exact, drift))
            print(
                f"{build.__name__}: {baseline / taken:.1f}x fp32 torch, error {error:.1%}, "
                f"batch mates {drift:.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
