import pytest
import sacrebleu
from tiny_models import labelled

from hf_srl.errors import SrlError
from hf_srl.models.seq2seq.bertscore import BertScore, bertscore
from hf_srl.scoring.bleu import sequence_bleu
from hf_srl.scoring.bleu_metric import SequenceBleu
from hf_srl.scoring.reproduction import score_reproduction

REFERENCE = "(# Die Katze A0) (# jagte V) (# heute AM-TMP) (# eine Maus A1) ."


def test_bleu_separates_words_from_labels():
    other_labels = sequence_bleu([REFERENCE.replace("A1)", "A2)")], [REFERENCE])
    assert other_labels["bleu_words"] == pytest.approx(100)
    assert other_labels["bleu_labels"] < other_labels["bleu"] < 99
    changed = REFERENCE.replace("Maus", "Ratte")
    other_words = sequence_bleu([changed.split()], [REFERENCE])
    assert other_words["bleu_labels"] == pytest.approx(100)
    assert (
        other_words["bleu"]
        == sacrebleu.corpus_bleu([changed], [[REFERENCE]], tokenize="none").score
    )


def test_the_filter_keeps_good_sequences():
    inputs = {"predictions": [REFERENCE, "ganz anders"], "references": [REFERENCE] * 2}
    scores = SequenceBleu().compute(**inputs)
    assert scores["kept"] == 50
    assert scores["bleu"] < 50 and scores["filtered_bleu"] == pytest.approx(100)
    assert sequence_bleu(["ganz anders"], [REFERENCE])["filtered_bleu"] == 0


def test_unreproduced_outputs_bound_f1():
    sentence = labelled("Ada swam .", (1, None, {"A0": (0, 1, 0)}))
    outputs = [
        "(# Ada A0) (# swam V) .",
        "(# <unk> A1) (# swam V) .",
        "(# Ada A0) (# swam V)",
        "(# Ada (# swam V) .",
    ]
    gold = [(sentence.words, sentence.frames[0])] * 4
    assert score_reproduction([output.split() for output in outputs], gold) == pytest.approx(
        {"f1_min": 25, "f1_max": 75, "same_length": 75, "same_words": 50, "balanced": 75}
    )


def test_bertscore(tiny_encoder):
    options = {"encoder": str(tiny_encoder), "layer": 1}
    same = BertScore().compute(predictions=["The cat", ""], references=["The cat", "a"], **options)
    assert same == pytest.approx({"precision": 50, "recall": 50, "f1": 50}, abs=1e-3)
    short = bertscore(["The cat"], ["The cat chased the mouse"], **options)
    swapped = bertscore(["The cat chased the mouse"], ["The cat"], **options)
    assert short["precision"] > short["recall"] == pytest.approx(swapped["precision"], abs=1e-3)
    with pytest.raises(SrlError, match="subwords"):
        bertscore(["cat " * 100], ["cat"], **options)


@pytest.mark.parametrize("metric", [sequence_bleu, bertscore])
def test_unequal_lists_are_refused(metric):
    with pytest.raises(SrlError, match="one prediction for each"):
        metric(["a"], [])
