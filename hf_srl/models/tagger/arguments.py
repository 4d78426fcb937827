"""From a predicate's tag scores to the arguments that are worth reporting."""

from collections.abc import Sequence

import numpy as np

from hf_srl.annotation import Argument, Frame
from hf_srl.labels import is_core
from hf_srl.models.tagger.configuration import PREDICATE_PART, SrlTaggerConfig
from hf_srl.models.tagger.decoding import Span, best_spans, span_probabilities
from hf_srl.models.tagger.heads import Roles

SCORE_DIGITS = 4
# Chosen on development data. An argument that reaches neither is wrong more often than right.
_LIKELY_SPAN = 0.45
_SURE_ROLE = 0.75
_UNLICENSED_ROLE_PENALTY = 5.0


class ArgumentReader:
    def __init__(self, config: SrlTaggerConfig) -> None:
        self.roles, self.spans = config.roles, config.spans
        self.has_heads = bool(config.head_convention) or not config.spans
        self.unique_roles = {self.roles.index(role) for role in config.unique_roles}
        self.numbered_tags = {
            1 + index: role[-1]
            for index, role in enumerate(self.roles)
            if role[-1].isdigit() and is_core(role)
        }

    def fill(
        self,
        frames: Sequence[Frame],
        scores: Roles,
        shifts: Sequence[int],
        licensed: Sequence[set[str]],
    ) -> None:
        """Gives each frame its arguments, and its predicate's further words.

        Args:
            shifts: The position in its sentence of each row's first word.
            licensed: The numbers of the roles that each frame's sense takes; empty for any.
        """
        log_probs = scores.tag_log_probs.cpu().numpy()
        for table, numbers in zip(log_probs, licensed, strict=True):
            if numbers:
                others = [tag for tag, n in self.numbered_tags.items() if n not in numbers]
                table[:, others] -= _UNLICENSED_ROLE_PENALTY
        spans = best_spans(log_probs, self.unique_roles)
        probabilities = span_probabilities(log_probs, spans)
        head_logits = scores.head_logits.cpu().numpy()
        for row, (frame, shift) in enumerate(zip(frames, shifts, strict=True)):
            parts = {frame.predicate}
            for span, probability in zip(spans[row], probabilities[row], strict=True):
                role, start, end = self.roles[span.role], span.start + shift, span.end + shift
                if role == PREDICATE_PART:
                    parts.update(range(start, end))
                elif probability >= _LIKELY_SPAN or self._is_sure_of_role(span, log_probs[row]):
                    argument = Argument(role, score=round(probability, SCORE_DIGITS))
                    if self.spans:
                        argument.start, argument.end = start, end
                    if self.has_heads:
                        argument.head = start + int(
                            head_logits[row, span.start : span.end].argmax()
                        )
                    frame.arguments.append(argument)
            if len(parts) > 1:
                frame.predicate_words = sorted(parts)

    def _is_sure_of_role(self, span: Span, log_probs: np.ndarray) -> bool:
        """Whether some word surely has the role, so that only the span's extent is in doubt."""
        tags = [1 + span.role, 1 + len(self.roles) + span.role]
        return np.exp(log_probs[span.start : span.end, tags]).sum(1).max() >= _SURE_ROLE
