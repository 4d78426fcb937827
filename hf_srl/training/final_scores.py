"""The scores that go on a trained model's card."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hf_srl.annotation import Sentence
from hf_srl.pipelines.evaluation import Evaluation, evaluate
from hf_srl.training.learner import Learner
from hf_srl.training.model_card import Result
from hf_srl.training.provenance import public_name
from hf_srl.training.recipe import Corpus, Recipe

_TRAINING_SENTENCES = 200
_NAMES = {
    "f1": "Argument F1",
    "bleu": "BLEU",
    "bleu_words": "BLEU of words",
    "bleu_labels": "BLEU of labels",
}

Corpora = Sequence[Sequence[Sentence]]


def final_scores(
    folder: Path, recipe: Recipe, learner: Learner, training: Corpora, held_out: Corpora
) -> Iterator[Result]:
    """Scores the validation corpora or, without any, some of the training data.

    A tagger is loaded from its exported ``folder`` and scored as ``hf-srl evaluate`` would.
    """
    parts = [
        (corpus, _split_name(corpus, sentences, training), sentences)
        for corpus, sentences in zip(recipe.validation, held_out, strict=True)
    ] or [(recipe.train[0], "train", training[0][:_TRAINING_SENTENCES])]
    srl = None
    if recipe.model.kind == "tagger":
        from transformers import pipeline

        srl = pipeline("srl", model=str(folder), runtime="fp32")
    for corpus, split, sentences in parts:
        place = public_name(corpus.dataset or corpus.name), corpus.config, split
        if srl is None:
            scores = learner.validate(sentences)
            named = {_NAMES.get(name, name): value for name, value in scores.items()}
            lang = "_".join(sorted({sentence.lang or "" for sentence in sentences}))
            yield Result(*place, lang, len(sentences), named)
        else:
            yield from (as_result(*place, found) for found in evaluate(srl, sentences))


def as_result(dataset: str, config: str | None, split: str, evaluation: Evaluation) -> Result:
    given, detected = evaluation.given, evaluation.detected
    unit = given.unit.removesuffix("s").capitalize()
    rules = "" if given.scorer == "default" else f" ({given.scorer})"
    scores = {
        f"{unit} precision{rules}": given.precision,
        f"{unit} recall{rules}": given.recall,
        f"{unit} F1{rules}": given.f1,
        "Sense accuracy": given.sense_accuracy,
        "Predicate detection F1": detected and detected.predicates.f1,
        f"{unit} F1, end to end{rules}": detected and detected.f1,
    }
    measured = {name: value for name, value in scores.items() if isinstance(value, int | float)}
    return Result(dataset, config, split, evaluation.lang, evaluation.sentences, measured)


def _split_name(corpus: Corpus, sentences: Sequence[Sentence], training: Corpora) -> str:
    """Sentences that were all trained on are "train", whatever the recipe uses them for."""
    seen = {tuple(sentence.words) for sentences in training for sentence in sentences}
    if all(tuple(sentence.words) in seen for sentence in sentences):
        return "train"
    return corpus.split or "validation"
