"""Spans to heads and back through dependency trees, and the two conventions for heads.

Under the ``content`` convention (Universal Dependencies) the noun heads *in the house*. Under the
``function`` convention (CoNLL-2009) the preposition does.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from hf_srl.annotation import Argument, Frame, HeadConvention, Sentence
from hf_srl.errors import SrlError

# Universal relations that CoNLL-2009's trees turn upside down, from the outermost inwards.
_FUNCTION_RELATIONS = ("mark", "case", "aux", "cop")
# CoNLL-2009's relations from a preposition, subordinator, "to" or auxiliary to its complement.
_COMPLEMENT_RELATIONS = frozenset({"PMOD", "SUB", "IM", "VC"})
_UNIVERSAL_RELATIONS = frozenset(
    {"nsubj", "obj", "dobj", "obl", "case", "det", "punct", "advmod", "amod", "nmod", "root"}
)
# The French Treebank and spaCy's English share some of those names, but not the convention.
_OTHER_RELATIONS = frozenset({"suj", "ponct", "mod", "pobj"})
# What a word takes from the clause that it heads, which is no part of its own phrase.
_CLAUSE_RELATIONS = frozenset(
    {"nsubj", "csubj", "cop", "aux", "auxpass", "mark", "punct", "cc", "advcl", "parataxis"}
    | {"discourse", "vocative", "expl", "nsubjpass"}
)


class Tree:
    """A dependency tree, given as each word's parent with -1 for a root.

    Several roots are allowed. A cycle, as automatic parses can have, is cut where it is entered.
    """

    def __init__(self, parents: Sequence[int], relations: Sequence[str] | None = None) -> None:
        self.parents = list(parents)
        self.relations = relations
        self.depths = [-1] * len(parents)
        for word in range(len(parents)):
            if self.depths[word] < 0:
                self._measure_depth(word)
        self._extents: tuple[list[int], list[int]] | None = None

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for word, parent in enumerate(self.parents):
            if parent >= 0:
                children[parent].append(word)
        return children

    def _measure_depth(self, word: int) -> None:
        parents, depths, path = self.parents, self.depths, []
        on_path = -2
        while word >= 0 and depths[word] == -1:
            depths[word] = on_path
            path.append(word)
            word = parents[word]
        if word >= 0 and depths[word] == on_path:
            parents[path[-1]] = word = -1
        depth = depths[word] if word >= 0 else -1
        for word in reversed(path):
            depths[word] = depth = depth + 1

    def relation(self, word: int) -> str:
        """The word's relation to its parent, without any subtype."""
        return self.relations[word].partition(":")[0] if self.relations else ""

    def head_of(self, start: int, end: int) -> int:
        """The highest word of a span. Of several, the first that is not punctuation."""
        if end - start == 1:
            return start
        depths = self.depths[start:end]
        highest = min(depths)
        first = start + depths.index(highest)
        if self.relation(first) in ("punct", "P"):
            for word in range(first + 1, end):
                if self.depths[word] == highest and self.relation(word) not in ("punct", "P"):
                    return word
        return first

    def extent(self, word: int) -> tuple[int, int]:
        """The span from the first to the last word below ``word``, itself included."""
        if self._extents is None:
            starts, ends = list(range(len(self.parents))), list(range(1, len(self.parents) + 1))
            for child in sorted(range(len(starts)), key=self.depths.__getitem__, reverse=True):
                if (parent := self.parents[child]) >= 0:
                    starts[parent] = min(starts[parent], starts[child])
                    ends[parent] = max(ends[parent], ends[child])
            self._extents = starts, ends
        return self._extents[0][word], self._extents[1][word]

    def span_of(self, head: int, predicate: int, others: Iterable[int] = ()) -> tuple[int, int]:
        """The phrase that ``head`` stands for as an argument of ``predicate``.

        That is its subtree, cut short of any branch that holds the predicate or one of ``others``
        (the frame's other heads), and without punctuation at its edges. A word that governs the
        predicate as an auxiliary does stands for itself alone.
        """
        if head == predicate:
            return head, head + 1
        blocked = [word for word in (predicate, *others) if word != head]
        foreign: Collection[str] = ()
        if self.parents[predicate] == head:
            # "In the house" is what a copula links to, but "the house" is what was built.
            is_copula = self.relation(predicate) in ("cop", "aux")
            foreign = _CLAUSE_RELATIONS | {"conj" if is_copula else "case"}
        if any(
            self.relation(w) == "VC" and self._is_below(predicate, w) for w in self.children[head]
        ):
            return head, head + 1
        start, end = head, head + 1
        children = self.children[head]
        for side in (
            [c for c in reversed(children) if c < head],
            [c for c in children if c > head],
        ):
            for child in side:
                first, last = self.extent(child)
                first, last = min(start, first), max(end, last)
                if any(first <= word < last for word in blocked):
                    break
                if self.relation(child) not in foreign:
                    start, end = first, last
        while start < head and self.relation(start) in ("punct", "P", "cc"):
            start += 1
        while end - 1 > head and self.relation(end - 1) in ("punct", "P"):
            end -= 1
        return start, end

    def _is_below(self, word: int, ancestor: int) -> bool:
        while word >= 0 and self.depths[word] > self.depths[ancestor]:
            word = self.parents[word]
        return word == ancestor


def tree_of(sentence: Sentence, purpose: str) -> Tree:
    """The sentence's tree. ``purpose`` tells the user, if there is none, what it was needed for."""
    if sentence.parents is None:
        name = f"Sentence {sentence.id}" if sentence.id else "A sentence"
        raise SrlError(
            f"{name} has no dependency tree, which {purpose} needs. Use a file that has trees."
        )
    return Tree(sentence.parents, sentence.relations)


def tree_convention(relations: Sequence[str] | None) -> HeadConvention | None:
    """The convention of a tree, told from its relations, or ``None`` if they do not show it."""
    if not relations:
        return None
    names = set(relations)
    return (
        "content" if names & _UNIVERSAL_RELATIONS and not names & _OTHER_RELATIONS else "function"
    )


def add_heads(sentence: Sentence) -> Sentence:
    """A copy in which every argument has a head: its own, or the highest word of its span.

    Raises:
        SrlError: A head is lacking, and so is the tree.
    """
    if sentence.has_heads:
        return sentence
    headed = with_heads_from(tree_of(sentence, "finding the heads of spans"), sentence)
    headed.head_convention = sentence.head_convention or tree_convention(sentence.relations)
    return headed


def with_heads_from(tree: Tree, sentence: Sentence) -> Sentence:
    """As ``add_heads``, through a tree that is not the sentence's own."""

    def with_head(a: Argument) -> Argument:
        if a.head is not None or a.start is None or a.end is None:
            return a
        return Argument(a.role, a.start, a.end, tree.head_of(a.start, a.end), a.score)

    return sentence.with_frames(
        [frame.with_arguments(list(map(with_head, frame.arguments))) for frame in sentence.frames]
    )


def add_spans(sentence: Sentence) -> Sentence:
    """A copy in which every argument has a span: its own, or the phrase below its head.

    Derived spans hold neither the predicate nor another head of their frame, and do not cross.

    Raises:
        SrlError: A span is lacking, and so is the tree.
    """
    if sentence.has_spans:
        return sentence
    tree = tree_of(sentence, "finding the spans of heads")
    # A phrase hangs from the word that heads it in the tree's own convention.
    own, anchored = tree_convention(sentence.relations), sentence
    if own is not None and sentence.head_convention not in (own, None):
        anchored = convert_heads(sentence, own)
    pairs = zip(sentence.frames, anchored.frames, strict=True)
    return sentence.with_frames([_with_spans(frame, anchors, tree) for frame, anchors in pairs])


def _with_spans(frame: Frame, anchors: Frame, tree: Tree) -> Frame:
    others = [a.head for a in anchors.arguments if a.head is not None]
    others += frame.predicate_words or []
    arguments, spans = [], {}
    for argument, anchor in zip(frame.arguments, anchors.arguments, strict=True):
        if argument.start is None and argument.head is not None and anchor.head is not None:
            if anchor.head not in spans:
                spans[anchor.head] = start, end = tree.span_of(anchor.head, frame.predicate, others)
                # Its edges now block later spans, which could cross it in a non-projective tree.
                others += [start, end - 1]
            start, end = spans[anchor.head]
            if not start <= argument.head < end:
                start, end = argument.head, argument.head + 1
            argument = Argument(argument.role, start, end, argument.head, argument.score)
        arguments.append(argument)
    return frame.with_arguments(arguments)


def convert_heads(sentence: Sentence, convention: HeadConvention) -> Sentence:
    """A copy whose heads follow ``convention``, moved along the sentence's tree.

    Raises:
        SrlError: The heads follow the other convention and there is no labelled tree.
    """
    sentence = add_heads(sentence)
    own = tree_convention(sentence.relations)
    if (sentence.head_convention or own) in (convention, None):
        return sentence
    tree = tree_of(sentence, f"converting to {convention}-word heads")
    if own is None:
        raise SrlError(f"Converting to {convention}-word heads needs the tree's relations.")
    step = {
        ("content", "function"): _function_word_below,
        ("content", "content"): _content_word_above,
        ("function", "content"): _content_word_below,
        ("function", "function"): _function_word_above,
    }[own, convention]

    def moved(argument: Argument, predicate: int) -> Argument:
        assert argument.head is not None
        head = step(tree, argument.head, predicate)
        inside = argument.end is None or (argument.start or 0) <= head < argument.end
        return replace(argument, head=head) if inside and argument.head != predicate else argument

    frames = [
        frame.with_arguments([moved(a, frame.predicate) for a in frame.arguments])
        for frame in sentence.frames
    ]
    return replace(sentence, frames=frames, head_convention=convention)


def _function_word_below(tree: Tree, head: int, predicate: int) -> int:
    if tree.parents[predicate] == head and tree.relation(predicate) in ("cop", "aux"):
        # The clause's function words are the predicate's. Only a preposition is the argument's.
        relations: Sequence[str] = ("case",)
    elif tree.parents[predicate] == head:
        return head
    else:
        relations = _FUNCTION_RELATIONS
    for relation in relations:
        for child in tree.children[head]:
            if child < head and tree.relation(child) == relation:
                return child
    return head


def _content_word_above(tree: Tree, head: int, predicate: int) -> int:
    parent = tree.parents[head]
    if parent in (-1, predicate) or tree.relation(head) not in _FUNCTION_RELATIONS:
        return head
    modifies_copula = tree.parents[predicate] == parent and tree.relation(head) == "aux"
    return head if modifies_copula else parent


def _content_word_below(tree: Tree, head: int, predicate: int) -> int:
    word = head
    while below := [c for c in tree.children[word] if tree.relation(c) in _COMPLEMENT_RELATIONS]:
        word = below[0]
        if word == predicate:
            return head
    return word


def _function_word_above(tree: Tree, head: int, predicate: int) -> int:
    while tree.relation(head) in _COMPLEMENT_RELATIONS and tree.parents[head] not in (
        -1,
        predicate,
    ):
        head = tree.parents[head]
    return head
