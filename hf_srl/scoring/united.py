"""UNITED-SRL's measures: sense accuracy, and F1 on spans or heads."""

from hf_srl.annotation import Argument
from hf_srl.scoring.results import Score, percent
from hf_srl.scoring.tally import Item, Spellings, Tally, without_verbs


class UnitedTally(Tally):
    name = "united"

    def items(self, arguments: list[Argument], spellings: Spellings) -> list[Item]:
        if self.unit == "heads":
            return super().items(arguments, spellings)
        return [(spellings[a.role], a.start, a.end) for a in without_verbs(arguments)]

    def sense_accuracy(self) -> float:
        return percent(self.right_senses, self.gold_senses)

    def rules(self) -> str:
        return (
            f"as UNITED-SRL: labelled argument {self.unit}, each on its own; sense accuracy is "
            "over all gold predicates"
        )

    def result(self) -> Score:
        result = super().result()
        if result.senses is not None:
            result.details["with_senses"] = result.arguments.plus(result.senses)
        return result
