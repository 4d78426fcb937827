"""PriMeSRL's strict rules: an argument is only as right as what it depends on."""

from collections.abc import Hashable

from hf_srl import labels
from hf_srl.annotation import Argument, Frame
from hf_srl.scoring.tally import Item, Spellings, Tally


class PrimeSrlTally(Tally):
    """Items are ``(role, heads, the heads of the X that an R-X refers to)``."""

    name = "primesrl"
    only_unit = "heads"
    folds_case = False

    def same_sense(self, gold: str, system: str) -> bool:
        return gold == system

    def count_frame(self, gold: Frame | None, system: Frame | None, right_sense: bool) -> bool:
        system_items = self.system_items_of(system)
        if not right_sense:
            # A numbered role means something else under another sense, so it must match nothing.
            system_items = [(*i, "other sense") if _is_numbered(i[0]) else i for i in system_items]
        return self.count_items(self.gold_items_of(gold), system_items) and right_sense

    def items(self, arguments: list[Argument], spellings: Spellings) -> list[Item]:
        units: list[tuple[str, list[int | None]]] = []
        first: dict[str, list[int | None]] = {}
        found = [(spellings[a.role], a.head) for a in arguments]
        # Plain labels go first, so that a C-X finds its X on either side.
        for role, head in sorted(found, key=lambda item: (item[0][:2] == "C-", item[1])):
            base = role.removeprefix("C-")
            if not (_is_numbered(role) or labels.is_modifier(role)):
                self.uncounted["arguments that are neither numbered nor modifiers"] += 1
            elif base != role and base in first:
                first[base].append(head)
            else:
                units.append((base, [head]))
                first.setdefault(base, units[-1][1])
        return [
            (role, frozenset(heads), frozenset(first.get(role[2:], ()) if role[:2] == "R-" else ()))
            for role, heads in units
        ]

    def place(self, item: Item) -> Hashable:
        return item[1]

    def rules(self) -> str:
        return (
            "as PriMeSRL: labelled argument heads; a numbered role needs the right sense, C-X is "
            "one unit with its X, and R-X needs the right X"
        )


def _is_numbered(role: str) -> bool:
    return any(map(str.isdigit, role))
