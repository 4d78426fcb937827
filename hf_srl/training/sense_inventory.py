"""Building a tagger's lexicon from its training data and from PropBank's frame files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy

from hf_srl.annotation import Sentence
from hf_srl.labels import split_sense
from hf_srl.lexicons.propbank import Roleset
from hf_srl.models.tagger.lexicon import Lexicon, words_near
from hf_srl.text import lemmatize

# Senses reach other languages through alignment. One that a lemma has this rarely, beside its
# commonest, is usually a wrong link.
_MIN_BORROWED_SHARE = 0.1


def extend_lexicon(
    start: Lexicon, sentences: Sequence[Sentence], rolesets: Iterable[Roleset] = ()
) -> Lexicon:
    """Adds to a lexicon. Its senses and traits keep their ids."""
    builder = _Builder(deepcopy(start))
    for roleset in rolesets:
        builder.add_roleset(roleset)
    by_language = defaultdict(list)
    for sentence in sentences:
        by_language[sentence.lang or ""].append(sentence)
    for lang, group in by_language.items():
        builder.add_uses(lang, group)
    lexicon = builder.lexicon
    return Lexicon(lexicon.senses, list(builder.traits), lexicon.entries, lexicon.first_sense)


class _Builder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.traits = {name: index for index, name in enumerate(lexicon.traits)}

    def trait(self, name: str) -> int:
        return self.traits.setdefault(name, len(self.traits))

    def add_sense(self, sense: str, roles: Iterable[str] = ()) -> None:
        lemma, number = split_sense(sense)
        traits = [f"number {number}", *(["phrasal"] if "_" in lemma else []), *roles]
        known = self.lexicon.senses.setdefault(sense, [])
        known += [index for index in map(self.trait, dict.fromkeys(traits)) if index not in known]

    def add_roleset(self, roleset: Roleset) -> None:
        roles = [f"role {role.number} {role.function}".lower() for role in roleset.roles]
        self.add_sense(roleset.id, roles)
        parts_of_speech = defaultdict(set)
        for alias in roleset.aliases:
            # Light-verb aliases ("take_turn") belong to the noun, which has an alias of its own.
            if alias.pos != "l":
                parts_of_speech[alias.text.lower()].add(alias.pos)
        entries = self.lexicon.entries.setdefault("en", {})
        # Longest first, so that a sense that a word also has by itself asks for no companions.
        for text in sorted(parts_of_speech, key=len, reverse=True):
            if words := text.replace("_", " ").split():
                trait = self.trait("as " + "".join(sorted(parts_of_speech[text])))
                entries.setdefault(words[0], {})[roleset.id] = [trait, *words[1:]]

    def add_uses(self, lang: str, sentences: Sequence[Sentence]) -> None:
        entries = self.lexicon.entries.setdefault(lang, {})
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        alone: Counter[tuple[str, str]] = Counter()
        for sentence in sentences:
            for frame in sentence.frames:
                if frame.sense:
                    lemma = lemmatize(sentence.words[frame.predicate], lang)
                    uses[lemma][frame.sense] += 1
                    companions = entries.get(lemma, {}).get(frame.sense, [0])[1:]
                    if not words_near(sentence.words, frame.predicate).issuperset(companions):
                        alone[lemma, frame.sense] += 1
        self._learn_naming(lang, uses)
        least = 0 if lang in self.lexicon.first_sense else _MIN_BORROWED_SHARE
        for lemma, senses in uses.items():
            for sense, count in senses.items():
                self.add_sense(sense)
                if count >= least * max(senses.values()):
                    entry = entries.setdefault(lemma, {}).setdefault(sense, [self.trait("as seen")])
                    if alone[lemma, sense] > count / 4:
                        del entry[1:]

    def _learn_naming(self, lang: str, uses: dict[str, Counter[str]]) -> None:
        """Notes whether a language's senses are named after its own lemmas, and how."""
        pairs = [(lemma, *split_sense(sense)) for lemma, senses in uses.items() for sense in senses]
        own = Counter(number for lemma, name, number in pairs if number and name == lemma)
        if own.total() > len(pairs) / 2:
            self.lexicon.first_sense.setdefault(lang, "." + own.most_common(1)[0][0])
