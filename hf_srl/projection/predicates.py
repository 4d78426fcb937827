"""Finding each source predicate's counterpart in the translation."""

import numpy as np

from hf_srl.annotation import Frame
from hf_srl.projection.outcome import Reason
from hf_srl.projection.pair import UNKNOWN, VERBAL, Pair

# How well each class of word suits a predicate that is a verb, and one that is not.
_FOR_VERB = {"VERB": 1.0, UNKNOWN: 0.6, "AUX": 0.4, "ADJ": 0.35, "NOUN": 0.3, "PROPN": 0.1}
_FOR_OTHER = {"NOUN": 1.0, "ADJ": 1.0, "VERB": 0.9, UNKNOWN: 0.6, "PROPN": 0.3}
_FOR_COPULA = {"VERB": 1.0, "AUX": 1.0, UNKNOWN: 0.6}
# A free verb needs less than a link: paraphrase weakens a verb's links most.
_NEAR_LINK = 0.2
_NEAR_SIMILARITY = 0.25

_PERFECT_AUXILIARIES = {
    "de": "habe hast hat haben habt hatte hattest hatten hattet hätte hätten "
    "bin bist ist sind seid war waren sei seien wäre wären werde wirst wird werden würde würden",
    "es": "he has ha hemos habéis han había habías habíamos habían haya hayas hayan hubiera "
    "hubieran hubiese habría habrían habrá habrán haber habiendo",
    "fr": "ai as a avons avez ont avais avait avions aviez avaient aurai aura auront aurais aurait "
    "auraient ait aient avoir ayant",
}
_TENSE_WORDS = {lang: frozenset(words.split()) for lang, words in _PERFECT_AUXILIARIES.items()}
# Treebanks tag these markers of aspect and voice as auxiliaries or verbs.
_CHINESE_MARKERS = frozenset("了着著过過被把将將的")
_SEPARABLE = {
    "de": "ab an auf aus bei bereit bevor dar durch ein entgegen fern fest fort frei her herab "
    "heran heraus herbei herein herum herunter hervor hin hinab hinauf hinaus hinein hinzu hoch "
    "los mit nach nahe nieder raus rein statt teil über um unter vor voran voraus vorbei weg "
    "weiter wider zu zurück zusammen",
    "nl": "aan af bij door in mee na neer om op over plaats samen terug toe uit voor weg",
}
_PARTICLES = {lang: frozenset(words.split()) for lang, words in _SEPARABLE.items()}


def place_predicates(pair: Pair, verbs_only: bool) -> list[int | Reason]:
    """A target word of its own for each source frame, or the reason why there is none."""
    frames = pair.source.frames
    places: list[int | Reason] = []
    claims = []
    for number, frame in enumerate(frames):
        options = _options(pair, frame)
        verbal = {j: s for j, s in options.items() if pair.tags[j] in (*VERBAL, UNKNOWN)}
        if _is_auxiliary(pair, frame) and not options:
            places.append(Reason.AUXILIARY)
        elif verbs_only and not verbal and pair.partners(_words(frame)):
            places.append(Reason.NOT_A_VERB)
        elif options:
            places.append(Reason.TAKEN)
        else:
            linked = pair.partners(_words(frame))
            places.append(Reason.NOT_A_PREDICATE if linked else Reason.UNALIGNED)
        # Of "made a decision", the noun must get "decidió": a light verb's frame says little.
        rank = 0 if _is_auxiliary(pair, frame) or (frame.sense or "").endswith(".LV") else 1
        claims += [(rank, s, -number, j) for j, s in (verbal if verbs_only else options).items()]
    taken = set()
    for _, _, number, word in sorted(claims, reverse=True):
        if word not in taken and isinstance(places[-number], Reason):
            places[-number] = word
            taken.add(word)
    return places


def separated_particle(pair: Pair, verb: int) -> int | None:
    """The particle that a German or Dutch verb leaves at the end of its clause."""
    particles, tags = _PARTICLES.get(pair.lang or ""), pair.tags
    if particles is None or tags[verb] not in ("VERB", UNKNOWN):
        return None
    for word in range(verb + 1, len(tags)):
        ends_clause = word + 1 == len(tags) or tags[word + 1] in ("PUNCT", "CCONJ")
        if ends_clause and pair.target.words[word] in particles:
            return word
        if tags[word] in VERBAL or pair.word(word) in (".", ";", ":", "!", "?"):
            break
    return None


def _words(frame: Frame) -> list[int]:
    return frame.predicate_words or [frame.predicate]


def _is_auxiliary(pair: Pair, frame: Frame) -> bool:
    """PropBank gives auxiliaries frames with no arguments."""
    return not frame.arguments and pair.source_tags[frame.predicate] == "AUX"


def _options(pair: Pair, frame: Frame) -> dict[int, float]:
    tag = pair.source_tags[frame.predicate]
    if _is_auxiliary(pair, frame):
        # Languages build their tenses differently, so these frames would mark some of a
        # translation's auxiliaries and not others. They stay only on the very same word.
        same = pair.source.words[frame.predicate].lower()
        return {word: 1.0 for word in pair.partners([frame.predicate]) if pair.word(word) == same}
    if tag == "AUX" or (frame.sense or "").startswith(("be.", "have.")):
        suits = _FOR_COPULA
    elif frame.is_verb if frame.is_verb is not None else tag in ("VERB", UNKNOWN):
        suits = _FOR_VERB
    else:
        suits = _FOR_OTHER
    strength = pair.strength[frame.predicate]
    linked = pair.linked[frame.predicate]
    for word in _words(frame):
        strength, linked = (
            np.maximum(strength, 0.8 * pair.strength[word]),
            linked | pair.linked[word],
        )
    similarity = pair.similarity[frame.predicate]
    near = pair.is_free & (strength > _NEAR_LINK) & (similarity > _NEAR_SIMILARITY)
    options: dict[int, float] = {}
    for word in np.flatnonzero(linked | near).tolist():
        if not linked[word] and suits.get(pair.tags[word]) != 1:
            continue
        score = float(strength[word] + similarity[word])
        word = _main_verb(pair, word, linked)
        if pair.word(word) in _CHINESE_MARKERS:
            continue
        if pair.tags[word] in suits:
            options[word] = max(score * suits[pair.tags[word]], options.get(word, 0))
    return options


def _main_verb(pair: Pair, word: int, linked: np.ndarray) -> int:
    """The participle or infinitive that a tense's auxiliary goes with: ``hat ... gekauft``."""
    if pair.word(word) not in _TENSE_WORDS.get(pair.lang or "", ()):
        return word
    for later in range(word + 1, len(pair.tags)):
        tag = pair.tags[later]
        if tag in VERBAL:
            is_available = linked[later] or pair.is_free[later]
            return later if is_available and pair.word(later - 1) != "zu" else word
        if tag in ("PUNCT", "SCONJ") or (pair.lang != "de" and tag not in ("ADV", "PRON")):
            break
    return word
