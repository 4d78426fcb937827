"""What a projection kept and dropped, by reason and by label."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from hf_srl.annotation import Sentence, as_sentence
from hf_srl.scoring.table import text_table


class ProjectionReport:
    """Counts over projected sentences or records, which may come one at a time."""

    def __init__(self, sentences: Iterable[Sentence | Mapping[str, Any]] = ()) -> None:
        self.sentences = 0
        # A label of None stands for the frames themselves.
        self.totals: Counter[str | None] = Counter()
        self.losses: Counter[tuple[str | None, str]] = Counter()
        for sentence in sentences:
            self.add(as_sentence(sentence))

    def add(self, sentence: Sentence) -> None:
        self.sentences += 1
        for frame in sentence.source.frames if sentence.source else ():
            self.totals.update([None, *(argument.role for argument in frame.arguments)])
        self.losses.update((item.role, item.reason) for item in sentence.dropped or ())

    def to_dict(self) -> dict[str, Any]:
        roles = [role for role, _ in self.totals.most_common() if role is not None]
        return {
            "sentences": self.sentences,
            "predicates": self._tally([None]),
            "arguments": self._tally(roles),
            "roles": {role: self._tally([role]) for role in roles},
        }

    def _tally(self, labels: Iterable[str | None]) -> dict[str, Any]:
        chosen = set(labels)
        reasons: Counter[str] = Counter()
        for (label, reason), count in self.losses.items():
            if label in chosen:
                reasons[reason] += count
        total = sum(self.totals[label] for label in chosen)
        kept = total - reasons.total()
        return {
            "source": total,
            "kept": kept,
            "percent_kept": 100 * kept / total if total else 0.0,
            "dropped": dict(reasons.most_common()),
        }

    def __str__(self) -> str:
        counts = self.to_dict()
        reasons = sorted({reason for _, reason in self.losses})
        tallies = [(name, counts[name]) for name in ("predicates", "arguments")]
        rows = [["", "source", "kept", "%", *reasons]]
        for name, tally in [*tallies, *counts["roles"].items()]:
            row = [
                name,
                f"{tally['source']:,}",
                f"{tally['kept']:,}",
                f"{tally['percent_kept']:.1f}",
            ]
            rows.append(row + [f"{tally['dropped'].get(reason, 0):,}" for reason in reasons])
        return text_table(rows)
