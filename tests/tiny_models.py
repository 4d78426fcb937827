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
    BertTokenizer(vocab=vocabulary, do_lower_case=False, model_max_length=64).save_pretrained(folder)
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
