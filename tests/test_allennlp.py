import pytest

from hf_srl import allennlp
from hf_srl.allennlp import Predictor
from hf_srl.errors import SrlError

TEXT = "The cat chased the dog."
EXPECTED = {
    "verbs": [
        {
            "verb": "chased",
            "description": "[ARG0: The cat] [V: chased] [ARG1: the dog] .",
            "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
        }
    ],
    "words": ["The", "cat", "chased", "the", "dog", "."],
}


def test_every_call_answers_as_allennlp_does(toy_pipeline):
    predictor = Predictor(toy_pipeline)
    assert predictor.predict(sentence=TEXT) == EXPECTED
    assert predictor.predict_tokenized(EXPECTED["words"]) == EXPECTED
    batch = predictor.predict_batch_json([{"sentence": ""}, {"sentence": TEXT}])
    assert batch == [{"verbs": [], "words": []}, EXPECTED]
    assert predictor.load_line(predictor.dump_line(EXPECTED)) == EXPECTED


def test_a_text_is_one_sentence(toy_pipeline):
    assert Predictor(toy_pipeline).predict(f"{TEXT} {TEXT}")["words"] == EXPECTED["words"] * 2


def test_senses_on_request(toy_tagger):
    predictor = Predictor.from_path(toy_tagger, cuda_device=-1, senses=True)
    [verb] = predictor.predict(TEXT)["verbs"]
    assert (verb["frame"], verb["lemma"]) == ("chase.01", "chase")


@pytest.mark.parametrize(
    "name",
    ["structured-prediction-srl-bert", "models/structured-prediction-srl-bert.2020.12.15.tar.gz"],
)
def test_a_published_model_stands_for_the_shipped_one(name, toy_tagger, monkeypatch):
    monkeypatch.setattr(allennlp, "resolve_model", {"base": str(toy_tagger)}.get)
    assert allennlp.load_predictor(name).predict(TEXT) == EXPECTED


def test_mistakes(toy_pipeline):
    with pytest.raises(SrlError, match="archives cannot be loaded"):
        Predictor.from_path("runs/model.tar.gz")
    with pytest.raises(SrlError, match="Expected an input like"):
        Predictor(toy_pipeline).predict_json({"text": TEXT})
    with pytest.raises(SrlError, match="where a list belongs"):
        Predictor(toy_pipeline).predict_tokenized(TEXT)
