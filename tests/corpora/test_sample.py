import runpy
from itertools import pairwise

import datasets
import pytest
from corpus_files import ROOT

import hf_srl
from hf_srl.annotation import Argument, Sentence
from hf_srl.corpora import load_sentences
from hf_srl.corpora.sample import LANGUAGES, parse_marked, read_sample


def test_notation():
    sentence = parse_marked(
        "a=want.01 b=turn_off.07",
        "[a0,b0 Jo] does/do.01[aNEG n't] want/a [a1 to *turn/b [b1 the *lamp here] off/b+].",
    )
    assert sentence.text == "Jo doesn't want to turn the lamp here off."
    assert sentence.words[:3] == ["Jo", "does", "n't"]
    auxiliary, want, turn = sentence.frames
    assert (auxiliary.sense, auxiliary.arguments) == ("do.01", [])
    assert want.arguments == [
        Argument("ARG0", 0, 1, 0),
        Argument("ARGM-NEG", 2, 3, 2),
        Argument("ARG1", 4, 10, 5),
    ]
    assert turn.arguments[1] == Argument("ARG1", 6, 9, 7)
    assert turn.predicate_words == [5, 9]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_sentences_are_well_formed(lang):
    sentences = list(read_sample(lang))
    assert len({sentence.text for sentence in sentences}) == len(sentences) >= 200
    for sentence in sentences:
        assert [sentence.text[a:b] for a, b in sentence.offsets] == sentence.words
        assert not set("[]*/|") & set(sentence.text), sentence.text
        assert Sentence.from_record(sentence.to_record()) == sentence
        for frame in sentence.frames:
            pieces = sorted((a.start, a.end) for a in frame.arguments + frame.verb_pieces())
            assert all(left[1] <= right[0] for left, right in pairwise(pieces)), sentence.text
            for argument in frame.arguments:
                assert argument.start <= argument.head < argument.end
                assert sentence.words[argument.head][-1].isalnum() or lang == "fr"


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_translations_bear_the_english_frames(lang):
    def roles(sentence):
        return {
            (f.sense, a.role) for f in sentence.frames for a in f.arguments if "M" not in a.role
        }

    auxiliaries = {"be.03", "do.01", "have.01", "have.02"}
    for english, other in zip(read_sample("en"), read_sample(lang), strict=True):
        assert other.id == english.id
        senses = sorted(f.sense for f in english.frames if f.sense not in auxiliaries)
        assert sorted(f.sense for f in other.frames) == senses
        assert roles(other) <= roles(english), other.text


def test_senses_and_roles_are_in_the_frame_files(public_data):
    from hf_srl.lexicons.propbank import read_rolesets

    rolesets = read_rolesets(public_data / "lexicons" / "propbank-frames.tar.gz")
    for sentence in read_sample(*LANGUAGES):
        for frame in sentence.frames:
            numbers = {str(role.number) for role in rolesets[frame.sense].roles}
            used = {a.role[-1] for a in frame.arguments if a.role[-1].isdigit()}
            assert used <= numbers, sentence.text


@pytest.mark.parametrize("lang", LANGUAGES)
def test_both_loaders_give_only_the_sample_as_its_source_has_it(lang):
    stock, own = (
        load("hf_srl/xsrl", lang) for load in (datasets.load_dataset, hf_srl.load_dataset)
    )
    assert list(stock) == list(own) == ["sample"]
    assert stock["sample"].features == own["sample"].features
    assert stock["sample"].to_list() == own["sample"].to_list()
    assert list(map(Sentence.from_record, stock["sample"])) == list(read_sample(lang))


def test_asking_for_a_real_split_says_how_to_get_it():
    with pytest.raises(hf_srl.SrlError, match="hf-srl data prepare xsrl --data-dir"):
        hf_srl.load_dataset("hf_srl/xsrl", "de", split="test")


def test_the_sample_without_a_config_has_every_language():
    assert {sentence.lang for sentence in load_sentences("sample")} == set(LANGUAGES)


def test_committed_cards_are_current(checkout):
    (checkout / "dataset_scripts").mkdir()
    runpy.run_path(str(ROOT / "dataset_scripts" / "rebuild.py"))["rebuild"](checkout)
    cards = list((checkout / "dataset_scripts").iterdir())
    assert len(cards) == 8
    for card in cards:
        committed = ROOT / "dataset_scripts" / card.name
        assert card.read_text("utf-8") == committed.read_text("utf-8")
        assert committed.with_suffix(".py").is_file()
    assert "model-labelled" in (ROOT / "hf_srl" / "xsrl" / "README.md").read_text("utf-8")
