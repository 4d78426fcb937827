"""Comparing PropBank-style output with AnCora, whose guidelines differ."""

from hf_srl import labels
from hf_srl.annotation import Argument, Frame
from hf_srl.scoring.tally import Item, Tally

_UNMARKED_IN_ANCORA = frozenset({"ARGM-MOD", "ARGM-NEG", "ARGM-DIS"})


class AncoraTally(Tally):
    """In AnCora a relative pronoun bears the role, and its antecedent none."""

    name = "ancora"
    compares_senses = False

    def system_items_of(self, frame: Frame | None) -> list[Item]:
        if frame is None:
            return []
        spellings = self.system_spellings
        roles = [spellings[argument.role] for argument in frame.arguments]
        antecedents = {role[2:] for role in roles if labels.is_reference(role)}
        kept = []
        for role, argument in zip(roles, frame.arguments, strict=True):
            if labels.is_continuation(role) or labels.base_role(role) in _UNMARKED_IN_ANCORA:
                self.uncounted["system C-, MOD, NEG and DIS labels"] += 1
            elif role in antecedents:
                self.uncounted["system antecedents of an R-X"] += 1
            else:
                plain = argument.role[2:] if labels.is_reference(role) else argument.role
                kept.append(Argument(plain, argument.start, argument.end, argument.head))
        return self.items(kept, spellings)

    def rules(self) -> str:
        return (
            f"labelled argument {self.unit}; the system's R-X becomes its only X, and its C-, MOD, "
            "NEG and DIS labels are ignored; no senses"
        )
