"""Finding an argument's span and head in the translation."""

import re

import numpy as np

from hf_srl.annotation import Argument
from hf_srl.labels import base_role, is_reference, respell
from hf_srl.projection.outcome import extent
from hf_srl.projection.pair import FUNCTION_WORDS, NOMINAL, UNKNOWN, VERBAL, Pair

Span = tuple[int, int]

# Crossing a word that nothing links to costs a little, so a stray link cannot stretch a span.
_GAP_COST = 0.08
_OPENERS = frozenset({"ADP", "DET", "SCONJ"})
_RELATIVE_TAGS = frozenset({"PRON", "DET", "ADV", "SCONJ", "ADP", UNKNOWN})
_SUBJECT_PRONOUNS = frozenset({"i", "you", "he", "she", "it", "we", "they"})
_PERSONS = _SUBJECT_PRONOUNS | {"me", "him", "her", "us", "them"}
# What a subject pronoun is wrongly linked to where the translation has no subject.
_OBJECT_CLITICS = {
    "es": frozenset({"se", "me", "te", "nos", "os", "le", "les", "lo", "la", "los", "las"}),
    "it": frozenset({"si", "mi", "ti", "ci", "vi", "lo", "la", "li", "le", "gli"}),
    "pt": frozenset({"se", "me", "te", "nos", "lhe", "lhes"}),
}
_CHINESE_CLOSER = re.compile("[之以]?[上下中里裡裏内內外前后後时時间間来來]|[们們地]|期[间間]|方面")
_CHINESE_SUFFIXES = frozenset("了着著过過的得")
_OPENING, _CLOSING = '([«“„（《「『"', ')]»”“）》」』"'


def find_span(pair: Pair, argument: Argument, predicate: int, free: np.ndarray) -> Span | None:
    """The run of ``free`` words that has most links into the argument and fewest out of it."""
    start, end = extent(argument)
    anchors = pair.linked[start:end].any(0) & free
    for word in np.flatnonzero(anchors).tolist():
        anchors[word] = _may_anchor(pair, argument, predicate, word)
    if not anchors.any():
        return None
    inside = pair.evidence[start:end].sum(0)
    anchor_tags = {pair.tags[word] for word in np.flatnonzero(anchors)}
    if pair.source_tags[start:end] == ["PRON"] and "PRON" in anchor_tags:
        # A pronoun also links to its repetitions, which must not be joined into one span.
        word = int((anchors * (inside + pair.similarity[start])).argmax())
        return word, word + 1
    gain = inside - 0.8 * (pair.all_evidence - inside) - _GAP_COST * pair.is_free
    # A word that two arguments share still belongs to one of them.
    gain[anchors] = np.maximum(gain[anchors], 0.1)
    if argument.head is not None:
        gain += anchors * pair.linked[argument.head] * pair.evidence[argument.head]

    best, best_gain = None, 0.0
    first, total, anchored = 0, 0.0, False
    for word, word_gain in enumerate(gain.tolist()):
        if not free[word] or total + word_gain <= 0:
            first, total, anchored = word + 1, 0.0, False
            continue
        total, anchored = total + word_gain, anchored or anchors[word]
        if anchored and total > best_gain:
            best, best_gain = (first, word + 1), total
    return best and _trim(pair, argument, best)


def _may_anchor(pair: Pair, argument: Argument, predicate: int, word: int) -> bool:
    """Whether a link is good enough for the argument to rest on."""
    start, end = extent(argument)
    tag, source_tags = pair.tags[word], pair.source_tags[start:end]
    if tag == "PUNCT":
        return set(source_tags) == {"PUNCT"}
    if is_reference(argument.role):
        return tag in _RELATIVE_TAGS
    if respell(base_role(argument.role), "long") == "ARGM-MOD":
        return tag in (*VERBAL, "ADV", UNKNOWN)
    is_personal = end - start == 1 and pair.source.words[start].lower() in _SUBJECT_PRONOUNS
    if is_personal or source_tags == ["PRON"]:
        if pair.word(word) in ("que", "che") and pair.source.words[start].lower() in _PERSONS:
            return False
        is_subject = is_personal and start < predicate
        if is_subject and pair.word(word) in _OBJECT_CLITICS.get(pair.lang or "", ()):
            return False
        return tag in (*NOMINAL, "DET", UNKNOWN)
    # A noun phrase that has kept nothing but its article is gone.
    return tag not in FUNCTION_WORDS or argument.start is None or NOMINAL.isdisjoint(source_tags)


def _trim(pair: Pair, argument: Argument, span: Span) -> Span:
    """Takes off edge words that belong to the next phrase, unless the source has their like."""
    start, end = span
    source_start, source_end = extent(argument)
    first, last = pair.source_tags[source_start], pair.source_tags[source_end - 1]
    loose_first = {"PUNCT", "CCONJ"} - {first}
    loose_last = {"PUNCT", "CCONJ"} - {last}
    if not pair.head_final and last not in FUNCTION_WORDS:
        loose_last |= _OPENERS
    if VERBAL.isdisjoint(pair.source_tags[source_start:source_end]):
        loose_first.add("AUX")
        loose_last.add("AUX")
    while end - start > 1 and (
        pair.tags[start] in loose_first or pair.word(start) in _CHINESE_SUFFIXES
    ):
        start += 1
    while end - start > 1 and (
        pair.tags[end - 1] in loose_last or (pair.word(end - 1) == "的" and last != "PART")
    ):
        end -= 1
    return start, end


def complete_span(
    pair: Pair,
    argument: Argument,
    span: Span,
    free: np.ndarray,
    predicate_words: list[int],
    bare: bool,
) -> Span:
    """Takes in the articles, prepositions and brackets that only the translation has.

    Args:
        predicate_words: The source's. A preposition that is linked to them, as in *enter* and
            *entrar en*, opens the argument.
        bare: A preposition before the argument would be another verb's.
    """
    own = [*range(*extent(argument)), *predicate_words]

    def is_spare(word: int) -> bool:
        if not 0 <= word < len(free) or not free[word]:
            return False
        return bool(pair.linked[own, word].any() or pair.is_free[word])

    role = respell(base_role(argument.role), "long")
    if role == "ARGM-NEG":
        return _french_negation(pair, span, free) if pair.lang == "fr" else span
    if role == "ARGM-MOD":
        return span
    start, end = _balance(pair, span, free)
    openers = {"DET"} if bare else {"DET", "ADP"}
    if not bare and not VERBAL.isdisjoint(pair.tags[start:end]):
        openers.add("SCONJ")
    is_lone_adverb = end - start == 1 and pair.tags[start] in ("ADV", "CCONJ", "INTJ")
    while not is_lone_adverb and is_spare(start - 1):
        if pair.tags[start - 1] not in openers and not _is_short_unknown(pair, start - 1):
            break
        # What looks like an article but opens no noun phrase is a clitic pronoun.
        if pair.tags[start - 1] == "DET" and pair.tags[start] in ("ADP", "SCONJ", "ADV", "AUX"):
            break
        start -= 1
    while is_spare(end) and _closes_phrase(pair, start, end):
        end += 1
    return start, end


def _french_negation(pair: Pair, span: Span, free: np.ndarray) -> Span:
    """Of ``ne ... pas`` always ``ne``, though links fall on either, and both if they touch."""
    start, end = span
    for word in range(start, max(-1, start - 7), -1):
        if pair.tags[word] == "PUNCT":
            break
        if pair.word(word) in ("ne", "n'", "n’") and free[word]:
            return word, end if end == word + 2 else word + 1
    return span


def _balance(pair: Pair, span: Span, free: np.ndarray) -> Span:
    """Takes in the partner of a bracket or quotation mark, if it touches the span."""
    start, end = span
    words = pair.target.words
    for opening, closing in zip(_OPENING, _CLOSING, strict=True):
        inside = words[start:end]
        opened = inside.count(opening)
        odd = opened % 2 if opening == closing else opened - inside.count(closing)
        if odd > 0 and end < len(words) and free[end] and words[end] == closing:
            end += 1
        elif odd and start and free[start - 1] and words[start - 1] == opening:
            start -= 1
    return start, end


def _is_short_unknown(pair: Pair, word: int) -> bool:
    """With no tags to go by, a short word with no link is taken for an article or preposition."""
    return pair.tags[word] == UNKNOWN and pair.is_free[word] and len(pair.word(word)) <= 3


def _closes_phrase(pair: Pair, start: int, word: int) -> bool:
    """Whether the word after a span is its postposition, final auxiliary or missing object."""
    tag, last = pair.tags[word], pair.tags[word - 1]
    if pair.lang == "zh":  # Prepositions share the postpositions' tag.
        return bool(_CHINESE_CLOSER.fullmatch(pair.word(word)))
    if pair.head_final:
        return tag == "ADP"
    if pair.lang in ("de", "nl") and tag == "AUX":
        return last in VERBAL and word - start > 1
    return last in ("ADP", "DET") and tag in NOMINAL and bool(pair.is_free[word])


def find_head(pair: Pair, argument: Argument, span: Span) -> int:
    """The word of the span that answers to the source's head, or else its likeliest head."""
    words = list(range(*span))
    keeps_function_heads = pair.source.head_convention == "function"
    if not keeps_function_heads:
        words = [word for word in words if pair.tags[word] not in FUNCTION_WORDS] or words
    if argument.head is not None:
        source_tag = pair.source_tags[argument.head]
        kin = NOMINAL if source_tag in NOMINAL else {source_tag}
        strength = pair.strength[argument.head]
        if options := [word for word in words if strength[word] > 0.25]:
            # Of one word's several partners ("lawyer", "abogado defensor"), the first heads.
            side = 0.1 if pair.head_final else -0.1
            return max(
                options,
                key=lambda word: (
                    (pair.tags[word] in kin) + strength[word] + side * options.index(word)
                ),
            )
        if keeps_function_heads and source_tag in FUNCTION_WORDS:
            return words[0]
    else:
        kin = {"VERB"}
    if pair.head_final:
        words.reverse()
    return next(
        word
        for tags in (kin, NOMINAL, {"VERB"}, None)
        for word in words
        if tags is None or pair.tags[word] in tags
    )
