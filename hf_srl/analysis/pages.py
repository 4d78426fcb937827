"""The shell of a self-contained HTML page, and its plain parts. All text is escaped here."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from hf_srl.errors import SrlError
from hf_srl.files import StrPath, atomic_output
from hf_srl.scoring.table import cell_text

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


@dataclass(frozen=True, slots=True)
class Html:
    """Markup that a notebook shows inline."""

    title: str
    body: str

    def _repr_html_(self) -> str:
        return "".join(_styled([self.body]))

    def __repr__(self) -> str:
        return f"<{self.title}: shown in a notebook, or written with .save('page.html')>"

    def __str__(self) -> str:
        return self._repr_html_()

    def save(self, path: StrPath) -> None:
        write_page([self.body], path, self.title)


class Result(ABC):
    """An analysis, which is available both as JSON values and as a page."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @abstractmethod
    def to_html(self) -> Html: ...

    def _repr_html_(self) -> str:
        return str(self.to_html())

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False)

    def save(self, path: StrPath) -> None:
        """Writes a page or JSON, as the name's extension says."""
        if output_suffix(path) == ".json":
            with atomic_output(path) as file:
                file.write(self.to_json() + "\n")
        else:
            self.to_html().save(path)


def output_suffix(path: StrPath, allowed: Sequence[str] = (".html", ".json")) -> str:
    """The name's extension, which must be one of ``allowed``."""
    suffix = Path(path).suffix.lower()
    suffix = ".html" if suffix == ".htm" else suffix
    if suffix not in allowed:
        raise SrlError(f"Cannot tell what to write to {path}. End it in {' or '.join(allowed)}.")
    return suffix


def write_page(parts: Iterable[str], path: StrPath, title: str) -> None:
    """Streams markup into a page that can load nothing and run nothing."""
    with atomic_output(path) as file:
        file.write(
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            f'<title>{escape(title)}</title></head><body style="max-width:1150px;margin:auto">\n'
        )
        file.writelines(_styled(parts))
        file.write("</body></html>\n")


def _styled(parts: Iterable[str]) -> Iterator[str]:
    # The last two classes stop a notebook from reading "$5 or $6" as a formula.
    yield f'<style>{_stylesheet()}</style><div class="hf-srl tex2jax_ignore mathjax_ignore">\n'
    yield from parts
    yield "</div>\n"


@cache
def _stylesheet() -> str:
    return files("hf_srl.analysis").joinpath("page.css").read_text(encoding="utf-8")


def heading(text: str, level: int = 2) -> str:
    return f"<h{level}>{escape(text)}</h{level}>\n"


def note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>\n'


def table(rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """The first row is the header. The first ``left`` columns are aligned left."""
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        openers = [f'<{tag} class="left">' if i < left else f"<{tag}>" for i in range(len(row))]
        cells = (f"{o}{escape(cell_text(v))}</{tag}>" for o, v in zip(openers, row, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>\n")
    return f'<div class="scroll"><table>\n{"".join(lines)}</table></div>\n'


def folded(summary: str, markup: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{markup}</details>\n"
