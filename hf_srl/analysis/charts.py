"""Bar charts, line charts and heat maps, drawn without touching Matplotlib's global state."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hf_srl.errors import SrlError
from hf_srl.scoring.table import printable

Series = Mapping[str, Sequence[float | None]]

_STYLE: Any = {
    # The browser sets the text, so it stays searchable and any script finds a font.
    "svg.fonttype": "none",
    "svg.hashsalt": "hf-srl",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e3e6ec",
}
_LONGEST_LABEL = 32
_MISSING_GLYPH = "Glyph .* missing from font"
_WIDTH = 10.5


@contextmanager
def _style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE):
        yield


def bars(categories: Sequence[str], panels: Mapping[str, Series], unit: str = "%") -> Figure:
    """Horizontal bars: a panel for each measure, a row for each category, a colour a series."""
    with _style():
        count = max(map(len, panels.values()))
        width = 1.5 + len(panels) * max(1.5, 0.09 * max(map(len, _labels(list(panels)))))
        figure = _figure(max(_WIDTH, width), 1.1 + len(categories) * (0.1 + 0.11 * count))
        all_axes = figure.subplots(1, len(panels), sharey=True, sharex=True, squeeze=False)[0]
        rows = np.arange(len(categories))
        for axes, (title, series) in zip(all_axes, panels.items(), strict=True):
            for index, values in enumerate(series.values()):
                offset = (index - (count - 1) / 2) * 0.8 / count
                drawn = axes.barh(rows + offset, [v or 0 for v in values], 0.8 / count)
                texts = ["" if v is None else f"{v:.1f}" for v in values]
                axes.bar_label(drawn, texts, padding=2, fontsize=7)
            axes.set_title(_labels([title])[0])
            axes.set(xlabel=unit, ylim=(max(len(categories), 1) - 0.5, -0.5))
            axes.set_yticks(rows, _labels(categories))
            axes.margins(x=0.12)
            axes.grid(axis="x")
        _legend(figure, all_axes[0].containers, list(next(iter(panels.values()))))
    return figure


def lines(categories: Sequence[str], panels: Mapping[str, Series], axis: str) -> Figure:
    """Percentages over ordered bins. ``None`` leaves a gap."""
    with _style():
        figure = _figure(_WIDTH if len(panels) > 1 else 7, 3)
        all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for axes, (title, series) in zip(all_axes, panels.items(), strict=True):
            for values in series.values():
                axes.plot([math.nan if v is None else v for v in values], marker="o", clip_on=False)
            axes.set(ylabel=title, xlabel=axis, xlim=(-0.3, len(categories) - 0.7))
            axes.set_xticks(range(len(categories)), _labels(categories))
            axes.grid(axis="y")
        low, high = all_axes[0].get_ylim()
        all_axes[0].set_ylim(max(low - 2, 0), min(high + 2, 100))
        _legend(figure, all_axes[0].lines, list(next(iter(panels.values()))))
    return figure


def heat_map(
    values: Any,
    rows: Sequence[str],
    columns: Sequence[str],
    axis_names: tuple[str, str],
    measure: str,
    texts: Sequence[Sequence[str]] | None = None,
    outlined: Sequence[tuple[int, int]] = (),
    limits: tuple[float, float] | None = None,
) -> Figure:
    """Shades ``values[row][column]``, and writes ``texts`` in the cells."""
    with _style():
        cell = 0.26 if texts is None else (0.4 if len(columns) > 8 else 0.7)
        margins = [0.08 * max(map(len, _labels(names)), default=0) for names in (rows, columns)]
        figure = _figure(
            2 + margins[0] + cell * len(columns), 1.2 + 0.8 * margins[1] + 0.85 * cell * len(rows)
        )
        axes = figure.subplots()
        values = np.array(values, dtype=float)
        low, high = limits or (None, None)
        image = axes.imshow(
            values, cmap="Blues", aspect="auto", interpolation="none", vmin=low, vmax=high
        )
        axes.set_xticks(
            range(len(columns)), _labels(columns), rotation=45, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(rows)), _labels(rows))
        axes.set(ylabel=axis_names[0], xlabel=axis_names[1])
        axes.spines[:].set(visible=True, color="#d9dde5")
        dark = np.asarray(image.norm(values)) > 0.55
        for row, line in enumerate(texts or ()):
            for column, text in enumerate(line):
                if text:
                    colour = "white" if dark[row, column] else "#1f2430"
                    axes.text(column, row, text, ha="center", va="center", color=colour, size=8)
        for row, column in outlined:
            corner = column - 0.5, row - 0.5
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor="#e8590c", linewidth=1.5))
        figure.colorbar(image, label=measure, aspect=30, pad=0.02)
    return figure


def render(figure: Figure, kind: str) -> bytes:
    """The figure as an ``svg``, ``png`` or ``pdf`` file."""
    buffer = io.BytesIO()
    with _style(), warnings.catch_warnings():
        # In an SVG, Matplotlib's font only measures the text. The viewer's fonts draw it.
        warnings.filterwarnings("ignore" if kind == "svg" else "error", _MISSING_GLYPH)
        unnamed = dict.fromkeys(("Creator", "Date", "Format", "Type")) if kind == "svg" else None
        try:
            figure.savefig(buffer, format=kind, dpi=150, metadata=unnamed)
        except UserWarning as warning:
            if not re.match(_MISSING_GLYPH, str(warning)):
                raise
            raise SrlError(
                f"Matplotlib's font lacks characters of this plot, so a {kind.upper()} would show "
                "boxes. Write .svg or .html instead."
            ) from None
    return buffer.getvalue()


def inline(figure: Figure, description: str) -> str:
    """The figure as markup for a page."""
    drawing = render(figure, "svg").decode().partition("<svg")[2]
    return f'<div><svg role="img" aria-label="{escape(description)}"{drawing}</div>\n'


def _figure(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def _labels(names: Sequence[str]) -> list[str]:
    shown = map(printable, names)
    return [n if len(n) <= _LONGEST_LABEL else n[: _LONGEST_LABEL - 1] + "…" for n in shown]


def _legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    if len(names) > 1:
        shown = list(map(printable, names))
        figure.legend(handles, shown, loc="outside upper center", ncols=4, frameon=False)
