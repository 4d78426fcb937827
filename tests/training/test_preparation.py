"""What training does to a corpus before a model sees it."""

from tiny_models import labelled

from hf_srl.training.bare_clauses import bare_clauses
from hf_srl.training.projected_labels import mend


def roles(sentence):
    (frame,) = sentence.frames
    return [(a.role, " ".join(sentence.words[a.start : a.end]), a.head) for a in frame.arguments]


def test_a_relative_pronoun_that_english_lacks_gets_its_antecedents_role():
    tags = ["DET", "NOUN", "ADP", "DET", "PRON", "VERB"]
    frame = (5, "live.01", {"ARGM-LOC": (0, 2, 1)})
    sentence = labelled("la casa en la que vivo", frame, lang="es", upos=tags)
    assert roles(mend(sentence)) == [("ARGM-LOC", "la casa", 1), ("R-ARGM-LOC", "en la que", 4)]
    assert len(sentence.frames[0].arguments) == 1


def test_a_conjunction_or_a_german_article_is_no_relative_pronoun():
    frame = (2, "go.02", {"ARG0": (0, 1, 0)})
    for text, lang, tag in (("Ana que vaya", "es", "SCONJ"), ("Ana das geht", "de", "DET")):
        sentence = labelled(text, frame, lang=lang, upos=["PROPN", tag, "VERB"])
        assert roles(mend(sentence)) == [("ARG0", "Ana", 0)]


def test_a_targets_own_tree_moves_the_head():
    tree = {"parents": [2, 0, -1], "relations": ["nsubj", "amod", "root"]}
    frame = (2, "swim.01", {"ARG0": (0, 2, 1)})
    sentence = labelled("nutrias marinas nadan", frame, upos=["NOUN", "ADJ", "VERB"], **tree)
    assert roles(mend(sentence)) == [("ARG0", "nutrias marinas", 0)]


def test_a_bare_clause_is_cut_for_each_finite_verb_form():
    corpus = [
        labelled("Then Ada swam far away .", (2, "swim.01", {"ARG0": (1, 2, 1)})),
        labelled("The dog swam .", (2, "swim.01", {"ARG0": (0, 2, 1)})),
        labelled("A cat ate figs today", (2, "eat.01", {"ARG0": (0, 2, 1), "ARG1": (3, 4, 3)})),
        labelled("I saw the figs sold", (4, "sell.01", {"ARG1": (2, 4, 3)})),
    ]
    swimming, eating = bare_clauses(corpus, seed=0)
    assert (swimming.words, swimming.frames[0].predicate) == (["Ada", "swam", "."], 1)
    assert roles(eating) == [("ARG0", "Ada", 0), ("ARG1", "figs", None)]
