"""The comment lines of CoNLL-U and its kin, and the id, text and language that they give."""

import re
from collections.abc import Iterable, Iterator, Mapping

from hf_srl.annotation import Sentence

COLUMNS_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
LAYERS = "id lang text document comments partial"

# UP 1.0 spells these in several ways: "# text: ...", "# sent_id x", '# id="..."'.
_FIELD = re.compile(
    r"#\s*(sent_id|sentence_id|id|text|sentence-text|lang|newdoc id|document_id|propbank)"
    r"(?:\s*[=:]\s*|(?<=sent_id)\s+)(.*)"
)
_FIELDS = {
    "sent_id": "id",
    "sentence_id": "id",
    "id": "id",
    "text": "text",
    "sentence-text": "text",
    "lang": "lang",
    "newdoc id": "document",
    "document_id": "document",
    "propbank": "propbank",
}
_UD_KEYS = {"document": "newdoc id", "id": "sent_id", "lang": "lang", "text": "text"}
_NOT_LABELLED = "no-up"
_BREAKS = re.compile(r"[\0\n\r]")


def _field(comment: str) -> tuple[str | None, str]:
    match = _FIELD.fullmatch(comment)
    if match is None:
        return None, ""
    return _FIELDS[match[1]], match[2].strip('"') if match[1] == "id" else match[2]


def interpret(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Fills in what the comments say, and each word's offsets in the text."""
    document = None
    for sentence in sentences:
        found = dict(map(_field, reversed(sentence.comments or ())))
        sentence.document = document = found.get("document", document) or None
        sentence.id = found.get("id") or sentence.id
        sentence.lang = found.get("lang") or None
        if found.get("propbank") == _NOT_LABELLED:
            sentence.partial = True
        # Files without words truncate their text too.
        if (text := found.get("text")) and sentence.has_words:
            sentence.text, sentence.offsets = text, _offsets(sentence, text)
        yield sentence


def _offsets(sentence: Sentence, text: str) -> list[tuple[int, int]] | None:
    """The words of a multiword token that they do not spell (``de el`` in ``del``) share it."""
    tokens, repeats = sentence.words, {}
    for row in sentence.extra_rows or ():
        first, _, last = row.cells[0].partition("-")
        if last and len(row.cells) > 1 and len(first + last) < 12:
            start, end = row.before, row.before + int(last) - int(first) + 1
            if start < end <= len(tokens) and "".join(tokens[start:end]) != row.cells[1]:
                tokens = list(tokens) if tokens is sentence.words else tokens
                tokens[start:end] = [row.cells[1], *[""] * (end - start - 1)]
                repeats[start] = end
    if "".join("".join(tokens).split()) != "".join(text.split()):
        return None
    offsets, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0:
            return None
        end = start + len(token)
        offsets.append((start, end))
    for first_word, end in repeats.items():
        offsets[first_word:end] = [offsets[first_word]] * (end - first_word)
    return offsets


class CommentWriter:
    """Gives each sentence its own comments, with those added or mended that its fields call for.

    Args:
        keys: The key under which to write each field, if not that of Universal Dependencies.
        keeps_header: Keep a ``global.columns`` comment that names no role columns.
    """

    def __init__(self, keys: Mapping[str, str] | None = None, keeps_header: bool = False) -> None:
        self._keeps_header = keeps_header
        self._keys = _UD_KEYS | dict(keys or {}) | {"propbank": "propbank"}
        self._document: str | None = None

    def __call__(self, sentence: Sentence) -> list[str]:
        values = {
            "document": sentence.document,
            "id": sentence.id,
            "lang": sentence.lang,
            "text": sentence.text,
            "propbank": _NOT_LABELLED if sentence.partial else None,
        }
        wanted = {key: _one_line(value) for key, value in values.items() if value}
        stated = {"document"} if sentence.document == self._document else set()
        self._document = sentence.document
        lines, seen = [], set()
        for comment in map(_one_line, sentence.comments or ()):
            name, value = _field(comment)
            if name is not None and name not in seen:
                seen.add(name)
                if name in wanted and value != wanted[name]:
                    comment = f"# {self._keys[name]} = {wanted[name]}"
                elif name == "propbank" and value == _NOT_LABELLED and not sentence.partial:
                    continue
            header = COLUMNS_HEADER.match(comment)
            if header is None or (self._keeps_header and "PRED" not in header[1].upper()):
                lines.append(comment if comment.startswith("#") else f"# {comment}")
        missing = [name for name in wanted if name not in seen and name not in stated]
        return lines + [f"# {self._keys[name]} = {wanted[name]}" for name in missing]


def _one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip(" \t")
