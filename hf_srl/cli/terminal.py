"""Labelled sentences as a person reads them in a terminal."""

from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from hf_srl.annotation import Argument, Sentence
from hf_srl.labels import base_role, respell
from hf_srl.scoring.table import printable

_COLOURS = {"ARG0": "blue", "ARG1": "green", "ARG2": "magenta", "ARG3": "cyan", "ARG4": "cyan"}


def show(sentences: Iterable[Sentence], console: Console) -> None:
    for sentence in sentences:
        if sentence.source is not None:
            _show_sentence(sentence.source, console)
        _show_sentence(sentence, console)
        for item in sentence.dropped or ():
            lost = " ".join(filter(None, [item.sense, item.role, item.text and f'"{item.text}"']))
            console.print(Text(printable(f"  dropped {lost}: {item.reason}"), "dim"))
        console.print()


def _show_sentence(sentence: Sentence, console: Console) -> None:
    console.print(Text(_one_line(sentence.text or " ".join(sentence.words)), "bold"))
    table = Table.grid(padding=(0, 2))
    for _ in range(3):
        table.add_column(overflow="fold")
    for frame in sentence.frames:
        words = " ".join(sentence.words[i] for i in frame.predicate_words or [frame.predicate])
        sense = Text(printable(frame.sense or ""), "bold red")
        table.add_row(sense, Text("V", "red"), Text(_one_line(words), "red"))
        for argument in frame.arguments:
            colour = _COLOURS.get(respell(base_role(argument.role), "long"), "yellow")
            filler = Text(_one_line(_filler(sentence, argument)))
            table.add_row("", Text(printable(argument.role), colour), filler)
    body = table if sentence.frames else Text("no predicates", "dim")
    console.print(Padding(body, (0, 0, 0, 2), expand=False))


def _filler(sentence: Sentence, argument: Argument) -> str:
    if argument.start is not None and argument.end is not None:
        return sentence.span_text(argument.start, argument.end)
    return "" if argument.head is None else sentence.words[argument.head]


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
