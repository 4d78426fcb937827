"""Cutting English sentences down to a subject and its verb.

The two-word lines of a treebank are nearly all signatures and headings. A model that has seen no
others takes "Ada swam." for a name.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.labels import respell
from hf_srl.text import lemmatize

_LONGEST_OBJECT = 3


def bare_clauses(sentences: Sequence[Sentence], seed: int) -> Iterator[Sentence]:
    """One clause for each finite verb form, with a one-word subject from anywhere in the corpus."""
    frames = [(sentence.words, frame) for sentence in sentences for frame in sentence.frames]
    names = {
        words[a.start]
        for words, frame in frames
        for a in frame.arguments
        if _role(a) == "ARG0" and a.start is not None and a.end == a.start + 1
    }
    subjects = sorted(name for name in names if name.istitle() and name.isalpha())
    generator, seen = random.Random(seed), set()
    for words, frame in frames:
        verb, subject = words[frame.predicate], _subject(words, frame)
        if subject is None or verb in seen or not subjects:
            continue
        seen.add(verb)
        clause, arguments = [generator.choice(subjects), verb], [Argument(subject.role, 0, 1, 0)]
        for a in frame.arguments:
            follows = _role(a) == "ARG1" and a.start == frame.predicate + 1
            if follows and len(phrase := words[a.start : a.end]) <= _LONGEST_OBJECT:
                clause += phrase
                arguments.append(Argument(a.role, 2, len(clause)))
        moved = replace(frame, predicate=1, arguments=arguments, verb_spans=None)
        yield Sentence([*clause, "."], frames=[moved], lang="en", partial=len(clause) > 2)


def _subject(words: Sequence[str], frame: Frame) -> Argument | None:
    """The argument just before the predicate, if that is a lone verb in a finite form."""
    verb = words[frame.predicate]
    is_inflected = verb.islower() and lemmatize(verb, "en") != verb and not verb.endswith("ing")
    if frame.is_verb is False or frame.predicate_words or not is_inflected:
        return None
    roles = set(map(_role, frame.arguments))
    for argument in frame.arguments:
        # After a later ARG1, "killed" is more often a participle than a past tense.
        is_theme = _role(argument) == "ARG1" and argument.start == 0 and "ARG0" not in roles
        if argument.end == frame.predicate and (_role(argument) == "ARG0" or is_theme):
            return argument
    return None


def _role(argument: Argument) -> str:
    return respell(argument.role, "long")
