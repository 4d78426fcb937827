"""Reads the bundled sample from its source, ``sample.txt``.

A block of that file is one sentence: a line that gives each frame a letter and a sense, then a
line for each language::

    a=want.01 b=learn.01
    en [a0,b0 Julia] wants/a [a1 to *learn/b [b1 Arabic]].

=====================  ==========================================================================
``b=sell.01:noun``     A predicate that is no verb. A lone ``-`` stands for no frames.
``wants/a``            The predicate of frame ``a``. ``up/a+`` is a further word of it.
``has/have.01``        An auxiliary: a frame of its own, without arguments.
``[a0,bTMP ...]``      ARG0 of ``a`` and ARGM-TMP of ``b``. ``aR0`` is R-ARG0, ``aC1`` C-ARG1.
``*learn``             The head: a span's least deeply nested star, or else its last word.
``l'|eau``             A boundary between words with no space. Brackets and punctuation are too.
=====================  ==========================================================================
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.corpora.corpus import CorpusInfo
from hf_srl.files import read_lines

SOURCE = Path(__file__).with_name("sample.txt")
LANGUAGES = ("en", "de", "fr", "es")
INFO = CorpusInfo(
    name="sample",
    title="The hf_srl sample",
    summary=(
        "Invented sentences, parallel in English, German, French and Spanish, with English "
        "PropBank senses, spans and content-word heads. They stand in for X-SRL, which needs an "
        "LDC licence, and are no part of it. Use them to try code, not to measure accuracy."
    ),
    credit="Written and labelled by a language model (model-labelled) for hf_srl.",
    licence="Apache-2.0.",
    licence_id="apache-2.0",
)

_TOKEN = re.compile(
    r"\[(?P<labels>\S+) |(?P<close>\])|(?P<space> )|\|"
    r"|(?P<star>\*)?(?P<word>[\w'-]+|\S)(?:/(?P<auxiliary>\w+\.\d+)|/(?P<frame>[a-z])(?P<more>\+)?)?"
)
_LABEL = re.compile(r"(?P<frame>[a-z])(?P<prefix>[RC])??(?:(?P<number>\d)|(?P<modifier>[A-Z]{3}))")


@dataclass
class _OpenSpan:
    labels: list[str]
    start: int
    stars: list[tuple[int, int]] = field(default_factory=list)

    def head(self, end: int) -> int:
        return min(self.stars)[1] if self.stars else end - 1


def read_sample(*languages: str) -> Iterator[Sentence]:
    """Yields each sentence in each of the languages. Translations share their ids."""
    lines = (line for line in read_lines(SOURCE) if not line.startswith("#"))
    blocks = (list(block) for filled, block in groupby(lines, key=bool) if filled)
    for number, (senses, *translations) in enumerate(blocks, 1):
        marked = dict(line.split(" ", 1) for line in translations)
        for lang in languages:
            sentence = parse_marked(senses, marked[lang])
            sentence.id, sentence.lang = f"sample-{number:03}", lang
            yield sentence


def parse_marked(senses: str, marked: str) -> Sentence:
    """Builds a sentence from a block's first line and one of its marked-up texts."""
    frames = _declared_frames(senses)
    auxiliaries: list[Frame] = []
    words: list[str] = []
    offsets: list[tuple[int, int]] = []
    spans: list[_OpenSpan] = []
    text = ""
    for token in _TOKEN.finditer(marked):
        position = len(words)
        if token["labels"]:
            spans.append(_OpenSpan(token["labels"].split(","), position))
        elif token["close"]:
            span = spans.pop()
            for letter, role in map(_role, span.labels):
                argument = Argument(role, span.start, position, span.head(position))
                frames[letter].arguments.append(argument)
        elif token["space"]:
            text += " "
        elif word := token["word"]:
            words.append(word)
            offsets.append((len(text), len(text) + len(word)))
            text += word
            if token["star"]:
                for span in spans:
                    span.stars.append((len(spans), position))
            if token["auxiliary"]:
                auxiliaries.append(Frame(position, token["auxiliary"], is_verb=True))
            elif token["more"]:
                frame = frames[token["frame"]]
                frame.predicate_words = [frame.predicate, position]
            elif token["frame"]:
                frames[token["frame"]].predicate = position
    ordered = sorted([*frames.values(), *auxiliaries], key=lambda frame: frame.predicate)
    return Sentence(words, ordered, text=text, offsets=offsets, head_convention="content")


def _declared_frames(senses: str) -> dict[str, Frame]:
    declarations = re.findall(r"([a-z])=([^\s:]+)(:\w+)?", senses)
    return {letter: Frame(-1, sense, is_verb=not kind) for letter, sense, kind in declarations}


def _role(label: str) -> tuple[str, str]:
    parts = _LABEL.fullmatch(label)
    assert parts, f"{SOURCE} has the unknown label {label}"
    role = f"ARG{parts['number']}" if parts["number"] else f"ARGM-{parts['modifier']}"
    return parts["frame"], f"{parts['prefix']}-{role}" if parts["prefix"] else role
