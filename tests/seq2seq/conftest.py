"""Tiny sequence-writing models: random ones, and ones that have learnt a toy corpus."""

import string
from dataclasses import replace

import pytest
import torch
from tiny_models import labelled, toy_corpus

from hf_srl import formats
from hf_srl.models.seq2seq.configuration import CopySeq2SeqConfig
from hf_srl.models.seq2seq.copy_writer import CopyWriter
from hf_srl.models.seq2seq.modeling import CopySeq2Seq
from hf_srl.models.seq2seq.vocabulary import Vocabulary
from hf_srl.training.recipe import load_recipe
from hf_srl.training.run import train

SMALL = {"embedding_size": 16, "encoder_size": 32, "decoder_size": 32, "dropout": 0.0}
HIGHWAY = {"encoder_kind": "highway", "encoder_layers": 3, "attention_size": 12}
HIGHWAY |= {"predicate_size": 4, "language_size": 4}
GERMAN = {"cat": "Katze", "dog": "Dogge", "mouse": "Maus", "chased": "jagte", "swam": "schwamm"}
GERMAN |= {"The": "Die", "the": "die"}


@pytest.fixture(params=[{}, HIGHWAY], ids=["2018", "2019"])
def random_writer(request):
    def make(gain=3, **changes):
        torch.manual_seed(0)
        vocabulary = Vocabulary(
            ["V", "ARG0", "ARG1", "C-V"], ["<2DE>", "<2DE-SRL>"], ["the", "cat", "dog", "."]
        )
        settings = SMALL | request.param | {"languages": ["de", "en"]} | changes
        model = CopySeq2Seq(CopySeq2SeqConfig(vocab_size=len(vocabulary), **settings))
        model.vocabulary = vocabulary
        # Larger weights make the outputs depend on the state, as a trained model's do.
        with torch.no_grad():
            for parameter in model.parameters():
                parameter.mul_(gain)
        return CopyWriter(model.eval())

    return make


@pytest.fixture
def toy_base(toy_tagger, monkeypatch):
    """Makes the toy tagger stand in for the shipped one."""
    monkeypatch.setattr("hf_srl.pipelines.labellers.pretrained", lambda _: str(toy_tagger))


@pytest.fixture(scope="session")
def toy_files(tmp_path_factory):
    """The toy corpus, and its word-for-word German with the frames carried over."""
    folder = tmp_path_factory.mktemp("toy-pairs")
    formats.write(toy_corpus(), folder / "en.jsonl")
    pairs = []
    for source in toy_corpus():
        words = [GERMAN.get(word, word) for word in source.words]
        frames = [replace(frame, source_predicate=frame.predicate) for frame in source.frames]
        pairs.append(replace(labelled(" ".join(words), lang="de"), frames=frames, source=source))
    formats.write(pairs, folder / "de.jsonl")
    return folder


@pytest.fixture(scope="session")
def train_toy(toy_files, tmp_path_factory):
    """Trains a bundled recipe on a toy file, with a smaller model and any other overrides."""

    def run(recipe, file, steps, model=(), **keys):
        settings = dict(model)
        if recipe != "joint":
            settings = SMALL | {"min_count": 1, "encoder_layers": 2} | settings
        if recipe not in ("joint", "copy-seq2seq"):
            settings = HIGHWAY | settings
        corpus = f"[{{file: {toy_files / file}}}]"
        values = {"train": corpus, "validation": corpus, "max_steps": steps}
        values |= {"learning_rate": 0.01, "precision": "fp32", "batch_size": 16}
        values |= {"output_dir": tmp_path_factory.mktemp("run") / "model"} | keys
        values |= {f"model.{key}": value for key, value in settings.items()}
        return train(load_recipe(recipe, [f"--{key}={value}" for key, value in values.items()]))

    return run


@pytest.fixture(scope="session")
def toy_copier(train_toy):
    return train_toy("copy-seq2seq", "en.jsonl", 80)


@pytest.fixture(scope="session")
def toy_crosslingual(train_toy):
    return train_toy("copy-crosslingual", "de.jsonl", 150)


@pytest.fixture(scope="session")
def tiny_translators(tmp_path_factory):
    """Folders with a random T5 and a random BART model, which share a small vocabulary."""
    from transformers import AutoModelForSeq2SeqLM, BartConfig, T5Config, T5Tokenizer

    words = [*GERMAN, *GERMAN.values(), "Ada", "translate", "English", "to", "German"]
    pieces = ["<pad>", "</s>", "<unk>", "▁", *string.ascii_letters, *".,:'()#01"]
    pieces += [f"▁{word}" for word in words]
    tokenizer = T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
    shared = {"vocab_size": len(pieces) + 3, "d_model": 32, "decoder_start_token_id": 0}
    shared |= {"pad_token_id": 0, "eos_token_id": 1}
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    sides = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    prompts = {"translation_en_to_de": {"prefix": "translate English to German: "}}
    configs = {
        "t5": T5Config(
            d_kv=16,
            d_ff=32,
            num_layers=1,
            num_heads=2,
            dropout_rate=0.0,
            task_specific_params=prompts,
            **shared,
        ),
        "bart": BartConfig(
            max_position_embeddings=64,
            scale_embedding=True,
            dropout=0.0,
            init_std=0.2,
            **sides,
            **shared,
        ),
    }
    folders = {}
    for name, config in configs.items():
        torch.manual_seed(0)
        folders[name] = tmp_path_factory.mktemp(name)
        model = AutoModelForSeq2SeqLM.from_config(config)
        if name == "t5":
            # An adapter cannot scale the logits, and a random T5's are too flat to learn with.
            model.decoder.final_layer_norm.weight.data *= 4
            # Nor can it sharpen the position biases, which are all that shows the words' order.
            for side in (model.encoder, model.decoder):
                side.block[0].layer[0].SelfAttention.relative_attention_bias.weight.data *= 10
        model.save_pretrained(folders[name])
        tokenizer.save_pretrained(folders[name])
    return folders


@pytest.fixture(scope="session", params=["t5", "bart"])
def toy_joint(request, train_toy, tiny_translators):
    model = {"translator": tiny_translators[request.param], "lora_rank": 16}
    return train_toy(
        "joint", "de.jsonl", 250, model, learning_rate=0.006, final_rate=0.1, validation=[]
    )
