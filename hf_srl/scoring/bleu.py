"""BLEU of labelled sequences, as Daza and Frank (2019) report it for generated sentences."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU

from hf_srl.errors import SrlError
from hf_srl.formats.linearisation import OPEN, closed_role

# A sequence's tokens, or those tokens joined by spaces.
Tokens = str | Sequence[str]
THRESHOLD = 10.0


def sequence_bleu(
    predictions: Sequence[Tokens], references: Sequence[Tokens], threshold: float = THRESHOLD
) -> dict[str, float]:
    """sacreBLEU on linearised sequences, which are tokenised already.

    Returns:
        ``bleu`` on whole sequences, ``bleu_words`` without their brackets, and ``bleu_labels`` on
        their closing brackets alone. The same with ``filtered_`` before the name, on the ``kept``
        percent of sequences whose own BLEU reaches ``threshold``.
    """
    if not references or len(predictions) != len(references):
        raise SrlError(
            f"There are {len(predictions)} predictions and {len(references)} references. "
            "Give one prediction for each reference."
        )
    pairs = [(_joined(a), _joined(b)) for a, b in zip(predictions, references, strict=True)]
    by_sentence = BLEU(tokenize="none", effective_order=True)
    kept = [
        pair for pair in pairs if by_sentence.sentence_score(pair[0], pair[1:]).score >= threshold
    ]
    filtered = {f"filtered_{name}": value for name, value in _three_views(kept).items()}
    return _three_views(pairs) | filtered | {"kept": 100 * len(kept) / len(pairs)}


def _joined(tokens: Tokens) -> str:
    return tokens if isinstance(tokens, str) else " ".join(tokens)


def words_only(sequence: str) -> str:
    return " ".join(token for token in sequence.split() if token != OPEN and not closed_role(token))


def _labels_only(sequence: str) -> str:
    return " ".join(filter(closed_role, sequence.split()))


def _three_views(pairs: list[tuple[str, str]]) -> dict[str, float]:
    # Without the effective order, a corpus with no four labels in a row would score 0.
    bleu = BLEU(tokenize="none", force=True, effective_order=True)
    views = {"bleu": _joined, "bleu_words": words_only, "bleu_labels": _labels_only}
    return {
        name: bleu.corpus_score([view(a) for a, _ in pairs], [[view(b) for _, b in pairs]]).score
        if pairs
        else 0.0
        for name, view in views.items()
    }
