from collections import Counter
from types import SimpleNamespace

import pytest

from hf_srl.errors import SrlError
from hf_srl.training.recipe import Recipe, load_recipe
from hf_srl.training.schedule import plan_batches, rate_factor


def test_any_key_can_be_overridden():
    overrides = "--max-steps 7 --model.tuning=frozen --train.0.lang no --overwrite --seed 3"
    recipe = load_recipe("sample", overrides.split())
    assert (recipe.max_steps, recipe.model.tuning, recipe.seed) == (7, "frozen", 3)
    assert recipe.train[0].lang == "no" and recipe.overwrite


def test_a_recipe_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "recipe.yaml"
    path.write_bytes("\ufefftrain:\r\n  - dataset: sample\r\nlearning_rate: 5e-5\r\n".encode())
    assert load_recipe(path).learning_rate == 5e-5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("train: [{dataset: sample}]\nepocs: 2", "unknown key 'epocs'. Did you mean 'epochs'"),
        ("train: [{dataset: sample}]\nmodel: {tunning: full}", "Did you mean 'tuning'"),
        ("train: [{dataset: sample}]\nepochs: -1", "epochs: .*greater than 0"),
        ("train: [{lang: en}]", "train.0: give exactly one"),
        ("train: [{file: '${HF_SRL_UNSET}/x'}]", "HF_SRL_UNSET.* not set"),
        ("train:\n\t- dataset: sample", "recipe.yaml:2: this is not valid YAML"),
        ("just words", "a YAML mapping"),
    ],
)
def test_a_bad_recipe_names_the_key_and_the_cause(tmp_path, text, message):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(SrlError, match=message):
        load_recipe(tmp_path / "recipe.yaml")


def test_weights_set_how_often_each_example_is_seen():
    recipe = Recipe(
        train=[{"file": "a", "weight": 2}, {"file": "b", "weight": 0.5}], epochs=2, batch_size=5
    )
    corpora = [[SimpleNamespace(name=c + str(n), length=n + 1) for n in range(10)] for c in "ab"]
    seen = Counter(example.name for batch in plan_batches(corpora, recipe, 1) for example in batch)
    assert seen == {f"a{n}": 4 for n in range(10)} | {f"b{n}": 1 for n in range(10)}


def test_the_learning_rate_rises_falls_and_stays():
    recipe = Recipe(train=[{"file": "a"}], warmup=0.05, decay_until=0.8, final_rate=0.1)
    factors = [rate_factor(step, 200, recipe) for step in (0, 9, 85, 160, 199)]
    assert factors == pytest.approx([0.1, 1, 0.55, 0.1, 0.1])
