"""The default counting rules, which the other scorers vary."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, ClassVar, TypeVar

from hf_srl import labels
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.scoring.pairing import pair_frames
from hf_srl.scoring.results import Counts, Score, Unit, percent

# What is matched: the role, then a head or the start and end of each piece.
Item = tuple[Any, ...]
T = TypeVar("T", bound=Hashable)


def unmatched(gold: Sequence[T], system: Sequence[T]) -> tuple[list[T], list[T]]:
    """What is missed and what is in excess. An item matches at most one on the other side."""
    gold_set, system_set = set(gold), set(system)
    if len(gold_set) == len(gold) and len(system_set) == len(system):
        return [g for g in gold if g not in system_set], [s for s in system if s not in gold_set]
    ours, theirs = Counter(gold), Counter(system)
    return list((ours - theirs).elements()), list((theirs - ours).elements())


class Spellings(dict[str, str]):
    """Maps the roles that one side writes to the spelling in which they are compared."""

    def __init__(self, fold_case: bool) -> None:
        self.fold_case = fold_case

    def __missing__(self, role: str) -> str:
        self[role] = common = labels.respell(role.upper() if self.fold_case else role, "long")
        return common

    def as_written(self) -> dict[str, str]:
        written = {common: role for role, common in reversed(self.items())}
        orphans = {common[2:]: role[2:] for common, role in written.items() if common[:2] == "C-"}
        return orphans | written


def without_verbs(arguments: Iterable[Argument]) -> list[Argument]:
    """Some records and CoNLL-2009 files mark the predicate itself among its arguments."""
    return [argument for argument in arguments if argument.role not in labels.VERB_ROLES]


def joined_spans(arguments: Iterable[Argument], spellings: Spellings) -> list[Item]:
    """Joins each ``C-X`` to the nearest ``X`` on its left. With none there, it becomes ``X``."""
    items: list[Item] = []
    latest: dict[str, int] = {}
    for start, end, role in sorted((a.start, a.end, spellings[a.role]) for a in arguments):
        if labels.is_continuation(role):
            role = role[2:]
            if role in latest:
                items[latest[role]] += (start, end)
                continue
        latest[role] = len(items)
        items.append((role, start, end))
    return items


def same_number(gold: str, system: str) -> bool:
    """Compares sense numbers, so that ``1`` equals ``01``."""
    return gold == system or (
        gold.isdecimal() and system.isdecimal() and gold.lstrip("0") == system.lstrip("0")
    )


class Tally:
    """Running counts over pairs of sentences, in constant memory.

    Args:
        unit: Whether arguments match by span or by head. They must all have it.
        gold_predicates_only: Leave out the system's predicates that gold lacks.
    """

    name: ClassVar[str] = "default"
    only_unit: ClassVar[Unit | None] = None
    folds_case: ClassVar[bool] = True
    compares_senses: ClassVar[bool] = True

    def __init__(self, unit: Unit, gold_predicates_only: bool = False) -> None:
        self.unit = unit
        self.gold_predicates_only = gold_predicates_only
        self.gold_spellings = Spellings(self.folds_case)
        self.system_spellings = Spellings(self.folds_case)
        self.gold_by_role: dict[str, int] = defaultdict(int)
        self.missed_by_role: dict[str, int] = defaultdict(int)
        self.excess_by_role: dict[str, int] = defaultdict(int)
        self.uncounted: dict[str, int] = defaultdict(int)
        self.gold_items = self.missed = self.excess = self.mislabelled = 0
        self.gold_predicates = self.system_predicates = self.shared_predicates = 0
        self.gold_senses = self.system_senses = self.compared_senses = self.right_senses = 0
        self.sentences = self.exact_sentences = self.perfect = 0

    def add(self, gold: Sentence, system: Sentence) -> None:
        exact = True
        for gold_frame, system_frame in pair_frames(gold.frames, system.frames):
            if gold_frame is None and (self.gold_predicates_only or gold.partial):
                self.uncounted["extra predicates"] += 1
                continue
            right_sense = self.count_predicate(gold_frame, system_frame)
            if self.count_frame(gold_frame, system_frame, right_sense):
                self.perfect += 1
            else:
                exact = False
        self.sentences += 1
        self.exact_sentences += exact

    def count_predicate(self, gold: Frame | None, system: Frame | None) -> bool:
        """Counts the predicate, and tells whether both sides have it with one sense."""
        if system is not None:
            self.system_predicates += 1
            self.system_senses += system.sense is not None
        if gold is None:
            return False
        self.gold_predicates += 1
        self.gold_senses += gold.sense is not None
        if system is None:
            return False
        self.shared_predicates += 1
        if gold.sense is None:
            return system.sense is None
        self.compared_senses += 1
        right = gold.sense == system.sense or (
            system.sense is not None and self.same_sense(gold.sense, system.sense)
        )
        self.right_senses += right
        return right

    def same_sense(self, gold: str, system: str) -> bool:
        (lemma, number), (other_lemma, other_number) = map(labels.split_sense, (gold, system))
        return lemma.casefold() == other_lemma.casefold() and same_number(
            number or "", other_number or ""
        )

    def count_frame(self, gold: Frame | None, system: Frame | None, right_sense: bool) -> bool:
        """Counts the arguments, and tells whether the proposition is perfect."""
        faultless = self.count_items(self.gold_items_of(gold), self.system_items_of(system))
        return faultless and gold is not None and system is not None

    def gold_items_of(self, frame: Frame | None) -> list[Item]:
        return [] if frame is None else self.items(frame.arguments, self.gold_spellings)

    def system_items_of(self, frame: Frame | None) -> list[Item]:
        return [] if frame is None else self.items(frame.arguments, self.system_spellings)

    def items(self, arguments: list[Argument], spellings: Spellings) -> list[Item]:
        if self.unit == "heads":
            return [(spellings[a.role], a.head) for a in without_verbs(arguments)]
        items = []
        for argument in arguments:
            role = spellings[argument.role]
            if role[:2] == "C-" or role == "V":
                return joined_spans(without_verbs(arguments), spellings)
            items.append((role, argument.start, argument.end))
        return items

    def count_items(self, gold: list[Item], system: list[Item]) -> bool:
        """Counts one proposition's items, and tells whether they all match."""
        self.gold_items += len(gold)
        by_role = self.gold_by_role
        for item in gold:
            by_role[item[0]] += 1
        if gold == system:
            return True
        missed, excess = unmatched(gold, system)
        self.missed += len(missed)
        self.excess += len(excess)
        for item in missed:
            self.missed_by_role[item[0]] += 1
        for item in excess:
            self.excess_by_role[item[0]] += 1
        if missed and excess:
            misplaced, _ = unmatched(list(map(self.place, missed)), list(map(self.place, excess)))
            self.mislabelled += len(missed) - len(misplaced)
        return not missed and not excess

    def place(self, item: Item) -> Hashable:
        return item[1:]

    def arguments(self) -> Counts:
        correct = self.gold_items - self.missed
        return Counts(correct, correct + self.excess, self.gold_items)

    def overall(self) -> Counts:
        return self.arguments()

    def unlabelled(self) -> Counts:
        return self.arguments().plus(Counts(correct=self.mislabelled))

    def predicates(self) -> Counts:
        return Counts(self.shared_predicates, self.system_predicates, self.gold_predicates)

    def senses(self) -> Counts:
        return Counts(self.right_senses, self.system_senses, self.gold_senses)

    def sense_accuracy(self) -> float:
        return percent(self.right_senses, self.compared_senses)

    def role_names(self) -> dict[str, str]:
        """The spelling to show for each role: gold's, where gold has the role."""
        return self.system_spellings.as_written() | self.gold_spellings.as_written()

    def roles(self) -> dict[str, Counts]:
        names, rows = self.role_names(), {}
        for role in self.gold_by_role.keys() | self.excess_by_role.keys():
            gold = self.gold_by_role.get(role, 0)
            correct = gold - self.missed_by_role.get(role, 0)
            system = correct + self.excess_by_role.get(role, 0)
            rows[names.get(role, role)] = Counts(correct, system, gold)
        return dict(sorted(rows.items()))

    def rules(self) -> str:
        if self.unit == "spans":
            return "labelled argument spans, each C-X joined to its X; senses are scored apart"
        return "labelled argument heads; senses are scored apart"

    def result(self) -> Score:
        has_senses = self.compares_senses and self.gold_senses > 0 and self.system_senses > 0
        extra = "are ignored" if self.gold_predicates_only else "cost precision"
        return Score(
            scorer=self.name,
            unit=self.unit,
            counted=f"{self.rules()}; missing predicates cost recall, extra ones {extra}",
            sentences=self.sentences,
            overall=self.overall(),
            arguments=self.arguments(),
            unlabelled=self.unlabelled(),
            predicates=self.predicates(),
            senses=self.senses() if has_senses else None,
            sense_accuracy=self.sense_accuracy() if has_senses else None,
            propositions=Counts(self.perfect, self.system_predicates, self.gold_predicates),
            exact_sentences=self.exact_sentences,
            roles=self.roles(),
            uncounted=dict(self.uncounted),
        )
