import random
from dataclasses import replace
from itertools import combinations

import pytest

from hf_srl import formats, trees
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.formats import constituents

WORDS = ["Otters", "will", "swim", "in", "cold", "rivers", "."]
UNIVERSAL = [2, 2, -1, 5, 5, 2, 2], ["nsubj", "aux", "root", "case", "amod", "obl", "punct"]
CONLL2009 = [1, -1, 1, 2, 5, 3, 1], ["SBJ", "ROOT", "VC", "LOC", "NMOD", "PMOD", "P"]
SPANS = [Argument("A0", 0, 1), Argument("AM-MOD", 1, 2), Argument("AM-LOC", 3, 6)]


def heads_of(sentence):
    return [argument.head for argument in sentence.frames[0].arguments]


@pytest.mark.parametrize("tree", [UNIVERSAL, CONLL2009])
def test_spans_heads_and_conventions_in_either_kind_of_tree(tree):
    sentence = Sentence(WORDS, [Frame(2, None, SPANS)], parents=tree[0], relations=tree[1])
    content = trees.convert_heads(sentence, "content")
    function = trees.convert_heads(content, "function")
    assert (heads_of(content), heads_of(function)) == ([0, 1, 5], [0, 1, 3])
    assert trees.convert_heads(function, "content") == content
    for headed in (content, function):
        arguments = [Argument(a.role, head=a.head) for a in headed.frames[0].arguments]
        spanned = trees.add_spans(replace(headed, frames=[Frame(2, None, arguments)]))
        assert spanned == headed


def test_a_relative_clause_is_no_part_of_its_own_argument():
    # in the house Ada built
    tree = trees.Tree([2, 2, -1, 4, 2], ["case", "det", "root", "nsubj", "acl:relcl"])
    assert tree.span_of(2, predicate=4) == (1, 3)


def test_without_a_tree():
    with pytest.raises(SrlError, match="Sentence s1 has no dependency tree"):
        trees.add_heads(Sentence(WORDS, [Frame(2, None, SPANS)], id="s1"))


def test_derived_spans_are_disjoint_in_any_graph():
    rng = random.Random(0)
    for _ in range(2000):
        size = rng.randint(2, 9)
        predicate, *heads = rng.sample(range(size), rng.randint(2, min(size, 4)))
        frame = Frame(predicate, None, [Argument("A0", head=head) for head in heads])
        parents = [rng.randrange(-1, size) for _ in range(size)]
        [frame] = trees.add_spans(Sentence(["x"] * size, [frame], parents=parents)).frames
        assert all(a.start <= a.head < a.end for a in frame.arguments)
        spans = [set(range(a.start, a.end)) for a in frame.arguments] + [{predicate}]
        assert not any(a & b for a, b in combinations(spans, 2))


def test_conversions_agree_with_the_gold_trees_and_spans(public_data):
    corpus, treebank = public_data / "ewt/dev.gold_conll.gz", public_data / "ewt/dev.conllu.gz"
    total = same_head = same_span = 0
    for sentence in formats.read(corpus, treebank=treebank):
        gold = trees.add_heads(sentence)
        by_rules = trees.Tree(constituents.dependencies(sentence))
        for frame in gold.frames:
            heads = replace(
                frame, arguments=[Argument(a.role, head=a.head) for a in frame.arguments]
            )
            [derived] = trees.add_spans(replace(gold, frames=[heads])).frames
            total += len(frame.arguments)
            same_head += sum(by_rules.head_of(a.start, a.end) == a.head for a in frame.arguments)
            same_span += sum(
                a == b for a, b in zip(frame.arguments, derived.arguments, strict=True)
            )
    # The figures of docs/formats.md, shown by pytest -s.
    print(f"{total} arguments: {same_head / total:.1%} heads, {same_span / total:.1%} spans")
    assert same_head / total > 0.97
    assert same_span / total > 0.95
