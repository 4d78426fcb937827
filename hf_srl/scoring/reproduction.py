"""How well a freely decoding labeller repeats its input, after Daza and Frank (2018)."""

from collections.abc import Sequence
from dataclasses import replace

from hf_srl.annotation import Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.formats.linearisation import delinearise, read_spans
from hf_srl.scoring.results import Unit
from hf_srl.scoring.scorers import score


def score_reproduction(
    outputs: Sequence[Sequence[str]], gold: Sequence[tuple[list[str], Frame]], heads: bool = False
) -> dict[str, float]:
    """Scores one linearised output for each gold frame, in percent.

    An output is reproduced if its brackets balance and it has as many words as its sentence. Only
    then can its labels be laid on the sentence's words.

    Returns:
        ``f1_min`` and ``f1_max``, with every argument of the other outputs scored as wrong, or as
        right. The shares of outputs with ``same_length``, ``same_words`` and ``balanced`` brackets.
    """
    references: list[Sentence] = []
    worst: list[Sentence] = []
    best: list[Sentence] = []
    counts = dict.fromkeys(("same_length", "same_words", "balanced"), 0)
    for tokens, (words, frame) in zip(outputs, gold, strict=True):
        written, found = delinearise(tokens, heads, frame.predicate, strict=False)
        same_length, balanced = len(written) == len(words), _is_balanced(tokens)
        counts["same_length"] += same_length
        counts["same_words"] += written == words
        counts["balanced"] += balanced
        right, wrong = frame.arguments, [replace(a, role=f"{a.role}-X") for a in frame.arguments]
        if same_length and balanced and found:
            right = wrong = found.arguments
        for corpus, arguments in ((references, frame.arguments), (worst, wrong), (best, right)):
            corpus.append(Sentence(words, [Frame(frame.predicate, arguments=arguments)]))
    unit: Unit = "heads" if heads else "spans"
    return {
        "f1_min": score(references, worst, unit=unit).f1,
        "f1_max": score(references, best, unit=unit).f1,
        **{name: 100 * count / len(gold) for name, count in counts.items()},
    }


def _is_balanced(tokens: Sequence[str]) -> bool:
    try:
        read_spans(tokens)
    except SrlError:
        return False
    return True
