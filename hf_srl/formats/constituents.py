"""Content-word dependencies from the Penn Treebank parse column of the span formats."""

import re
from functools import lru_cache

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


# A phrase or word is its label and its head word.
_Node = tuple[str, int]


def dependencies(sentence: Sentence) -> list[int] | None:
    """Each word's parent by head rules, or ``None`` if the sentence has no well-formed parse."""
    parse = (sentence.columns or {}).get("parse")
    if parse is None or sentence.xpos is None:
        return None
    parents = [-1] * len(parse)
    unclosed: list[tuple[str, list[_Node]]] = [("", [])]
    for word, (cell, tag) in enumerate(zip(parse, sentence.xpos, strict=True)):
        openings, closings = _read_cell(cell)
        for label in openings:
            unclosed.append((label, []))
        unclosed[-1][1].append((tag, word))
        if closings >= len(unclosed):
            return None
        for _ in range(closings):
            label, children = unclosed.pop()
            head = children[0][1]
            if len(children) > 1:
                head = _head_word(label, children, sentence.words)
                for _, child in children:
                    parents[child] = head
                parents[head] = -1
            unclosed[-1][1].append((label, head))
    return parents if len(unclosed) == 1 else None


@lru_cache(maxsize=2**14)
def _read_cell(cell: str) -> tuple[list[str], int]:
    return [label.partition("-")[0] for label in _OPENING.findall(cell)], cell.count(")")


def _head_word(label: str, children: list[_Node], words: list[str]) -> int:
    labels, heads = zip(*children, strict=True)
    index = _head_index(label, labels)
    if label == "VP" and labels[index] in _VERBS and words[heads[index]].lower() in _BE:
        # A copula hangs from its complement.
        index = next((i for i, child in enumerate(labels) if child in _COMPLEMENTS[:-1]), index)
    return heads[index]


@lru_cache(maxsize=2**14)
def _head_index(label: str, children: tuple[str, ...]) -> int:
    # The first conjunct heads a coordination.
    joins = [i for i, child in enumerate(children) if i and child in ("CC", "CONJP", ",")]
    if joins and label not in (*_CLAUSES, "VP", "PP"):
        children = children[: joins[0]]
    # Without a determiner, a run of proper nouns is mostly a person, whose first word is the head.
    if set(children) == {"NNP"}:
        return 0
    for end, labels in _RULES.get(label, ()):
        if members := [i for i, child in enumerate(children) if child in labels]:
            return members[end]
    return next((i for i, child in enumerate(children) if child not in _PUNCTUATION), 0)
