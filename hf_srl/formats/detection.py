"""Recognises a format from the first lines of a file."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import dropwhile, groupby, islice

from hf_srl.errors import FormatError
from hf_srl.formats import comments, united
from hf_srl.formats.blocks import split_tabs
from hf_srl.formats.registry import FORMATS
from hf_srl.formats.spans import is_bracket_cell

_SAMPLE_LINES = 2_000
_SAMPLE_CHARACTERS = 2**20
_VOTING_ROWS = 60
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_JSON_KEY = re.compile(r'"(seq_words|verbs|frames)"\s*:')
_JSON_FORMATS = {"seq_words": "srl-s2s", "verbs": "allennlp", "frames": "jsonl"}
_ROW_ID = re.compile(r"\d+(?:[-.]\d+)?")


def take_sample(lines: Iterator[str]) -> list[str]:
    """Takes enough lines to tell formats apart, up to the end of a sentence."""
    sample, characters, filled = [], 0, 0
    for line in islice(lines, 100 * _SAMPLE_LINES):
        sample.append(line)
        characters += len(line)
        filled += _is_filled(line)
        if characters > _SAMPLE_CHARACTERS or (filled >= _SAMPLE_LINES and not line.strip()):
            break
    return sample


def recognise(sample: list[str]) -> str | None:
    """The format of these lines, even if some are damaged. ``None`` for anything else."""
    filled = list(filter(_is_filled, sample))
    # A title line is left for the reader to report, so that the file is not taken for prose.
    if any(_JSON.match("".join(filled[start : start + 3])) for start in (0, 1)):
        key = _JSON_KEY.search("\n".join(filled))
        return _JSON_FORMATS[key[1]] if key else "jsonl"
    headers = filter(None, map(comments.COLUMNS_HEADER.match, filled[:_VOTING_ROWS]))
    if any("PRED" in header[1].upper() for header in headers):
        return "up2"
    lines = [line for line in filled if not line.lstrip().startswith("#")]
    rows = [split_tabs(line) for line in (lines or filled)[:_VOTING_ROWS]]
    votes = {name: sum(map(fits, rows)) for name, fits in _ROW_SHAPES.items()}
    candidates = [name for name, count in votes.items() if count and 2 * count >= len(rows)]
    # These two have the same columns. UP 1.0 has comments and multiword tokens, and X-SRL neither.
    if "xsrl" in candidates and (len(lines) < len(filled) or _has_extra_rows(lines)):
        candidates.remove("xsrl")
    if "conllu" in candidates and sum(len(row) > 10 for row in rows) > 1:
        candidates.remove("conllu")
    # Without a tree CoNLL-2008 passes for English UP 1.0, but it gives each word twice.
    if "conll2008" in candidates and 2 * sum(map(_repeats_word, rows)) > len(rows):
        return "conll2008"
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    return max(candidates, key=lambda name: (_readable(name, sample), votes[name]))


def _repeats_word(cells: list[str]) -> bool:
    return len(cells) > 5 and cells[1] == cells[5] != cells[4] and cells[1].isalpha()


def _has_extra_rows(lines: list[str]) -> bool:
    return any(re.match(r"\d+[-.]\d+\s", line) for line in lines)


def _readable(name: str, sample: list[str]) -> float:
    """How many of the first sentences the format reads, or infinity if it reads the sample."""
    if _reads(name, sample):
        return float("inf")
    blocks = (list(lines) for filled, lines in groupby(sample, key=_is_filled) if filled)
    return sum(_reads(name, block) for block in islice(blocks, _VOTING_ROWS))


def _reads(name: str, lines: list[str]) -> bool:
    try:
        deque(FORMATS[name].read(lines, ""), maxlen=0)
    except FormatError:
        return False
    return True


def _is_filled(line: str) -> bool:
    return bool(line.strip())


def _numbered(width: int, head_column: int) -> Callable[[list[str]], bool]:
    def fits(cells: list[str]) -> bool:
        if len(cells) < width or not _ROW_ID.fullmatch(cells[0]):
            return False
        # Prose can have numbers in both places too, but hardly a cell that is empty or a flag.
        has_marks = any(cell in ("_", "-", "Y") or "=" in cell for cell in cells)
        return has_marks and (cells[head_column].isdigit() or cells[head_column] == "_")

    return fits


def _is_ontonotes(cells: list[str]) -> bool:
    return (
        len(cells) >= 8
        and cells[1].isdigit()
        and cells[2].isdigit()
        and ("*" in cells[5] or cells[5] == "-")
    )


def _is_conll2005(cells: list[str]) -> bool:
    if _is_ontonotes(cells):
        return False
    fixed = list(dropwhile(is_bracket_cell, reversed(cells)))
    if len(fixed) < len(cells):
        return 0 < len(fixed) <= 10
    return fixed[:1] == ["-"] and (len(fixed) <= 3 or any(map(is_bracket_cell, fixed)))


def _is_united(cells: list[str]) -> bool:
    if len(cells) < 4:
        return False
    if united.TOKEN_ID.fullmatch(cells[0]):
        return True
    marked = cells[3] in ("_", "-") or not {"B-V", "V"}.isdisjoint(cells[4:])
    return cells[0].isdigit() and marked


def _is_up2(cells: list[str]) -> bool:
    return (
        len(cells) == 4
        and cells[0].isdigit()
        and all(cell == "_" or re.search(r":\d", cell) for cell in cells[-2:])
    )


def _on_any_space(fits: Callable[[list[str]], bool]) -> Callable[[list[str]], bool]:
    return lambda cells: fits(" ".join(cells).split())


# Of formats that read the sample equally well, the earlier one wins.
_ROW_SHAPES: dict[str, Callable[[list[str]], bool]] = {
    "conllu": _numbered(10, 6),
    "conll2009": _numbered(14, 8),
    "xsrl": _numbered(10, 6),
    "up1": _numbered(10, 6),
    "conll2008": _numbered(11, 8),
    "propbank": _on_any_space(_is_ontonotes),
    "conll2012": _on_any_space(lambda cells: len(cells) >= 12 and _is_ontonotes(cells)),
    "united": _is_united,
    "up2": _is_up2,
    "conll2005": _on_any_space(_is_conll2005),
}
