"""Scoring a pipeline on labelled sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from hf_srl.annotation import Sentence
from hf_srl.scoring import score
from hf_srl.scoring.results import Score
from hf_srl.text import detect_language, normalise_language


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
    for sentence in sentences:
        by_language[sentence.lang].append(sentence)
    for tag, gold in by_language.items():
        sample = " ".join(word for sentence in gold[:200] for word in sentence.words)
        lang = normalise_language(tag) if tag else detect_language(sample)
        given = score(gold, pipeline.label(gold, lang=lang, given_predicates=True), **scoring)
        detected = None
        if detect:
            verbs_only = all(frame.is_verb for sentence in gold for frame in sentence.frames)
            detected = score(
                gold, pipeline.label(gold, lang=lang, verbs_only=verbs_only), **scoring
            )
        yield Evaluation(lang, len(gold), given, detected)
