"""Model cards, and pushes to the loopback Hub."""

import pytest
import yaml
from huggingface_hub import ModelCard
from loopback_hub import READ_TOKEN, Repo
from tiny_models import toy_corpus
from transformers import AutoModel

import hf_srl
from hf_srl import SrlError, formats
from hf_srl.cli.main import main
from hf_srl.corpora import CorpusInfo
from hf_srl.pipelines.evaluation import evaluate
from hf_srl.training.model_card import Result, record_results
from hf_srl.training.provenance import joint_licence
from hf_srl.training.recipe import Recipe
from hf_srl.training.run import train
from hf_srl.training.trainer import RecipeTrainer


@pytest.fixture
def pushing(toy_recipe, hub):
    def make(model=(), **changes):
        keys = {"push_to_hub": True, "hub_model_id": "user/toy", "max_steps": 4}
        return toy_recipe(model, **keys | changes)

    return make


def test_train_push_and_load(pushing, hub, tmp_path_factory):
    folder = train(pushing(max_steps=80, checkpoint_steps=40, hub_private=True))
    repo = hub.model("user/toy")
    assert repo.private
    (_, checkpoint), (_, final) = repo.commits
    assert "last-checkpoint/model.safetensors" in checkpoint
    assert not any("/" in name for name in final)
    for name, content in (checkpoint | final).items():
        assert name.endswith((".json", ".safetensors", "README.md")), name
        assert bytes(tmp_path_factory.getbasetemp()) not in content, name

    text = "The cat chased the dog."
    (pushed,) = hf_srl.pipeline("srl", model="user/toy", runtime="fp32")(text)
    assert [pushed] == hf_srl.pipeline("srl", model=str(folder), runtime="fp32")(text)
    assert [a["text"] for a in pushed["frames"][0]["arguments"]] == ["The cat", "the dog"]
    card = ModelCard.load("user/toy")
    assert 'pipeline("srl", model="user/toy")' in card.text
    assert card.data.eval_results


def test_pushing_checkpoints_does_not_change_the_weights(pushing, hub):
    model = {"tuning": "lora", "dropout": 0.2}
    pushed = train(pushing(model, checkpoint_steps=2))
    plain = train(pushing(model, checkpoint_steps=2, push_to_hub=False))
    assert (pushed / "model.safetensors").read_bytes() == (plain / "model.safetensors").read_bytes()
    repo = hub.model("user/toy")
    repo.files = repo.commits[0][1]
    assert AutoModel.from_pretrained("user/toy", subfolder="last-checkpoint").config.roles


@pytest.mark.parametrize(
    ("token", "name", "message"),
    [
        ("", "toy", "needs a token"),
        ("hf_wrong", "toy", "401.*hf auth login"),
        (READ_TOKEN, "toy", "may only read"),
        (None, "other/toy", "Cannot create other/toy.*403"),
        (None, "a b", "cannot name a Hub repository"),
        (None, "taken", "already holds a model"),
    ],
)
def test_hub_mistakes_fail_before_any_model_loads(pushing, hub, monkeypatch, token, name, message):
    hub.repos["model", "user/taken"] = Repo(files={"config.json": b"{}"})
    if token is not None:
        monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(SrlError, match=message):
        train(pushing({"encoder": "user/absent"}, hub_model_id=name))


def test_a_private_model_does_not_go_to_a_public_repository(pushing, hub):
    hub.repos["model", "user/toy"] = Repo()
    with pytest.raises(SrlError, match="exists and is public"):
        train(pushing(hub_private=True))


def test_a_failed_push_loses_nothing_and_is_repeated(pushing, hub, monkeypatch, capfd):
    recipe = pushing(checkpoint_steps=2)
    hub.failures["POST .*/commit/"] = 403
    with pytest.raises(SrlError, match=r"The model is safe in .* Run the same command again"):
        train(recipe)
    assert "Training goes on" in capfd.readouterr().err
    assert hf_srl.pipeline("srl", model=recipe.output_dir, runtime="fp32")("Ada swam.")

    hub.failures.clear()
    monkeypatch.setattr(RecipeTrainer, "train", lambda *_, **__: pytest.fail("trained again"))
    folder = train(recipe)
    weights = (folder / "model.safetensors").read_bytes()
    assert hub.model("user/toy").files["model.safetensors"] == weights


def test_pushing_later_sends_the_model_and_nothing_beside_it(toy_recipe, hub, tmp_path, capsys):
    folder = train(toy_recipe(max_steps=1))
    (folder / "licensed.json").write_text("{}")
    assert main(["push", str(folder), "later"]) == 0
    files = hub.model("user/later").files
    assert "config.json" in files
    assert files.keys().isdisjoint(["licensed.json", "recipe.yaml", "training.json"])
    assert b'model="user/later"' in files["README.md"]
    assert main(["push", str(folder), "later"]) == 1
    assert main(["push", str(folder), "later", "--overwrite"]) == 0
    assert main(["push", str(tmp_path), "typo"]) == 1
    assert "has no training.json" in capsys.readouterr().err
    assert ("model", "user/typo") not in hub.repos


def test_the_card_has_the_scores_of_evaluate_and_the_data_s_credit(toy_recipe, tmp_path):
    corpus = tmp_path / "toy.jsonl"
    formats.write(toy_corpus(), corpus)
    mine = {"file": str(corpus), "credit": "<b>A|B</b>", "licence": "CC BY-SA 4.0"}
    recipe = toy_recipe(
        train=[mine, {"dataset": "sample", "config": "de", "max_sentences": 5}],
        validation=[{"dataset": "sample", "config": "en"}],
        description="First\n---\nlicense: mit",
        max_steps=30,
        checkpoint_steps=30,
    )
    folder = train(recipe)
    card = ModelCard.load(folder / "README.md")
    assert (card.data.license, card.data.language) == ("cc-by-sa-4.0", ["de", "en"])
    assert r"\<b\>A\|B\</b\>" in card.text
    assert "model-labelled" in card.text
    printed = Recipe.model_validate(yaml.safe_load(card.text.split("```yaml")[1].strip("`\n")))
    assert (printed.max_steps, printed.train[0].file) == (30, "toy.jsonl")

    srl = hf_srl.pipeline("srl", model=str(folder), runtime="fp32")
    (found,) = evaluate(srl, hf_srl.corpora.load_sentences("sample", "en"))
    stated = {result.metric_type: result.metric_value for result in card.data.eval_results}
    assert stated["span_f1"] == round(found.given.f1, 2) > 0
    assert stated["predicate_detection_f1"] == round(found.detected.predicates.f1, 2)
    assert {result.dataset_split for result in card.data.eval_results} == {"validation"}


def test_recording_results_keeps_the_rest_of_the_card(toy_tagger, tmp_path):
    path = tmp_path / "README.md"
    path.write_text((toy_tagger / "README.md").read_text() + "\nMy own words.\n")
    for value in (1.0, 2.0):
        record_results(path, [Result("xsrl", "de", "test", "de", 9, {"Head F1": value})])
    card = ModelCard.load(path)
    assert {result.dataset_split for result in card.data.eval_results} == {"train", "test"}
    assert [r.metric_value for r in card.data.eval_results if r.dataset_type == "xsrl"] == [2.0]
    assert card.text.count("| xsrl | de | test | 9 |") == 1
    assert card.text.endswith("My own words.\n")


@pytest.mark.parametrize(
    ("licences", "joint"),
    [
        (["apache-2.0"], "apache-2.0"),
        (["cc0-1.0", "cc-by-sa-4.0"], "cc-by-sa-4.0"),
        (["cc-by-sa-4.0", "other"], "other"),
        (["apache-2.0", "unknown"], "unknown"),
    ],
)
def test_the_strictest_licence_binds(licences, joint):
    assert joint_licence(CorpusInfo("a", "a", licence_id=name) for name in licences) == joint
