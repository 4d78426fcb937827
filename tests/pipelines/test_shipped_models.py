"""The shipped models on the kinds of sentence that users of other tools report."""

from pathlib import Path

import pytest

import hf_srl
from hf_srl.shipped import shipped_names


def frames_of(pipeline, text, **options):
    return {
        frame["sense"]: {argument["role"]: argument["text"] for argument in frame["arguments"]}
        for record in pipeline(text, **options)
        for frame in record["frames"]
    }


@pytest.mark.parametrize(
    ("text", "sense", "roles"),
    [
        ("The cat chased a mouse.", "chase.01", {"ARG0": "The cat", "ARG1": "a mouse"}),
        ("The harbour is quiet.", "be.01", {"ARG1": "The harbour", "ARG2": "quiet"}),
        ("Nora has a van and gets parts from Leeds.", "have.03", {"ARG0": "Nora"}),
        ("Nora has a van and gets parts from Leeds.", "get.01", {"ARG0": "Nora"}),
        ("Ada swam.", "swim.01", {"ARG0": "Ada"}),
        ("Bo slept.", "sleep.01", {"ARG0": "Bo"}),
        ("We could kayak tomorrow.", "kayak.01", {"ARG0": "We"}),
        ("  Zoë   sold\tthe boat.", "sell.01", {"ARG0": "Zoë", "ARG1": "the boat"}),
        ("Maria kaufte ein Buch.", "buy.01", {"ARG0": "Maria", "ARG1": "ein Buch"}),
        ("Maria a acheté un livre.", "buy.01", {"ARG0": "Maria", "ARG1": "un livre"}),
        ("María compró un libro.", "buy.01", {"ARG0": "María", "ARG1": "un libro"}),
        ("玛丽买了一本书。", "buy.01", {"ARG0": "玛丽", "ARG1": "一本书"}),
        ("瑪麗買了一本書。", "buy.01", {"ARG0": "瑪麗"}),
    ],
)
def test_it_finds_the_frame(base_pipeline, text, sense, roles):
    assert roles.items() <= frames_of(base_pipeline, text)[sense].items()


def test_noun_predicates_can_be_switched_off(base_pipeline):
    text = "The storm's destruction of the pier shocked us."
    assert list(frames_of(base_pipeline, text)) == ["destroy.01", "shock.01"]
    assert list(frames_of(base_pipeline, text, verbs_only=True)) == ["shock.01"]


def test_a_particle_is_part_of_its_predicate(base_pipeline):
    frame = base_pipeline("Priya turned the offer down.")[0]["frames"][0]
    assert (frame["sense"], frame["predicate_words"]) == ("turn_down.05", [1, 4])


def test_a_repeated_word_has_a_frame_at_each_place(base_pipeline):
    frames = base_pipeline("Ann sold figs and Bo sold jam.")[0]["frames"]
    assert [(f["predicate"], f["arguments"][0]["text"]) for f in frames] == [(1, "Ann"), (5, "Bo")]


def test_an_argument_has_both_span_and_head(base_pipeline):
    (record,) = base_pipeline("Ravi lent a ladder to his neighbour.")
    (recipient,) = (a for a in record["frames"][0]["arguments"] if a["role"] == "ARG2")
    assert recipient["text"] == "to his neighbour"
    assert record["words"][recipient["head"]] == "neighbour"


def test_a_sentence_past_the_encoders_limit_is_labelled_to_its_end(base_pipeline):
    text = "The crew loaded " + "qzx-417b, " * 150 + "and Mia signed the form."
    (record,) = base_pipeline(text)
    assert "".join(record["words"]) == text.replace(" ", "")
    signing = record["frames"][-1]
    assert record["words"][signing["predicate"]] == "signed"
    assert signing["arguments"][-1]["text"] == "the form"


def test_the_small_model_labels_all_five_languages():
    small = hf_srl.pipeline("srl", model=hf_srl.pretrained("small"))
    for text, buyer, goods in [
        ("Maria bought a book.", "Maria", "a book"),
        ("Maria kaufte ein Buch.", "Maria", "ein Buch"),
        ("Maria a acheté un livre.", "Maria", "un livre"),
        ("María compró un libro.", "María", "un libro"),
        ("玛丽买了一本书。", "玛丽", "一本书"),
    ]:
        assert {"ARG0": buyer, "ARG1": goods}.items() <= frames_of(small, text)["buy.01"].items()


def test_the_joint_model_translates_and_labels():
    joint = hf_srl.pipeline("srl-translate", model=hf_srl.pretrained("joint"))
    for lang, roles in {
        "de": {"ARG0": "Die Frau", "ARG1": "ein Buch"},
        "fr": {"ARG0": "La femme", "ARG1": "un livre"},
    }.items():
        assert frames_of(joint, "The woman bought a book.", tgt_lang=lang) == {"buy.01": roles}


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_model_fits_the_size_limit_and_has_a_card(name):
    folder = Path(hf_srl.pretrained(name))
    assert sum(path.stat().st_size for path in folder.iterdir()) < 25e6
    assert f'pretrained("{name}")' in (folder / "README.md").read_text(encoding="utf-8")
