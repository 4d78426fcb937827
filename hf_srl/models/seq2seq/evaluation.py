"""Decoding a held-out corpus, and measuring the result."""

from collections.abc import Sequence

from hf_srl.errors import SrlError
from hf_srl.models.seq2seq.tasks import Task
from hf_srl.models.seq2seq.writer import Writer
from hf_srl.scoring.bleu import sequence_bleu
from hf_srl.scoring.reproduction import score_reproduction


def measure(
    writer: Writer, tasks: Sequence[Task], num_beams: int = 1, constrained: bool = True
) -> dict[str, float]:
    """The scores of ``sequence_bleu``, with those of ``score_reproduction`` unless translating."""
    if not tasks:
        raise SrlError(
            "The corpus has nothing for this model to write. It needs labelled sentences."
        )
    spans = writer.config.spans
    outputs = [written.tokens for written in writer.write(tasks, num_beams, constrained)]
    scores = sequence_bleu(outputs, [task.reference(spans) for task in tasks])
    if tasks[0].tgt_lang:
        return scores
    gold = [(task.source.words, task.frame) for task in tasks if task.frame]
    return score_reproduction(outputs, gold, heads=not spans) | scores
