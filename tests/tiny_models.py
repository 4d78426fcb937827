"""Fixtures for models small enough to build in a test."""

import string

import pytest


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A folder with a random 32-wide BERT, limited to 64 pieces, that spells words out."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = string.ascii_letters + string.digits + string.punctuation + "äöüßéèàñó"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    pieces += [f"##{character}" for character in characters]
    pieces += ["the", "The", "cat", "dog", "and", "chased", "mouse", "Ada", "swam", "##ed", "##ing"]
    folder = tmp_path_factory.mktemp("encoder")
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False, model_max_length=64).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=64,
    )
    BertModel(config).save_pretrained(folder)
    return folder


def labelled(text, *frames, **fields):
    """A sentence from spaced words and ``(predicate, sense, {role: (start, end, head)})``."""
    from hf_srl.annotation import Argument, Frame, Sentence

    built = [
        Frame(predicate, sense, [Argument(role, *at) for role, at in roles.items()], is_verb=True)
        for predicate, sense, roles in frames
    ]
    return Sentence(text.split(), built, **{"lang": "en", "head_convention": "content"} | fields)


def toy_corpus():
    """Invented sentences that a tiny model can learn by heart."""
    nouns = ["cat", "dog", "mouse"]
    chasing = {"ARG0": (0, 2, 1), "ARG1": (3, 5, 4)}
    corpus = [
        labelled(f"The {hunter} chased the {prey} .", (2, "chase.01", chasing))
        for hunter in nouns
        for prey in nouns
    ]
    corpus += [labelled(f"The {n} swam .", (2, "swim.01", {"ARG0": (0, 2, 1)})) for n in nouns]
    corpus += [labelled("Ada swam .", (1, "swim.01", {"ARG0": (0, 1, 0)}))]
    return corpus + [labelled(f"The {noun} .") for noun in nouns]


@pytest.fixture(scope="session")
def toy_recipe(tiny_encoder, tmp_path_factory):
    """Returns a recipe for the tiny encoder and the toy corpus, with any keys changed."""
    from hf_srl import formats
    from hf_srl.training.recipe import Recipe

    corpus = tmp_path_factory.mktemp("toy") / "toy.jsonl"
    formats.write(toy_corpus(), corpus)
    small = {"encoder": str(tiny_encoder), "pair_size": 32, "sense_size": 8, "syntax_size": 8}
    small |= {"tuning": "full", "pair_layers": 1, "lora_rank": 4, "dropout": 0}

    def make(model=(), **changes):
        values = {
            "model": small | dict(model),
            "train": [{"file": str(corpus)}],
            "output_dir": str(tmp_path_factory.mktemp("run") / "model"),
            "max_steps": 80,
            "learning_rate": 0.01,
            "encoder_learning_rate": 0.002,
            "precision": "fp32",
        }
        return Recipe.model_validate(values | changes)

    return make


@pytest.fixture(scope="session")
def toy_tagger(toy_recipe):
    """The folder of a tiny tagger that has learnt the toy corpus."""
    from hf_srl.training.run import train

    return train(toy_recipe())


@pytest.fixture(scope="session")
def toy_pipeline(toy_tagger):
    import hf_srl

    return hf_srl.pipeline("srl", model=str(toy_tagger))


@pytest.fixture(scope="session")
def base_pipeline():
    import hf_srl

    return hf_srl.pipeline("srl")
