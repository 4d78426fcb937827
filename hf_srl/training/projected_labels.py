"""Mending what projected labels get wrong systematically, before a model learns it."""

from dataclasses import replace

from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.labels import base_role, is_reference
from hf_srl.trees import Tree, tree_convention

_RELATIVE_PRONOUNS = {
    "de": "der die das den dem denen welche welcher welches welchen welchem was wo",
    "es": "que quien quienes cual cuales donde",
    "fr": "qui que qu' qu’ dont où lequel laquelle lesquels lesquelles auquel auxquels auxquelles",
}
_RELATIVES = {lang: frozenset(words.split()) for lang, words in _RELATIVE_PRONOUNS.items()}
# "en el que" is the longest that a relative phrase usually gets.
_LONGEST_RELATIVE = 3


def mend(sentence: Sentence) -> Sentence:
    """A copy with heads from its own tree, relative pronouns labelled, and marked as projected."""
    frames = sentence.frames
    if sentence.parents and sentence.upos and tree_convention(sentence.relations) == "content":
        tree = Tree(sentence.parents, sentence.relations)
        frames = [_with_tree_heads(frame, tree, sentence.upos) for frame in frames]
    frames = [_with_relative(frame, sentence) for frame in frames]
    return replace(sentence, frames=frames, dropped=sentence.dropped or [])


def _with_tree_heads(frame: Frame, tree: Tree, tags: list[str]) -> Frame:
    """Where a span is one phrase of the tree, its highest word is a surer head than any link."""

    def headed(argument: Argument) -> Argument:
        span = range(argument.start or 0, argument.end or 0)
        tops = [w for w in span if tree.parents[w] not in span and tags[w] != "PUNCT"]
        is_phrase = len(tops) == 1 and tags[tops[0]] != "ADP"
        return replace(argument, head=tops[0]) if is_phrase else argument

    return frame.with_arguments(list(map(headed, frame.arguments)))


def _with_relative(frame: Frame, sentence: Sentence) -> Frame:
    """Labels the pronoun of ``los golpes que recibió``, which ``the blows he took`` lacks."""
    relatives, tags = _RELATIVES.get(sentence.lang or ""), sentence.upos
    spans = [(a.start, a.end, a) for a in frame.arguments if a.start is not None and a.end]
    if not (relatives and tags and frame.is_verb) or any(is_reference(a.role) for *_, a in spans):
        return frame
    taken = {word for start, end, _ in spans for word in range(start, end)}
    for _, end, antecedent in spans:
        if antecedent.head is None or tags[antecedent.head] not in ("NOUN", "PROPN", "PRON"):
            continue
        start = end + (sentence.words[end : end + 1] == [","])
        # German's relative pronouns are also its articles, and are told apart by their comma.
        if sentence.lang == "de" and start == end:
            continue
        for word in range(start, min(start + _LONGEST_RELATIVE, frame.predicate)):
            if word in taken:
                break
            if sentence.words[word].lower() in relatives and tags[word] != "SCONJ":
                role = f"R-{base_role(antecedent.role)}"
                arguments = [*frame.arguments, Argument(role, start, word + 1, word)]
                return frame.with_arguments(sorted(arguments, key=lambda a: a.start or 0))
            if tags[word] not in ("ADP", "DET", "PRON"):
                break
    return frame
