"""The JSON lines of SRL-S2S: one for each predicate, in one language or across two."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from reprlib import repr as brief
from typing import Any

from hf_srl.annotation import Argument, Frame, Record, Sentence, check_size
from hf_srl.errors import SrlError
from hf_srl.fields import list_of, optional, position, scalar, sequence
from hf_srl.files import StrPath
from hf_srl.formats import linearisation
from hf_srl.formats.blocks import look_ahead
from hf_srl.formats.heads import with_heads
from hf_srl.formats.json_lines import json_line, read_objects
from hf_srl.formats.losses import Losses
from hf_srl.formats.spans import frame_from_spans, read_tags, with_spans, write_tags

_LANGUAGE = re.compile(r"<2?(.+?)(-SRL)?>")
_UNKNOWN_LANGUAGE = "und"
_NO_PREDICATE = [-1, "-", "<NO-PRED>", "-"]
_NOMINAL = "N-V"
_TAG_COLUMN = "predicate_pos"
# SRL-S2S ignores this key. Without it, spans of one word each could not be told from heads.
_KIND = "argument_kind"


def read(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    first, rest = look_ahead(read_objects(lines, path, _read_line))
    # Head data is known only by its lack of longer spans.
    usual = "spans" if any(_has_long_span(sentence) for sentence, _ in first) else "heads"
    current = None
    for sentence, kind in rest:
        if (kind or usual) == "heads" and not _has_long_span(sentence):
            for frame in sentence.frames:
                frame.arguments = [Argument(a.role, head=a.start) for a in frame.arguments]
        if current is not None and _continues(current, sentence):
            _merge(current, sentence)
            continue
        if current is not None:
            yield current
        current = sentence
    if current is not None:
        yield current


def _has_long_span(sentence: Sentence) -> bool:
    return any((a.end or 0) - (a.start or 0) > 1 for f in sentence.frames for a in f.arguments)


def _continues(current: Sentence, line: Sentence) -> bool:
    return (
        bool(current.frames and line.frames)
        and line.frames[0].predicate > current.frames[-1].predicate
        and (current.words, current.lang) == (line.words, line.lang)
        and (current.source and current.source.words) == (line.source and line.source.words)
    )


def _merge(current: Sentence, line: Sentence) -> None:
    current.frames += line.frames
    if line.columns and current.columns:
        tags = zip(current.columns[_TAG_COLUMN], line.columns[_TAG_COLUMN], strict=True)
        current.columns = {_TAG_COLUMN: [old or new for old, new in tags]}
    current.columns = current.columns or line.columns
    if current.source and line.source:
        _merge(current.source, line.source)


def _read_line(line: Record) -> tuple[Sentence, str | None]:
    source_lang, _ = _language(line, "src_lang")
    target_lang, labelled = _language(line, "tgt_lang")
    sentence = Sentence(list_of(str, line.get("seq_words"), "seq_words"), lang=source_lang)
    check_size(len(sentence.words))
    tags = line.get("BIO")
    spans = [] if tags is None else read_tags(list_of(str, tags, "BIO", len(sentence.words)))
    origin = line.get("pred_sense_origin")
    crosses = origin is not None or target_lang not in (source_lang, None) or not labelled
    _add_frame(sentence, origin if crosses else line.get("pred_sense") or origin, spans)
    if crosses and line.get("seq_tag_tokens") is not None:
        tokens = list_of(str, line["seq_tag_tokens"], "seq_tag_tokens")
        words, spans = linearisation.read_spans(tokens) if labelled else (tokens, [])
        check_size(len(words))
        source_frames = sentence.frames
        sentence = Sentence(words, lang=target_lang, source=sentence)
        _add_frame(sentence, line.get("pred_sense") if labelled else None, spans)
        for frame, source_frame in zip(sentence.frames, source_frames, strict=False):
            frame.source_predicate = source_frame.predicate
    return sentence, optional(str, line, _KIND)


def _language(line: Record, key: str) -> tuple[str | None, bool]:
    """The language that a token such as ``<DE-SRL>`` names, and whether it asks for labels."""
    token = optional(str, line, key)
    if token is None:
        return None, True
    match = _LANGUAGE.fullmatch(token)
    if match is None:
        raise SrlError(f'"{key}" is {brief(token)}. Write it like <EN> or <EN-SRL>.')
    code = match[1].lower()
    return None if code == _UNKNOWN_LANGUAGE else code, bool(match[2])


def _add_frame(sentence: Sentence, entry: Any, spans: list[Argument]) -> None:
    nominal = next((span for span in spans if span.role.endswith(_NOMINAL)), None)
    if nominal is not None:
        own_role = nominal.role.removesuffix(_NOMINAL).removesuffix("-")
        nominal.role = "V"
        if own_role:
            spans.insert(spans.index(nominal), replace(nominal, role=own_role))
    index, sense, tag = _read_predicate(entry)
    if index < 0:
        index = next((span.start or 0 for span in spans if span.role == "V"), -1)
    if index < 0:
        if spans:
            raise SrlError('the line has roles but no predicate. Name it in "pred_sense".')
        return
    frame = frame_from_spans(position(index, "pred_sense", len(sentence.words)), spans)
    frame.sense = sense
    frame.is_verb = None if nominal is None else False
    if frame.verb_spans == [] and not frame.arguments:
        frame.verb_spans = None
    sentence.frames.append(frame)
    if tag is not None:
        sentence.columns = {_TAG_COLUMN: [tag * (w == index) for w in range(len(sentence.words))]}


def _read_predicate(entry: Any) -> tuple[int, str | None, str | None]:
    if entry is None:
        return -1, None, None
    values = list(entry.values()) if isinstance(entry, dict) else sequence(entry, "pred_sense")
    if len(values) != len(_NO_PREDICATE):
        raise SrlError(f'"pred_sense" is {brief(entry)}. Write [index, word, sense, tag].')
    sense, tag = (scalar(str, "-" if v is None else v, "pred_sense") for v in values[2:])
    return (
        scalar(int, values[0], "pred_sense"),
        None if sense in ("-", "<NO-PRED>") else sense,
        None if tag == "-" else tag,
    )


def write(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    """Writes spans or, if the first sentences have none, heads. A translation is cross-lingual."""
    first, sentences = look_ahead(sentences)
    heads = not all(sentence.has_spans for sentence in first)
    kind = "heads" if heads else "spans"
    losses.keep(f"words lang sense predicate_words source {kind} {_TAG_COLUMN}")
    for sentence in sentences:
        losses.begin(sentence)
        if heads:
            sentence = with_heads(sentence, losses, writes_tree=False)
        else:
            sentence = with_spans(sentence, losses)
        frames = [_as_spans(frame) if heads else frame for frame in losses.frames(sentence)]
        lines: list[tuple[Frame | None, Frame | None]]
        lines = list(zip(frames, _origins(sentence, frames, losses), strict=True)) or [(None, None)]
        for frame, origin in lines:
            if sentence.source is None:
                line = _monolingual_line(sentence, frame, losses)
            else:
                line = _cross_lingual_line(sentence, sentence.source, frame, origin)
            yield json_line(line | {_KIND: kind})


def _as_spans(frame: Frame) -> Frame:
    arguments = [
        Argument(a.role, a.head, a.head + 1) for a in frame.arguments if a.head is not None
    ]
    return replace(frame, arguments=arguments)


def _origins(sentence: Sentence, frames: list[Frame], losses: Losses) -> list[Frame | None]:
    """The source frame of each frame of a translation: as it states, or the next of its sense."""
    if sentence.source is None:
        return [None] * len(frames)
    if any(frame.arguments for frame in sentence.source.frames):
        losses.note("Cross-lingual lines mark the source's predicates, but not their arguments.")
    dropped = {item.predicate for item in sentence.dropped or () if item.role is None}
    left = {f.predicate: f for f in sentence.source.frames if f.predicate not in dropped}
    origins: list[Frame | None] = []
    for frame in frames:
        place = frame.source_predicate
        if place is None:
            place = next((word for word, f in left.items() if f.sense == frame.sense), -1)
        origins.append(left.pop(place, None))
    return origins


def _monolingual_line(sentence: Sentence, frame: Frame | None, losses: Losses) -> Record:
    line = _source_keys(sentence, frame)
    tokens = list(map(linearisation.escape, sentence.words))
    if frame is not None:
        place = frame.predicate, frame.predicate + 1
        own = next((a for a in frame.arguments if (a.start, a.end) == place), None)
        others = [argument for argument in frame.arguments if argument is not own]
        tags = write_tags([*frame.verb_pieces(), *others], len(sentence.words), losses)
        if own is not None or (frame.is_verb is False and not frame.predicate_words):
            tags[frame.predicate] = f"B-{own.role}-{_NOMINAL}" if own else f"B-{_NOMINAL}"
        else:
            written = frame_from_spans(frame.predicate, read_tags(tags))
            tokens = linearisation.linearise(sentence.words, written)
        line["BIO"] = tags
    return line | _target_keys(sentence, frame, tokens, labelled=True)


def _cross_lingual_line(
    sentence: Sentence, source: Sentence, frame: Frame | None, origin: Frame | None
) -> Record:
    tokens = sentence.words if frame is None else linearisation.linearise(sentence.words, frame)
    return (
        _source_keys(source, origin)
        | {"pred_sense_origin": _predicate_entry(source, origin)}
        | _target_keys(sentence, frame, tokens, labelled=frame is not None)
    )


def _source_keys(sentence: Sentence, frame: Frame | None) -> Record:
    tags, marked = ["O"] * len(sentence.words), list(sentence.words)
    if frame is not None:
        tags[frame.predicate] = "B-V"
        marked.insert(frame.predicate, "<PRED>")
    language = (sentence.lang or _UNKNOWN_LANGUAGE).upper()
    return {
        "seq_words": sentence.words,
        "BIO": tags,
        "seq_marked": marked,
        "src_lang": f"<{language}>",
    }


def _target_keys(
    sentence: Sentence, frame: Frame | None, tokens: list[str], labelled: bool
) -> Record:
    language = (sentence.lang or _UNKNOWN_LANGUAGE).upper()
    return {
        "pred_sense": _predicate_entry(sentence, frame),
        "seq_tag_tokens": tokens,
        "tgt_lang": f"<{language}-SRL>" if labelled else f"<{language}>",
    }


def _predicate_entry(sentence: Sentence, frame: Frame | None) -> list[Any]:
    if frame is None:
        return _NO_PREDICATE
    tags = (sentence.columns or {}).get(_TAG_COLUMN) or sentence.xpos or sentence.upos
    word = frame.predicate
    return [
        word,
        sentence.words[word],
        frame.sense or frame.lemma or "-",
        (tags and tags[word]) or "-",
    ]
