"""The texts or sentences that a command reads, from its argument, a file or standard input."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.files import read_lines, read_stream
from hf_srl.text.corpus_language import usual_language, with_language
from hf_srl.text.languages import detect_language
from hf_srl.text.wrapping import is_wrapped, paragraphs

_TEXT_LAYOUTS = ("text", "paragraphs")
_BLOCK_INPUTS = 1024
_BLOCK_CHARACTERS = 200_000
# A longer text shows its language by itself.
_SHORT_TEXT = 80


class Numbered(NamedTuple):
    """A text or a corpus's sentence, with the number of its line or sentence.

    Attributes:
        lang: The language of a short text, as the rest of its file suggests.
    """

    number: int
    value: str | Sentence
    lang: str | None = None


def input_name(args: argparse.Namespace) -> str:
    if args.text is not None:
        return "the text"
    return "standard input" if args.input in (None, "-") else args.input


def read_blocks(args: argparse.Namespace) -> Iterator[list[Numbered]]:
    """The input in blocks of bounded size. What a person types comes a line at a time."""
    if args.text is not None:
        return _blocks(_texts([args.text], "text"))
    layout = args.source_format
    if args.input in (None, "-"):
        lines = _piped_text(layout)
        if sys.stdin.isatty():
            return ([text] for text in _texts(lines, layout))
    elif (found := layout or formats.detect_format(args.input)) in (None, *_TEXT_LAYOUTS):
        lines = read_lines(args.input)
    else:
        sentences = with_language(formats.read(args.input, found), args.lang)
        return _blocks(map(Numbered, count(1), sentences))
    opening = [str(line.value) for line in next(_blocks(map(Numbered, count(1), lines)), [])]
    if layout is None and is_wrapped(opening):
        layout = "paragraphs"
        print(
            f"hf-srl: {input_name(args)} is wrapped prose, so each paragraph is read as one text. "
            "For one text a line, add --from text.",
            file=sys.stderr,
        )
    usual = None if args.lang else usual_language(opening)
    return _blocks(_in_context(text, usual) for text in _texts(chain(opening, lines), layout))


def _texts(lines: Iterable[str], layout: str | None) -> Iterator[Numbered]:
    numbered = paragraphs(lines) if layout == "paragraphs" else enumerate(lines, 1)
    return (Numbered(number, text) for number, text in numbered if text.strip())


def _in_context(item: Numbered, usual: str | None) -> Numbered:
    text = str(item.value)
    is_usual = (
        usual not in (None, "en")
        and len(text) <= _SHORT_TEXT
        and detect_language(text, usual) == usual
    )
    return item._replace(lang=usual) if is_usual else item


def _piped_text(layout: str | None) -> Iterator[str]:
    """Refuses a corpus, such as this program's own output, which would be labelled as prose."""
    for line in read_stream(sys.stdin, "standard input"):  # type: ignore[arg-type]
        is_record = line.startswith("{") and '"words":' in line
        if layout not in _TEXT_LAYOUTS and (layout or is_record):
            raise SrlError(
                "Standard input is read as plain text, one text a line. Name a corpus file with "
                "-i or, if this is text, add --from text."
            )
        yield line


def _blocks(inputs: Iterator[Numbered]) -> Iterator[list[Numbered]]:
    while True:
        block, characters = [], 0
        for item in islice(inputs, _BLOCK_INPUTS):
            block.append(item)
            characters += len(item.value) if isinstance(item.value, str) else 0
            if characters > _BLOCK_CHARACTERS:
                break
        if not block:
            return
        yield block
