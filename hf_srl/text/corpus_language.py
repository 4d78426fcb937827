"""The language of a corpus whose file does not name it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from hf_srl.annotation import Sentence
from hf_srl.text.languages import detect_language, normalise_language

_SENTENCES_READ = 500
_USUAL_SHARE = 0.7


def usual_language(texts: Iterable[str]) -> str | None:
    """The language that most of the first texts are in, by their length, if there is one."""
    sizes: Counter[str] = Counter()
    for text in islice(texts, _SENTENCES_READ):
        sizes[detect_language(text)] += sum(map(str.isalpha, text))
    return next((lang for lang, n in sizes.items() if n > _USUAL_SHARE * sizes.total()), None)


def with_language(sentences: Iterable[Sentence], lang: str | None = None) -> Iterator[Sentence]:
    """Each sentence with a bare language code: ``lang``, else its own, else the corpus's.

    The corpus is judged as a whole, because its short sentences alone would often mislead.
    """
    rest = iter(sentences)
    opening = list(islice(rest, _SENTENCES_READ))
    detected = None
    for sentence in chain(opening, rest):
        if not (lang or sentence.lang or detected):
            detected = detect_language(" ".join(word for s in opening for word in s.words))
        yield replace(sentence, lang=normalise_language(lang or sentence.lang or detected or ""))
