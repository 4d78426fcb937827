"""Word vectors in GloVe's text format."""

import re
from collections.abc import Container

from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath, read_lines

# Not any white space: the published files have words with a no-break space in them.
_GAP = re.compile("[ \t]+")


def read_vectors(path: StrPath, wanted: Container[str], size: int) -> dict[str, list[float]]:
    """The vectors of the ``wanted`` words, each of which must have ``size`` numbers."""
    vectors: dict[str, list[float]] = {}
    for number, line in enumerate(read_lines(path), 1):
        word, *rest = _GAP.split(line.strip(" \t"), maxsplit=1)
        if word not in wanted:
            continue
        cells = _GAP.split(rest[0]) if rest else []
        is_header = not vectors and len(cells) == 1 and f"{word}{cells[0]}".isdigit()
        # A few entries of the published files, such as "at name@domain.com", contain spaces.
        if is_header or (vectors and len(cells) > size):
            continue
        try:
            vector = list(map(float, cells))
        except ValueError:
            raise FormatError(path, number, "expected a word and then numbers.") from None
        if len(vector) != size:
            cause = f"the vector has {len(vector)} numbers, and model.embedding_size is {size}."
            raise FormatError(path, number, f"{cause} Make them agree.")
        vectors.setdefault(word, vector)
    if not vectors:
        raise SrlError(f"{path} has no vector for any word of the vocabulary. Is it a GloVe file?")
    return vectors
