"""Every format's name, reader, writer and file extensions."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.formats import (
    allennlp_json,
    conll2005,
    conll2009,
    conllu,
    json_lines,
    ontonotes,
    s2s,
    united,
    up2,
)
from hf_srl.formats.losses import Losses


class Format(NamedTuple):
    read: Callable[[Iterable[str], StrPath], Iterator[Sentence]]
    write: Callable[[Iterable[Sentence], Losses], Iterator[str]]
    extensions: tuple[str, ...] = ()


FORMATS = {
    "jsonl": Format(json_lines.read, json_lines.write, (".jsonl", ".json", ".ndjson")),
    "conll2005": Format(conll2005.read, conll2005.write, (".conll05",)),
    "props": Format(conll2005.read, conll2005.write_props),
    "conll2008": Format(conll2009.read_conll2008, conll2009.write_conll2008, (".conll08",)),
    "conll2009": Format(
        conll2009.read_conll2009, conll2009.write_conll2009, (".conll09", ".conll")
    ),
    "conll2012": Format(
        ontonotes.read_conll2012,
        ontonotes.write_conll2012,
        (".conll12", ".v4_gold_conll", ".v4_auto_conll", ".v9_gold_conll"),
    ),
    "propbank": Format(
        ontonotes.read_propbank, ontonotes.write_propbank, (".gold_conll", ".gold_skel")
    ),
    "xsrl": Format(conllu.read_xsrl, conllu.write_xsrl),
    "up1": Format(conllu.read_up1, conllu.write_up1),
    "up2": Format(up2.read, up2.write, (".conllup",)),
    "united": Format(united.read, united.write),
    "united-span": Format(united.read, united.write_span),
    "united-dependency": Format(united.read, united.write_dependency),
    "united-paper": Format(united.read, united.write_paper),
    "conllu": Format(conllu.read_conllu, conllu.write_conllu),
    "srl-s2s": Format(s2s.read, s2s.write, (".s2s",)),
    "allennlp": Format(allennlp_json.read, allennlp_json.write),
}


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def format_name(name: str) -> str:
    """The format's own name, from any spelling such as ``CoNLL-2009``, ``conll09`` or ``X-SRL``."""
    for own, format in FORMATS.items():
        if _plain(name) in map(_plain, (own, *format.extensions)):
            return own
    raise SrlError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")


def extension(path: StrPath) -> str:
    return Path(str(path).lower().removesuffix(".gz")).suffix


def output_format(path: StrPath, format: str | None = None) -> str:
    """The format that is given, or else that which the file's extension stands for."""
    if format is not None:
        return format_name(format)
    suffix = extension(path)
    for name, known in FORMATS.items():
        if suffix in (f".{name}", *known.extensions):
            return name
    raise SrlError(
        f"The extension of {path} names no format. End it in .jsonl, .conllu, .conllup or a "
        f"format's name ({', '.join(FORMATS)}), or give the format (--to for hf-srl convert)."
    )
