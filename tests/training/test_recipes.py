"""Every bundled tagger recipe, for a few steps on a tiny encoder and invented sentences."""

from copy import deepcopy

import pytest
import yaml
from tiny_models import toy_corpus

import hf_srl
from hf_srl import formats
from hf_srl.cli.main import main
from hf_srl.training.recipe import RECIPES, Corpus, load_recipe
from hf_srl.training.run import train

TAGGER_RECIPES = [
    path.stem
    for path in sorted(RECIPES.glob("*.yaml"))
    if yaml.safe_load(path.read_text())["model"].get("kind", "tagger") == "tagger"
]


@pytest.mark.parametrize("name", TAGGER_RECIPES)
def test_a_recipe_trains_a_model_that_labels(name, tiny_encoder, toy_tagger, tmp_path, monkeypatch):
    for variable in ("HF_SRL_DATA", "HF_SRL_PROJECTED"):
        monkeypatch.setenv(variable, str(tmp_path))
    formats.write(toy_corpus(), tmp_path / "toy.jsonl")
    recipe = load_recipe(name, ["--max_steps", "2", "--output_dir", str(tmp_path / "model")])
    recipe.train = recipe.validation = [Corpus(file=str(tmp_path / "toy.jsonl"))]
    model = recipe.model
    model.encoder, model.frame_files, model.encoder_layers = str(tiny_encoder), None, None
    model.frozen_layers, model.top_layers = min(model.frozen_layers, 1), min(model.top_layers, 2)
    model.start_from = model.start_from and str(toy_tagger)

    srl = hf_srl.pipeline("srl", model=str(train(recipe)), runtime="fp32")

    (record,) = srl({"words": ["Ada", "swam", "."], "predicates": [1]})
    assert record["frames"][0]["sense"] == "swim.01"


def in_verbatlas_terms():
    sentences = deepcopy(toy_corpus())
    for frame in (frame for sentence in sentences for frame in sentence.frames):
        frame.sense = frame.sense.split(".")[0].upper()
        for argument in frame.arguments:
            argument.role = {"ARG0": "agent", "ARG1": "theme"}[argument.role]
    return sentences


def test_the_united_grid_prints_both_tables(tiny_encoder, tmp_path, capsys):
    for lang in ("EN", "ZH", "ES", "FR"):
        for unit in ("span", "dependency"):
            folder = tmp_path / lang / unit
            folder.mkdir(parents=True)
            for split in ["train.extra", "validation", "test"] + ["train"] * (lang in "EN ZH"):
                formats.write(in_verbatlas_terms(), folder / f"{split}.conllu", f"united-{unit}")
    command = ["grid", "--data_dir", str(tmp_path), "--output_dir", str(tmp_path / "runs")]
    command += ["--model.encoder", str(tiny_encoder), "--model.top_layers", "2"]
    command += ["--model.pair_size", "8", "--max_steps", "1", "--precision", "fp32"]

    assert main(command) == 0

    senses, arguments = capsys.readouterr().out.split("Sense accuracy")[1].split("Argument F1")
    rows = [line.split() for line in arguments.splitlines()[3:]]
    cells = ["en", "en+others", "zh", "zh+others", "en+zh", "en+zh+others"]
    assert [row[:2] for row in rows] == [[u, c] for u in ("dependency", "span") for c in cells]
    # Each invented verb has one sense, so a model that saw the language cannot miss it.
    assert senses.strip().splitlines()[-1].split()[2:] == ["100.00"] * 4
