"""Content-word dependencies from the Penn Treebank parse column of the span formats."""

import re
from typing import NamedTuple

from hf_srl.annotation import Sentence

_OPENING = re.compile(r"\(([^(*)]*)")
_NOUNS = ("NN", "NNS", "NNP", "NNPS", "NML", "NX", "PRP", "WP", "EX", "ADD", "GW", "FW")
_VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "AUX", "AUXG", "MD")
_ADJECTIVES = ("JJ", "JJR", "JJS")
_ADVERBS = ("RB", "RBR", "RBS", "WRB")
_CLAUSES = ("S", "SQ", "SINV", "SBAR", "SBARQ", "FRAG")
_COMPLEMENTS = ("NP", "ADJP", "PP", "UCP", "ADVP")
_PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "CC"})
_BE = frozenset({"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re"})

# For each kind of phrase, the labels that can head it, from the best group to the worst. Of a
# group's members the first wins (FIRST) or the last does (LAST).
_FIRST, _LAST = 0, -1
_NOMINAL = (
    (_LAST, _NOUNS),
    (_FIRST, ("NP", "WHNP")),
    (_LAST, ("$",)),
    (_LAST, ("CD", "QP", "ADJP", *_ADJECTIVES, *_VERBS)),
    (_LAST, ("DT", "WDT")),
)
_CLAUSAL = ((_FIRST, ("VP",)), (_FIRST, _CLAUSES), (_FIRST, ("ADJP",)), (_LAST, _COMPLEMENTS))
_PREPOSITIONAL = ((_FIRST, ("NP", "WHNP", *_CLAUSES)), (_FIRST, ("PP", "ADJP", "ADVP")))
_RULES = {
    **dict.fromkeys(("NP", "NML", "NX", "NAC", "WHNP"), _NOMINAL),
    **dict.fromkeys(_CLAUSES, _CLAUSAL),
    **dict.fromkeys(("PP", "WHPP"), _PREPOSITIONAL),
    **dict.fromkeys(("ADVP", "WHADVP"), ((_LAST, _ADVERBS), (_FIRST, ("ADVP", "IN")))),
    "ADJP": ((_LAST, (*_ADJECTIVES, *_VERBS)), (_FIRST, ("ADJP",))),
    "VP": ((_FIRST, ("VP",)), (_FIRST, _VERBS)),
    "QP": ((_FIRST, ("$",)), (_LAST, ("CD",))),
}


class _Node(NamedTuple):
    label: str
    head: int


def dependencies(sentence: Sentence) -> list[int] | None:
    """Each word's parent by head rules, or ``None`` if the sentence has no well-formed parse."""
    parse = (sentence.columns or {}).get("parse")
    if parse is None or sentence.xpos is None:
        return None
    parents = [-1] * len(parse)
    unclosed: list[tuple[str, list[_Node]]] = [("", [])]
    for word, (cell, tag) in enumerate(zip(parse, sentence.xpos, strict=True)):
        unclosed += [(label.partition("-")[0], []) for label in _OPENING.findall(cell)]
        unclosed[-1][1].append(_Node(tag, word))
        for _ in range(cell.count(")")):
            if len(unclosed) == 1:
                return None
            label, children = unclosed.pop()
            head = _head_child(label, children, sentence.words).head
            for child in children:
                if child.head != head:
                    parents[child.head] = head
            unclosed[-1][1].append(_Node(label, head))
    return parents if len(unclosed) == 1 else None


def _head_child(label: str, children: list[_Node], words: list[str]) -> _Node:
    # The first conjunct heads a coordination.
    joins = [i for i, child in enumerate(children) if i and child.label in ("CC", "CONJP", ",")]
    if joins and label not in (*_CLAUSES, "VP", "PP"):
        children = children[: joins[0]]
    for end, labels in _RULES.get(label, ()):
        if members := [child for child in children if child.label in labels]:
            head = members[end]
            if head.label in _VERBS and label == "VP" and words[head.head].lower() in _BE:
                return next((c for c in children if c.label in _COMPLEMENTS[:-1]), head)
            if head.label == "NNP":
                return _start_of_name(children, head)
            return head
    return next((child for child in children if child.label not in _PUNCTUATION), children[0])


def _start_of_name(children: list[_Node], last: _Node) -> _Node:
    # Without a determiner, a run of proper nouns is mostly a person, whose first word is the head.
    return children[0] if all(child.label == "NNP" for child in children) else last
