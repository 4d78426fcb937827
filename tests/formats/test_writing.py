import io
import random
import re
from dataclasses import replace

import pytest

from hf_srl import formats
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.formats.linearisation import delinearise, linearise

HEAD_FORMATS = {"conll2008", "conll2009", "xsrl", "up1", "united-dependency"}
ODD_WORDS = [
    "#",
    "_",
    "-",
    "*",
    "10 000",
    "1",
    "1-2",
    "(#",
    "A0)",
    "\\A0)",
    ":)",
    "{",
    "Y",
    "é\u200b",
]


def random_sentence(rng):
    """Like a pipeline's result: spans and heads, no tree, and any words at all."""
    size = rng.randint(1, 9)
    words = [rng.choice(ODD_WORDS + ["otters", "swim"] * 5) for _ in range(size)]
    frames = []
    for predicate in sorted(rng.sample(range(size), rng.randint(0, min(size, 3)))):
        frames.append(Frame(predicate, rng.choice(["swim.01", "give_up.07", "have.LV"])))
        roles, start = ["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-TMP"], 0
        while start < size and roles:
            end = min(start + rng.randint(1, 3), size)
            if not start <= predicate < end and rng.random() < 0.7:
                role = roles.pop(rng.randrange(len(roles)))
                frames[-1].arguments.append(Argument(role, start, end, rng.randrange(start, end)))
            start = end
    return Sentence(words, frames, lang=rng.choice(["en", "de"]))


def labels(sentence, format):
    unit = (lambda a: a.head) if format in HEAD_FORMATS else (lambda a: (a.start, a.end))
    return [
        (f.predicate, format == "props" or f.sense, [(a.role, unit(a)) for a in f.arguments])
        for f in sentence.frames
    ]


def test_read_then_write_gives_the_same_file(sample, read_text, rewrite):
    format, text = sample
    sentences, written = read_text(text), io.StringIO()
    assert formats.dump(sentences, written, format) == []
    assert rewrite(sentences, format) == sentences
    assert format == "srl-s2s" or written.getvalue() == text


def test_json_lines_keep_everything(sample, read_text, rewrite):
    sentences = read_text(sample[1])
    assert rewrite(sentences, "jsonl") == sentences


@pytest.mark.parametrize("format", [name for name in formats.FORMATS if name != "conllu"])
def test_labelled_text_survives_every_format(format, rewrite):
    rng = random.Random(format)
    for _ in range(60):
        sentences = [random_sentence(rng) for _ in range(rng.randint(1, 3))]
        if not any(sentence.frames for sentence in sentences):
            continue
        result = rewrite(sentences, format)
        assert [labels(s, format) for s in result] == [labels(s, format) for s in sentences]
        for old, new in zip(sentences, result, strict=True):
            joined = [word.replace(" ", "_") for word in old.words]
            assert format == "props" or new.words in (old.words, joined)


@pytest.mark.parametrize("format", ["conll2008", "conll2009", "xsrl", "up1"])
def test_head_formats_are_told_apart_without_trees(format, tmp_path):
    frame = Frame(1, "swim.01", [Argument("A0", head=0)])
    formats.write([Sentence(["Ada", "swam", "."], [frame], lang="en")], tmp_path / "a", format)
    assert formats.detect_format(tmp_path / "a") == format


def test_linearisation_is_reversible():
    rng = random.Random(0)
    for sentence in (random_sentence(rng) for _ in range(300)):
        for frame in sentence.frames:
            spans = [replace(a, head=None) for a in frame.arguments]
            heads = [Argument(a.role, head=a.head) for a in frame.arguments]
            for as_heads, arguments in ((False, spans), (True, heads)):
                tokens = linearise(sentence.words, frame, as_heads)
                expected = sentence.words, Frame(frame.predicate, None, arguments)
                assert delinearise(tokens, as_heads) == expected


def test_linearisation_of_a_phrasal_verb():
    frame = Frame(2, None, [Argument("A1", 0, 2), Argument("A2", 4, 5)], predicate_words=[2, 3])
    tokens = linearise(["The", "figures", "turn", "out", "well", "."], frame)
    assert " ".join(tokens) == "(# The figures A1) (# turn out V) (# well A2) ."
    with pytest.raises(SrlError, match="do not balance"):
        delinearise(tokens[1:])
    assert delinearise(tokens[1:], strict=False)[1].arguments == frame.arguments[1:]


@pytest.mark.parametrize(
    ("arguments", "format", "cause"),
    [
        ([Argument("A0", head=0)], "conll2005", "a head but no span"),
        ([Argument("A0", 0, 2)], "conll2009", "a span but no head"),
        ([Argument("A0", 0, 2), Argument("A1", 1, 3)], "propbank", "crosses"),
        ([Argument("A0", 0, 3), Argument("A1", 1, 3)], "allennlp", "overlaps"),
        ([Argument("A0", 0, 1), Argument("A0", 1, 3)], "united-paper", "touching"),
        ([], "conllu", "frames"),
    ],
)
def test_labels_are_lost_only_if_allowed(arguments, format, cause, tmp_path):
    sentences = [Sentence(list("abcd"), [Frame(3, "d.01", arguments)], id="s7")]
    with pytest.raises(SrlError, match=rf"Sentence 1 \(s7\): .*{cause}.*--allow-loss"):
        formats.write(sentences, tmp_path / "out", format)
    assert list(tmp_path.iterdir()) == []
    notes = formats.write(sentences, tmp_path / "out", format, allow_loss=True)
    assert re.search(rf"Left out .*{cause}.*: 1 time", notes[0])


def test_spans_and_heads_convert_through_trees(files, read_text, rewrite):
    spans = rewrite(read_text(files["up1"]), "conll2012")[0].frames[0].arguments
    assert spans == [Argument("A0", 0, 1), Argument("AM-LOC", 2, 5)]
    heads = rewrite(read_text(files["propbank"]), "conll2009")[0].frames[0].arguments
    assert heads == [Argument("ARG0", head=0), Argument("ARG1", head=3)]


def test_heads_are_written_in_the_convention_of_the_tree(files, read_text, rewrite):
    sentence = read_text(files["xsrl"])[0]
    labelled = replace(
        sentence,
        frames=[Frame(0, "swim.01", [Argument("AM-LOC", 1, 3, 2)])],
        head_convention="content",
    )
    assert rewrite([labelled], "xsrl") == [sentence]


def test_the_extension_picks_the_format(files, read_text, tmp_path):
    labelled, plain = read_text(files["up1"]), read_text(files["conllu"])
    for sentences, name, format in (
        (labelled, "a.CONLLU", "up1"),
        (plain, "b.conllu", "conllu"),
        (labelled, "c.conll09.gz", "conll2009"),
        ([s.to_record() for s in labelled], "d.jsonl", "jsonl"),
    ):
        formats.write(sentences, tmp_path / name)
        assert formats.detect_format(tmp_path / name) == format
    with pytest.raises(SrlError, match="names no format"):
        formats.write(plain, tmp_path / "e.doc")


def test_changed_fields_outrank_old_comments(files, read_text, rewrite):
    sentence = replace(read_text(files["up1"])[0], id="new", lang="de")
    [result] = rewrite([sentence], "up1")
    assert (result.id, result.lang, len(result.comments)) == ("new", "de", 3)


@pytest.mark.parametrize(
    "pattern",
    ["ewt/dev.*", "up1/[ez][nh]*", "up2/de*", "ancora/*.jsonl", "format-samples/[CmV]*", "*/vi_*"],
)
def test_real_files_round_trip(public_data, pattern, rewrite):
    paths = sorted(public_data.glob(pattern))
    assert paths
    for path in paths:
        sentences = list(formats.read(path))
        assert rewrite(sentences, formats.detect_format(path)) == sentences
