from dataclasses import replace

import pytest
import torch
from tiny_models import labelled, toy_corpus
from transformers import AutoModel

import hf_srl
from hf_srl import formats
from hf_srl.errors import SrlError
from hf_srl.scoring import score
from hf_srl.training.precision import prepare_for_precision, resolve_precision
from hf_srl.training.run import train
from hf_srl.training.tagger import TaggerLearner


def label(folder, sentences):
    pipeline = hf_srl.pipeline("srl", model=str(folder), runtime="fp32")
    return list(pipeline.label(sentences))


def heads_only(sentences):
    for sentence in sentences:
        for frame in sentence.frames:
            frame.arguments = [replace(a, start=None, end=None) for a in frame.arguments]
    return sentences


def file_of(sentences, path):
    formats.write(sentences, path)
    return {"file": str(path)}


@pytest.mark.parametrize(
    "settings",
    [
        {"tuning": "lora"},
        {"tuning": "frozen", "word_layers": 1, "top_layers": 2},
        {"role_scorer": "biaffine", "crf_loss": False},
        {"mark_predicate": True, "pair_layers": 0, "syntax_size": 0},
    ],
    ids=str,
)
def test_each_kind_of_tagger_learns_and_exports(toy_recipe, settings):
    folder = train(toy_recipe(settings))
    assert score(toy_corpus(), label(folder, toy_corpus())).f1 == 100


def test_a_head_corpus_gives_a_model_of_heads(toy_recipe, tmp_path):
    folder = train(toy_recipe(train=[file_of(heads_only(toy_corpus()), tmp_path / "heads.jsonl")]))
    arguments = label(folder, toy_corpus()[:1])[0].frames[0].arguments
    assert [(a.role, a.start, a.head) for a in arguments] == [("ARG0", None, 1), ("ARG1", None, 4)]


def test_spans_and_heads_train_together_in_either_spelling(toy_recipe, tmp_path):
    extra = heads_only([labelled("Ada swam and", (1, "swim.01", {"AM-TMP": (2, 3, 2)}))] * 3)
    corpora = [file_of(toy_corpus(), tmp_path / "a.jsonl"), file_of(extra, tmp_path / "b.jsonl")]
    results = label(train(toy_recipe(train=corpora)), [toy_corpus()[0], extra[0]])
    assert [(a.start, a.end) for a in results[0].frames[0].arguments] == [(0, 2), (3, 5)]
    assert [(a.role, a.head) for a in results[1].frames[0].arguments] == [("ARGM-TMP", 2)]


@pytest.mark.parametrize("tuning", ["lora", "full", "frozen"])
def test_starting_from_a_model_keeps_what_it_knows_and_adds_labels(
    toy_recipe, toy_tagger, tmp_path, tuning
):
    new = [file_of([labelled("Ada dog", (1, "dog.07", {"AAA": (0, 1, 0)}))], tmp_path / "n.jsonl")]
    settings = {"start_from": str(toy_tagger), "tuning": tuning}
    rates = {"learning_rate": 1e-9, "encoder_learning_rate": 1e-9}
    folder = train(toy_recipe(settings, train=new, max_steps=1, **rates))
    model = AutoModel.from_pretrained(folder)
    assert "AAA" in model.config.roles and "dog.07" in model.lexicon.senses
    assert score(toy_corpus(), label(folder, toy_corpus())).f1 == 100


def test_an_adapter_loads_onto_as_many_layers_as_it_was_trained_on(toy_recipe, tmp_path):
    settings = toy_recipe({"tuning": "lora", "encoder_layers": 1}).model
    learner = TaggerLearner(settings, [toy_corpus()], [])
    for name, weight in learner.model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight)
    learner.model.eval().save_pretrained(tmp_path)
    batch = learner.collate(learner.examples(toy_corpus()))
    loaded = AutoModel.from_pretrained(tmp_path)
    assert not any("lora" in name for name in loaded.state_dict())
    assert torch.allclose(loaded(**batch).loss, learner.model(**batch).loss, rtol=1e-4)


def test_int8_layers_approximate_outputs_and_gradients(tiny_encoder):
    torch.manual_seed(0)
    model = AutoModel.from_pretrained(tiny_encoder).requires_grad_(False)
    layer = model.encoder.layer[0].intermediate.dense
    values, direction = torch.randn(2, 5, 32, requires_grad=True), torch.randn(2, 5, 64)

    def run():
        output = layer(values).float()
        return output, torch.autograd.grad(output, values, direction)[0]

    exact = run()
    prepare_for_precision(
        model, {"bf16": torch.bfloat16}.get(resolve_precision("int8"), torch.float32), True
    )
    for expected, found in zip(exact, run(), strict=True):
        assert 0 < (expected - found).norm() < 0.03 * expected.norm()


def test_a_type_that_the_processor_lacks_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: False)
    assert resolve_precision("int8") == "fp32"
    with pytest.raises(SrlError, match="cannot train in bf16"):
        resolve_precision("bf16")
