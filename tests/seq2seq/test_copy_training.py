import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny_models import labelled, toy_corpus
from transformers import AutoModel, pipeline

from hf_srl.errors import ModelError, SrlError
from hf_srl.models.seq2seq.evaluation import measure
from hf_srl.models.seq2seq.tasks import labelling_tasks
from hf_srl.pipelines.joint import create_writer
from hf_srl.training.recipe import load_recipe
from hf_srl.training.seq2seq import CopyLearner
from hf_srl.training.seq2seq_settings import CopySettings

CHASE = {"words": ["The", "dog", "chased", "the", "cat", "."], "predicates": [2]}


def roles(frame):
    return {argument["role"]: argument.get("text") for argument in frame["arguments"]}


def test_it_learns_to_label_with_or_without_constraints(toy_copier):
    writer = create_writer(AutoModel.from_pretrained(toy_copier))
    for constrained in (True, False):
        scores = measure(writer, list(labelling_tasks(toy_corpus())), 2, constrained)
        assert scores["f1_min"] == scores["same_words"] == 100


def test_the_pipeline_takes_given_predicates_and_asks_the_tagger_for_others(toy_copier, toy_base):
    srl = pipeline("srl", model=str(toy_copier))
    [given], [], [detected] = srl([CHASE, "", "The dog chased the cat."])
    expected = {"ARG0": "The dog", "ARG1": "the cat"}
    assert [(roles(f), f.get("sense")) for f in given["frames"]] == [(expected, None)]
    assert [(roles(f), f["sense"]) for f in detected["frames"]] == [(expected, "chase.01")]


@pytest.mark.parametrize("recipe", ["copy-monolingual", "copy-multilingual"])
def test_the_2019_recipes_learn_head_words_from_a_frozen_encoder(train_toy, tiny_encoder, recipe):
    model = {"arguments": "heads", "word_encoder": tiny_encoder if "multi" in recipe else "null"}
    srl = pipeline("srl", model=str(train_toy(recipe, "en.jsonl", 80, model)))
    [record] = srl(CHASE, lang="en")
    assert record["head_convention"] == "content"
    assert record["frames"][0]["arguments"] == [
        {"role": "ARG0", "head": 1},
        {"role": "ARG1", "head": 4},
    ]
    with pytest.raises(SrlError, match="labels en"):
        srl(CHASE, lang="de")


def test_missing_weights_are_an_error(toy_copier, tmp_path):
    folder = shutil.copytree(toy_copier, tmp_path / "model")
    weights = load_file(folder / "model.safetensors")
    del weights["decoder.output.weight"]
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
    with pytest.raises(ModelError, match=r"decoder\.output\.weight"):
        pipeline("srl", model=str(folder))


def learner(corpus=None, **keys):
    sizes = {"embedding_size": 2, "encoder_size": 4, "decoder_size": 4, "min_count": 1}
    settings = CopySettings(kind="copy-seq2seq", **sizes | keys)
    return CopyLearner(settings, [corpus or toy_corpus()], [])


@pytest.mark.parametrize(
    "content", ["the 1 2\nthe @ x 0 0\ncat 3 4\n", "\ufeff2 2\r\nthe\t1 2 \r\n\r\ncat  3  4"]
)
def test_glove_vectors_start_both_embeddings(tmp_path, content):
    (tmp_path / "glove.txt").write_bytes(content.encode())
    model = learner(glove=str(tmp_path / "glove.txt"), lowercase=False).model
    rows = [model.vocabulary.word_ids[word] for word in ("The", "cat")]
    for side in (model.encoder, model.decoder):
        assert torch.equal(side.words.weight[rows], torch.tensor([[1.0, 2.0], [3.0, 4.0]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [("the 1 2 3", ":1: .*3 numbers"), ("the a b", "numbers"), ("", "no vector")],
)
def test_a_bad_glove_file_is_refused(tmp_path, content, message):
    (tmp_path / "glove.txt").write_text(content)
    with pytest.raises(SrlError, match=message):
        learner(glove=str(tmp_path / "glove.txt"))


def test_long_sequences_are_left_out_aloud(capsys):
    assert len(learner(max_length=10).examples(toy_corpus())) == 4
    assert "Left out 9 of 13" in capsys.readouterr().err


def test_targets_are_flat_and_the_predicate_is_v():
    sentence = labelled("auf die Tür machte", (3, None, {"A0": (3, 4, 3), "A1": (1, 3, 2)}))
    sentence.frames[0].predicate_words = [0, 3]
    [task] = labelling_tasks([sentence])
    assert task.flat_spans(True) == [(0, 1, "C-V"), (1, 3, "A1"), (3, 4, "V")]


def test_translating_needs_sources():
    with pytest.raises(SrlError, match="no source sentences"):
        learner(task="translate")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("--model.kind=lstm", "no kind 'lstm'"),
        ("--model.copy=no", "Did you mean 'copying'"),
        ("--model.decoder_size=7", "attention_size"),
    ],
)
def test_recipe_mistakes_are_named(override, message):
    with pytest.raises(SrlError, match=message):
        load_recipe("copy-seq2seq", [override])
