"""The rules of srl-eval.pl, the CoNLL-2005 shared task's scorer."""

from hf_srl import labels
from hf_srl.annotation import Frame
from hf_srl.scoring.results import Counts, Score, Unit
from hf_srl.scoring.tally import Item, Tally, joined_spans, unmatched


class Conll2005Tally(Tally):
    name = "conll2005"
    only_unit = "spans"
    folds_case = False
    compares_senses = False

    def __init__(self, unit: Unit, gold_predicates_only: bool = True) -> None:
        super().__init__(unit, gold_predicates_only=True)
        self.gold_verbs = self.system_verbs = self.right_verbs = 0
        self.missed_on_verb = self.excess_on_verb = 0

    def count_frame(self, gold: Frame | None, system: Frame | None, right_sense: bool) -> bool:
        assert gold is not None
        if system is not None and _targets_differ(gold, system):
            self.uncounted["predicates with another target lemma"] += 1
            system = None
        gold_items, system_items = self.gold_items_of(gold), self.system_items_of(system)
        gold_verbs, system_verbs = self._verbs(gold), self._verbs(system)
        self.gold_verbs += len(gold_verbs)
        self.system_verbs += len(system_verbs)
        if gold_verbs == system_verbs:
            self.right_verbs += len(gold_verbs)
        else:
            missed, excess = unmatched(gold_verbs, system_verbs)
            self.right_verbs += len(gold_verbs) - len(missed)
            # Unlabelled, an argument that has the extent of the other side's V counts nowhere.
            self.missed_on_verb += _count_at(gold_items, excess)
            self.excess_on_verb += _count_at(system_items, missed)
        # A predicate with no arguments is perfect even if the system never found it.
        return self.count_items(gold_items, system_items)

    def _verbs(self, frame: Frame | None) -> list[Item]:
        if frame is None:
            return []
        if frame.predicate_words is None and frame.verb_spans is None:
            return [("V", frame.predicate, frame.predicate + 1)]
        return joined_spans(frame.verb_pieces(), self.gold_spellings)

    def unlabelled(self) -> Counts:
        return super().unlabelled().plus(Counts(0, -self.excess_on_verb, -self.missed_on_verb))

    def rules(self) -> str:
        return "as srl-eval.pl: labelled argument spans, each C-X joined to its X; no V, no senses"

    def result(self) -> Score:
        result = super().result()
        result.details["verbs"] = Counts(self.right_verbs, self.system_verbs, self.gold_verbs)
        return result


def _count_at(items: list[Item], verbs: list[Item]) -> int:
    extents = {verb[1:] for verb in verbs}
    return sum(item[1:] in extents for item in items)


def _targets_differ(gold: Frame, system: Frame) -> bool:
    if gold.lemma == system.lemma and gold.sense == system.sense:
        return False
    ours, theirs = _target(gold), _target(system)
    return ours is not None and theirs is not None and ours != theirs


def _target(frame: Frame) -> str | None:
    return frame.lemma or (labels.split_sense(frame.sense)[0] if frame.sense else None)
