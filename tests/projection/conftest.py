import io
import json

import pytest

PAIRS = {
    "The cat chased the mouse.": "El gato cazo al raton.",
    "The dog swam.": "El perro nado.",
    "Ada swam.": "Ada nado.",
}


@pytest.fixture(scope="session")
def tiny_marian(tmp_path_factory):
    """A folder with a Marian model that knows three English sentences in Spanish by heart."""
    import sentencepiece
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    from hf_srl.runtime.hub import quiet

    folder, proto = tmp_path_factory.mktemp("marian"), io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*PAIRS, *PAIRS.values()]),
        model_writer=proto,
        vocab_size=40,
        hard_vocab_limit=False,
        character_coverage=1,
        minloglevel=2,
    )
    (spm := folder / "pieces.spm").write_bytes(proto.getvalue())
    processor = sentencepiece.SentencePieceProcessor(str(spm))
    pieces = ["</s>", "<unk>", *map(processor.id_to_piece, range(3, len(processor))), "<pad>"]
    (vocabulary := folder / "pieces.json").write_text(
        json.dumps({p: i for i, p in enumerate(pieces)})
    )
    pad = len(pieces) - 1
    torch.manual_seed(0)
    with quiet():
        tokenizer = MarianTokenizer(
            str(spm), str(spm), str(vocabulary), source_lang="en", target_lang="es"
        )
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
        config = MarianConfig(
            vocab_size=len(pieces),
            d_model=32,
            dropout=0.0,
            scale_embedding=True,
            max_position_embeddings=64,
            pad_token_id=pad,
            decoder_start_token_id=pad,
            **{f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in sizes.items()},
        )
        model = MarianMTModel(config)
        batch = tokenizer(
            list(PAIRS), text_target=list(PAIRS.values()), padding=True, return_tensors="pt"
        )
        batch["labels"][batch["labels"] == pad] = -100
        optimizer = torch.optim.Adam(model.parameters(), 0.01)
        for _ in range(120):
            optimizer.zero_grad()
            model(**batch).loss.backward()
            optimizer.step()
            # Marian starts decoding from a zero vector.
            model.get_input_embeddings().weight.data[pad] = 0
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def projector():
    """The default projector, with its real aligner."""
    from hf_srl.projection import Projector

    return Projector()


@pytest.fixture(scope="session")
def t5():
    """Real translators by language, with the default's vocabulary."""
    from hf_srl.projection import Translator

    return {lang: Translator(lang, "google-t5/t5-small") for lang in ("de", "fr")}
