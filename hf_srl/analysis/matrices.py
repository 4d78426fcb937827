"""One sentence's attention weights, or one pair's word similarities, as a picture."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from typing import Any

from hf_srl.analysis.pages import Html, Result, heading, note, output_suffix
from hf_srl.errors import SrlError
from hf_srl.files import StrPath, atomic_output
from hf_srl.shipped import resolve_model

SUFFIXES = (".html", ".json", ".svg", ".png", ".pdf")
MAX_PLOTTED_TOKENS = 300


@dataclass(slots=True)
class Matrix(Result):
    """``values[row][column]``, with ``outlined`` cells marked. It shows inline in a notebook."""

    title: str
    explanation: str
    measure: str
    axes: tuple[str, str]
    rows: list[str]
    columns: list[str]
    values: list[list[float]]
    outlined: list[tuple[int, int]] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def figure(self) -> Any:
        """The picture as a Matplotlib figure."""
        from hf_srl.analysis.charts import heat_map

        _check_length(self.rows, self.columns)
        sides = self.rows, self.columns
        return heat_map(self.values, *sides, self.axes, self.measure, outlined=self.outlined)

    def to_html(self) -> Html:
        from hf_srl.analysis.charts import inline

        picture = inline(self.figure(), self.title)
        return Html(self.title, heading(self.title, 1) + note(self.explanation) + picture)

    def save(self, path: StrPath) -> None:
        """Writes a page, JSON, SVG, PNG or PDF, as the name's extension says."""
        suffix = output_suffix(path, SUFFIXES)
        if suffix in (".html", ".json"):
            Result.save(self, path)
            return
        from hf_srl.analysis.charts import render

        with atomic_output(path) as file:
            file.buffer.write(render(self.figure(), suffix[1:]))


def similarity(
    source: str | Sequence[str], target: str | Sequence[str], aligner: Any = None
) -> Matrix:
    """The aligner's cosine between each source and target word, with its links outlined.

    Args:
        source: A sentence, or its words. So is ``target``.
        aligner: An ``hf_srl.projection.Aligner``. The default one is loaded if none is given.
    """
    from hf_srl.projection import Aligner
    from hf_srl.text import tokenize

    rows, columns = (tokenize(s).words if isinstance(s, str) else list(s) for s in (source, target))
    _check_length(rows, columns)
    alignment = next((aligner or Aligner()).alignments([(rows, columns)]))
    return Matrix(
        "Word similarity",
        "The outlined cells are the aligner's links.",
        "cosine",
        ("source", "target"),
        rows,
        columns,
        alignment.similarity.tolist(),
        alignment.links,
    )


def attention(
    model: Any,
    sentence: str | Sequence[str],
    predicate: int | str,
    lang: str | None = None,
    tgt_lang: str | None = None,
) -> Matrix:
    """Where the copying seq2seq looks in the source as it writes each token.

    Args:
        model: A ``CopySeq2Seq``, or its folder or Hub id.
        sentence: A sentence, or its words.
        predicate: The predicate's position from 0, or the word if it occurs once.
        tgt_lang: The language that a cross-lingual model writes. By default its first.
    """
    from hf_srl.text import from_words, normalise_language, tokenize

    source = (
        tokenize(sentence, lang) if isinstance(sentence, str) else from_words(list(sentence), lang)
    )
    _check_length(source.words)
    places = [i for i, word in enumerate(source.words) if predicate in (i, word)]
    if len(places) != 1:
        listed = " ".join(f"{i}:{word}" for i, word in enumerate(source.words))
        raise SrlError(
            f"The predicate {predicate!r} is not one word of {listed!r}. Give its number."
        )

    from transformers import AutoModel

    from hf_srl.models.seq2seq.copy_writer import CopyWriter
    from hf_srl.models.seq2seq.modeling import CopySeq2Seq
    from hf_srl.models.seq2seq.tasks import Task
    from hf_srl.runtime import hub

    if isinstance(model, str | PathLike):
        model = hub.load_model(AutoModel, resolve_model(model))
    if not isinstance(model, CopySeq2Seq):
        raise SrlError("This model is no copying seq2seq. Train one with the copy-seq2seq recipe.")
    reads, writes = model.config.reads, model.config.translates_to
    target = normalise_language(tgt_lang) if tgt_lang else next(iter(writes), None)
    if target is not None and target not in writes:
        raise SrlError(
            f"This model translates into {', '.join(writes) or 'nothing'}, not {target}."
        )
    if model.config.language_size and source.lang not in reads:
        raise SrlError(f"This model reads {', '.join(reads)}, not {source.lang}. Check --lang.")
    task = Task(source, places[0], target)
    read, written, weights = CopyWriter(model.eval()).attention(task)
    explanation = f"The predicate is {source.words[places[0]]!r}. Each row adds up to 1."
    axes = "written", "source"
    return Matrix("Attention", explanation, "weight", axes, written, read, weights.tolist())


def _check_length(*sides: Sequence[str]) -> None:
    for tokens in sides:
        if not 0 < len(tokens) <= MAX_PLOTTED_TOKENS:
            raise SrlError(
                f"A plot shows 1 to {MAX_PLOTTED_TOKENS} tokens a side, and this one would have "
                f"{len(tokens):,}. Give one sentence."
            )
