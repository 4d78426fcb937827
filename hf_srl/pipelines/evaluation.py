"""Scoring a pipeline on labelled sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from hf_srl.annotation import Sentence
from hf_srl.scoring import score
from hf_srl.scoring.results import Score
from hf_srl.text.corpus_language import with_language


@dataclass(slots=True)
class Evaluation:
    """One language's scores with the gold predicates given, and with the model detecting them."""

    lang: str
    sentences: int
    given: Score
    detected: Score | None

    def to_dict(self) -> dict[str, Any]:
        scores = {"given": self.given, "detected": self.detected}
        tables = {name: result and result.to_dict() for name, result in scores.items()}
        return {"lang": self.lang, "sentences": self.sentences, **tables}


def evaluate(
    pipeline: Any, sentences: Iterable[Sentence], detect: bool = True, **scoring: Any
) -> Iterator[Evaluation]:
    """Scores each language among the sentences.

    Args:
        detect: Also score end to end. Where gold has verbal predicates only, so has the output.
        scoring: Passed to ``scoring.score``.
    """
    by_language = defaultdict(list)
    for sentence in with_language(sentences):
        by_language[sentence.lang or ""].append(sentence)
    for lang, gold in by_language.items():
        given = score(gold, pipeline.label(gold, given_predicates=True), **scoring)
        detected = None
        if detect:
            verbs_only = all(frame.is_verb for sentence in gold for frame in sentence.frames)
            detected = score(gold, pipeline.label(gold, verbs_only=verbs_only), **scoring)
        yield Evaluation(lang, len(gold), given, detected)
