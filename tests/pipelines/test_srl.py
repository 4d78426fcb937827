import pickle
import subprocess
import sys
from itertools import count, islice

import datasets
import pytest
from transformers.pipelines.pt_utils import KeyDataset

import hf_srl

TEXTS = ["The cat chased the dog. Ada swam.", "", "The mouse.", "The dog swam."]


def test_a_record_has_words_offsets_spans_heads_and_scores(toy_pipeline):
    first, second = toy_pipeline(TEXTS[0])
    assert (first["id"], first["lang"], first["text"]) == ("1", "en", "The cat chased the dog.")
    (frame,) = first["frames"]
    assert (frame["predicate"], frame["sense"], frame["is_verb"]) == (2, "chase.01", True)
    assert 0.5 < frame["arguments"][1].pop("score") <= 1
    assert frame["arguments"][1] == {
        "role": "ARG1",
        "start": 3,
        "end": 5,
        "head": 4,
        "text": "the dog",
        "char_start": 15,
        "char_end": 22,
    }
    assert second["offsets"] == [[24, 27], [28, 32], [32, 33]]


def without_scores(value):
    if isinstance(value, dict):
        return {key: without_scores(item) for key, item in value.items() if key != "score"}
    return [without_scores(item) for item in value] if isinstance(value, list) else value


def test_every_kind_of_collection_gives_what_single_calls_give(toy_pipeline):
    expected = without_scores([toy_pipeline(text) for text in TEXTS])
    assert [len(records) for records in expected] == [2, 0, 1, 1]
    rows = datasets.Dataset.from_dict({"text": TEXTS})
    for inputs in (TEXTS, tuple(TEXTS), iter(TEXTS), rows["text"], rows, KeyDataset(rows, "text")):
        assert without_scores(list(toy_pipeline(inputs))) == expected
    assert without_scores(toy_pipeline(TEXTS, batch_size=1)) == expected
    assert toy_pipeline([]) == []


def test_an_endless_generator_streams_in_order(toy_pipeline):
    taken = count()
    texts = (f"{number} swam" + " and swam" * (number % 3) for number in taken)
    results = list(islice(toy_pipeline(texts, lang="en"), 1100))
    assert [records[0]["words"][0] for records in results] == [str(n) for n in range(1100)]
    assert next(taken) < 2500


def test_it_runs_inside_dataset_map(toy_pipeline):
    rows = datasets.Dataset.from_dict({"text": TEXTS})
    mapped = rows.map(lambda batch: {"srl": toy_pipeline(batch["text"])}, batched=True)
    assert mapped[3]["srl"][0]["frames"][0]["sense"] == "swim.01"


def test_a_pipeline_is_pickled_without_its_weights_unless_they_may_have_changed(toy_tagger):
    srl = hf_srl.pipeline("srl", model=str(toy_tagger), verbs_only=True)
    pickled, expected = pickle.dumps(srl), srl("Ada swam.")
    assert len(pickled) < 2000
    assert pickle.loads(pickled)("Ada swam.") == expected
    assert pickle.dumps(srl) == pickled
    srl.model.train().eval()
    assert len(pickled := pickle.dumps(srl)) > 50_000
    assert pickle.loads(pickled)("Ada swam.") == expected


def test_it_runs_in_several_processes_of_dataset_map(toy_pipeline):
    toy_pipeline("Ada swam.")
    rows = datasets.Dataset.from_dict({"text": ["Ada swam.", "The cat chased the dog."]})
    rows = rows.map(lambda batch: {"srl": toy_pipeline(batch["text"])}, batched=True, num_proc=2)
    assert [found[0]["frames"][0]["sense"] for found in rows["srl"]] == ["swim.01", "chase.01"]


def test_own_words_are_kept(toy_pipeline):
    words = ["Jo", "can't", "e-mail", "New York", "."]
    assert toy_pipeline({"words": words})[0]["words"] == words
    assert toy_pipeline([words])[0][0]["words"] == words


@pytest.mark.parametrize(
    ("given", "expected"),
    [({}, [1]), ({"predicates": []}, []), ({"predicates": [2, 0, 2]}, [0, 2])],
)
def test_predicates_are_detected_unless_given(toy_pipeline, given, expected):
    (record,) = toy_pipeline({"words": ["Ada", "swam", "."], **given})
    assert [frame["predicate"] for frame in record["frames"]] == expected


def test_a_record_gives_its_predicates_on_request(toy_pipeline):
    record = {"words": ["Ada", "swam", "."], "frames": [{"predicate": 0, "arguments": []}]}
    assert toy_pipeline(record)[0]["frames"][0]["predicate"] == 1
    assert toy_pipeline(record, given_predicates=True)[0]["frames"][0]["predicate"] == 0


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        ({"words": ["Ada"], "predicates": [1]}, {}, "predicate 1 .* 1 words"),
        ({"words": ["Ada"], "predicates": [-1]}, {}, "predicate -1"),
        ({"words": ["Ada"], "predicates": ["Ada"]}, {}, "not a word position"),
        ({"words": ["Ada"], "predicates": 0}, {}, "must be a list"),
        ({"sentence": "Ada swam."}, {}, "'words' or 'text'"),
        (["Ada swam.", None], {}, "Input 2: .*NoneType"),
        ("Ada swam.", {"lang": "klingonese"}, "klingonese"),
        ("Ada swam.", {"verb_only": True}, "no option 'verb_only'"),
        ("Ada swam.", {"given_predicates": True}, "Plain text gives no predicates"),
    ],
)
def test_a_mistake_gives_one_clear_error(toy_pipeline, value, options, message):
    with pytest.raises(hf_srl.SrlError, match=message):
        toy_pipeline(value, **options)


def test_a_saved_pipeline_loads_without_remote_code(toy_pipeline, tmp_path):
    toy_pipeline.save_pretrained(tmp_path)
    again = hf_srl.pipeline("srl", model=str(tmp_path), runtime="fp32")
    assert without_scores(again(TEXTS)) == without_scores(toy_pipeline(TEXTS))


def test_a_plain_encoder_is_refused(tiny_encoder):
    with pytest.raises(hf_srl.ModelError, match="does not label"):
        hf_srl.pipeline("srl", model=str(tiny_encoder))


@pytest.mark.parametrize(
    "imports",
    [
        "import hf_srl, sys; assert 'torch' not in sys.modules; from transformers import pipeline",
        "from transformers import pipeline; import hf_srl",
        "import hf_srl.models.tagger.modeling, hf_srl; from transformers import pipeline",
    ],
)
def test_the_task_is_registered_quietly_in_any_import_order(toy_tagger, imports):
    call = f"assert hf_srl.pipeline is pipeline; print(pipeline('srl', r'{toy_tagger}').task)"
    result = subprocess.run(
        [sys.executable, "-c", f"{imports}; {call}"], capture_output=True, text=True
    )
    assert (result.stdout, result.stderr) == ("srl\n", "")
