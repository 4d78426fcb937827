"""The semantic half of eval09.pl, the CoNLL-2009 shared task's scorer."""

from collections import defaultdict

from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.scoring.results import Counts, Score, Unit
from hf_srl.scoring.tally import Item, Spellings, Tally, same_number


class Conll2009Tally(Tally):
    name = "conll2009"
    only_unit = "heads"
    folds_case = False

    def __init__(self, unit: Unit, gold_predicates_only: bool = False) -> None:
        super().__init__(unit, gold_predicates_only)
        self.right_predicates = 0
        self.gold_tags: list[str] | None = None
        self.system_tags: list[str] | None = None
        self.by_tag: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])

    def add(self, gold: Sentence, system: Sentence) -> None:
        self.gold_tags = _predicted_tags(gold)
        self.system_tags = _predicted_tags(system) or self.gold_tags
        super().add(gold, system)

    def same_sense(self, gold: str, system: str) -> bool:
        return same_number(_sense_part(gold), _sense_part(system))

    def items(self, arguments: list[Argument], spellings: Spellings) -> list[Item]:
        # A cell is a set of labels, so one that it repeats counts once.
        return list({(spellings[a.role], a.head): None for a in arguments})

    def count_frame(self, gold: Frame | None, system: Frame | None, right_sense: bool) -> bool:
        gold_items, system_items = self.gold_items_of(gold), self.system_items_of(system)
        self.right_predicates += right_sense
        if self.gold_tags and self.system_tags:
            if gold is not None:
                tag, found = self.gold_tags[gold.predicate], set(system_items)
                for item in gold_items:
                    row = self.by_tag[tag, item[0]]
                    row[0] += item in found
                    row[2] += 1
            if system is not None:
                tag = self.system_tags[system.predicate]
                for item in system_items:
                    self.by_tag[tag, item[0]][1] += 1
        return self.count_items(gold_items, system_items) and right_sense

    def overall(self) -> Counts:
        return self.arguments().plus(self.predicates()._replace(correct=self.right_predicates))

    def unlabelled(self) -> Counts:
        return super().unlabelled().plus(self.predicates())

    def rules(self) -> str:
        return (
            "as eval09.pl: labelled argument heads, plus one dependency for each predicate's "
            "sense number"
        )

    def result(self) -> Score:
        result, names = super().result(), self.role_names()
        result.roles_by_tag = {
            f"{tag} + {names[role]}": Counts(*row)
            for (tag, role), row in sorted(self.by_tag.items())
        }
        return result


def _sense_part(cell: str) -> str:
    lemma, _, number = cell.partition(".")
    return number if lemma and number and "." not in number else cell


def _predicted_tags(sentence: Sentence) -> list[str] | None:
    return (sentence.columns or {}).get("ppos") or sentence.xpos
