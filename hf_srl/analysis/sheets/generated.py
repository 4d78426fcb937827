"""Rating generated sentences, and labelling them afresh through questions and answers."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike

from hf_srl import labels
from hf_srl.analysis.sheets import cells
from hf_srl.analysis.sheets.judgements import Judgements, by_sentence, sentences_for, with_frames
from hf_srl.analysis.sheets.workbooks import Column, SheetRow, write_table
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.scoring.pairing import Corpus, sentences_of

SCALES = ("grammaticality", "naturalness")
REQUIRED = ("sentence", "text", "predicate", *SCALES, "answer", "head", "role")

# Every predicate gets as many rows, so that their number gives nothing away.
_ROWS_PER_PREDICATE = 6
_QUESTION_ROLES = {
    "Who, what": ("ARG0", "ARG1", "ARG3"),
    "How much": ("ARG1", "ARG2", "ARGM-EXT"),
    "What, where": ("ARG2",),
    "To where": ("ARGM-DIR",),
    "Where": ("ARGM-LOC",),
    "How": ("ARGM-MNR", "ARGM-EXT"),
    "When": ("ARGM-TMP",),
    "Why": ("ARGM-PRP", "ARGM-PNC", "ARGM-CAU", "ARGM-ADV"),
    "No question (modal, negation, discourse marker)": ("ARGM-MOD", "ARGM-NEG", "ARGM-DIS"),
}


def export_generated(corpus: Corpus, path: StrPath, size: int = 100, seed: int = 0) -> int:
    """Writes a sheet for a stratified sample of predicates, and returns how many it holds.

    The corpus's own arguments are not shown, so that annotators label independently.
    """
    if size < 1:
        raise SrlError(f"A sample of {size} was asked for. Give 1 or more.")
    corpus = corpus if isinstance(corpus, str | PathLike) else list(corpus)
    chosen, roles = _stratified_sample(sentences_of(corpus), size, seed)
    if not chosen:
        raise SrlError("The corpus has no predicates to sample. Label it first.")
    spelling = next(filter(None, map(labels.spelling_of, roles)), "long")
    questions = {q: [labels.respell(r, spelling) for r in rs] for q, rs in _QUESTION_ROLES.items()}
    columns = [
        Column("sentence", 9, given=True),
        Column("text", 60, given=True),
        Column("predicate", 16, given=True),
        Column("sense", 14, given=True),
        *(Column(scale, 14, choices=cells.RATINGS) for scale in SCALES),
        Column("question", 28),
        Column("answer", 28),
        Column("head", 14),
        Column("role", 12, choices=sorted({role for rs in questions.values() for role in rs})),
        Column("comment", 24),
    ]
    guide = [
        "Rate grammaticality and naturalness from 1 (worst) to 5 (best), once a predicate.",
        "Then ask WH-questions with the predicate that the sentence answers, one a row. Give the "
        "answer, its head word and its role. Insert rows if you need more.",
        cells.HOW_TO_NAME_WORDS,
        *(f"{question}: {', '.join(found)}" for question, found in questions.items()),
    ]
    write_table(path, columns, _rows(sentences_of(corpus), chosen), guide)
    return len(chosen)


def _stratified_sample(
    sentences: Iterable[Sentence], size: int, seed: int
) -> tuple[set[tuple[int, int]], list[str]]:
    """Takes evenly spaced frames from a list sorted by stratum, so each is equally likely."""
    frames = [
        ((number, frame.predicate), frame.sense or "", {a.role for a in frame.arguments})
        for number, sentence in enumerate(sentences, 1)
        for frame in sentence.frames
    ]
    frequency = Counter(role for *_, roles in frames for role in roles)
    rng = random.Random(seed)
    rng.shuffle(frames)
    frames.sort(key=lambda f: (min(((frequency[r], r) for r in f[2]), default=(0, "")), f[1]))
    size, offset = min(size, len(frames)), rng.random()
    chosen = {frames[int((index + offset) * len(frames) / size)][0] for index in range(size)}
    return chosen, sorted(frequency)


def _rows(sentences: Iterable[Sentence], chosen: set[tuple[int, int]]) -> Iterator[dict[str, str]]:
    for number, sentence in enumerate(sentences, 1):
        for frame in sentence.frames:
            if (number, frame.predicate) in chosen:
                predicate = cells.numbered(sentence.words, [frame.predicate])
                key = {"sentence": str(number), "predicate": predicate}
                yield key | {"text": cells.numbered(sentence.words), "sense": frame.sense or ""}
                yield from [key] * (_ROWS_PER_PREDICATE - 1)


def read_generated(rows: Sequence[SheetRow], corpus: Iterator[Sentence]) -> Judgements:
    groups = by_sentence(rows)
    sentences = sentences_for(groups, corpus, "text")
    known = sorted({a.role for s in sentences.values() for f in s.frames for a in f.arguments})
    result = Judgements("generated", ratings={scale: {} for scale in SCALES})
    for number, sentence in sentences.items():
        frames = []
        for original, block in _by_predicate(groups[number], sentence):
            given = {scale: cells.rating_of(block, scale) for scale in SCALES}
            arguments = [a for row in block for a in _arguments(row, sentence.words, known)]
            if not arguments and not any(given.values()):
                result.counts["unfinished predicates"] += 1
                continue
            for scale, value in given.items():
                if value is None:
                    raise block[0].error(f"{scale} is empty. Rate it from 1 to 5.")
                result.ratings[scale][number, original.predicate] = value
            frames.append(replace(original, arguments=arguments, score=None))
            result.counts["finished predicates"] += 1
        if frames:
            partial = sentence.partial or len(frames) < len(sentence.frames) or None
            result.gold[number] = with_frames(sentence, frames, partial=partial, dropped=None)
    result.score_labels(sentences)
    return result


def _by_predicate(
    rows: Sequence[SheetRow], sentence: Sentence
) -> Iterator[tuple[Frame, list[SheetRow]]]:
    frames = {frame.predicate: frame for frame in sentence.frames}
    blocks: dict[int, list[SheetRow]] = defaultdict(list)
    for row in rows:
        position = cells.words_named(row, "predicate", sentence.words, list(frames))[0]
        if position not in frames:
            raise row.error(f"{row['predicate']!r} is not a predicate in the corpus. Restore it.")
        blocks[position].append(row)
    return ((frames[position], block) for position, block in blocks.items())


def _arguments(row: SheetRow, words: Sequence[str], known: Sequence[str]) -> list[Argument]:
    if not (row["question"] or row["answer"] or row["head"] or row["role"]):
        return []
    if not row["role"] or not (row["answer"] or row["head"]):
        lacking = "answer" if row["role"] else "role"
        raise row.error(f"the row has no {lacking}. Fill it in, or empty the row.")
    role = cells.role(row, known)
    span = cells.words_named(row, "answer", words) if row["answer"] else []
    head = cells.head_named(row, "head", words, span)
    return cells.as_arguments(role, span, head) or [Argument(role, head=head)]
