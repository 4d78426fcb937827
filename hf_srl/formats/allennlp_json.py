"""The JSON of AllenNLP's SRL predictor, with the senses that transformer-srl adds to it."""

from collections.abc import Iterable, Iterator
from reprlib import repr as brief

from hf_srl.annotation import Argument, Frame, Record, Sentence, check_size
from hf_srl.errors import SrlError
from hf_srl.fields import list_of, objects, optional, scalar
from hf_srl.files import StrPath
from hf_srl.formats.json_lines import json_line, read_objects
from hf_srl.formats.losses import Losses, lemma_of
from hf_srl.formats.spans import frame_from_spans, read_tags, spans_of, with_spans, write_tags
from hf_srl.labels import VERB_ROLES


def read(lines: Iterable[str], path: StrPath) -> Iterator[Sentence]:
    return read_objects(lines, path, from_prediction)


def from_prediction(prediction: Record) -> Sentence:
    sentence = Sentence(list_of(str, prediction.get("words"), "words"))
    verbs = objects(prediction.get("verbs"), "verbs")
    check_size(len(sentence.words), len(verbs))
    previous = -1
    for verb in verbs:
        spans = read_tags(list_of(str, verb.get("tags"), "tags", len(sentence.words)))
        previous = _locate(scalar(str, verb.get("verb"), "verb"), sentence.words, spans, previous)
        frame = frame_from_spans(previous, spans)
        frame.sense = optional(str, verb, "frame")
        frame.score = optional(
            float, verb, "frame_score" if "frame_score" in verb else "frame_scores"
        )
        if (lemma := optional(str, verb, "lemma")) != lemma_of(sentence, frame):
            frame.lemma = lemma
        sentence.frames.append(frame)
    return sentence


def _locate(verb: str, words: list[str], spans: list[Argument], previous: int) -> int:
    """Entries have no index and may lack a ``V`` tag, but they come in the sentence's order."""
    marked = {w for a, b, role in spans_of(spans) if role in VERB_ROLES for w in range(a, b)}
    places = [place for place, word in enumerate(words) if word == verb]
    if not places:
        raise SrlError(f'the verb {brief(verb)} is not among "words". Spell both the same way.')
    return min(places, key=lambda place: (place not in marked, place <= previous))


def to_prediction(sentence: Sentence, losses: Losses, senses: bool = True) -> Record:
    """The sentence as AllenNLP's predictor returns it, and with ``senses`` as transformer-srl."""
    verbs = []
    for frame in sorted(with_spans(sentence, losses).frames, key=lambda frame: frame.predicate):
        tags = write_tags([*frame.verb_pieces(), *frame.arguments], len(sentence.words), losses)
        verb = {
            "verb": sentence.words[frame.predicate],
            "description": _describe(sentence.words, tags),
            "tags": tags,
        }
        verbs.append(verb | _sense_keys(sentence, frame) if senses else verb)
    return {"verbs": verbs, "words": sentence.words}


def _sense_keys(sentence: Sentence, frame: Frame) -> Record:
    keys = {"frame": frame.sense, "frame_score": frame.score}
    if frame.sense or frame.lemma:
        keys["lemma"] = frame.lemma or lemma_of(sentence, frame)
    return {key: value for key, value in keys.items() if value is not None}


def _describe(words: list[str], tags: list[str]) -> str:
    parts = list(words)
    for start, end, role in spans_of(read_tags(tags)):
        parts[start] = f"[{role}: {parts[start]}"
        parts[end - 1] += "]"
    return " ".join(parts)


def write(sentences: Iterable[Sentence], losses: Losses) -> Iterator[str]:
    losses.keep("words spans sense predicate_words score")
    for sentence in sentences:
        losses.begin(sentence)
        yield json_line(to_prediction(sentence, losses))
