import gzip
import json
import re

import pytest

from hf_srl import formats, limits
from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import FormatError, SrlError
from hf_srl.formats import pharaoh


def test_the_format_is_recognised(sample, tmp_path):
    format, text = sample
    (tmp_path / "a.gz").write_bytes(gzip.compress(text.encode()))
    assert formats.detect_format(tmp_path / "a.gz") == format.replace("props", "conll2005")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The cat sat.\nIt purred.\n",
        "1 The cat sat down\n",
        "1 We sold all of the 12 cats in 2 days to her and him and them\n2 Good\n",
        "# Title\n\n* one\n* two\n\n* * *\n",
        "{braces} are prose too\n",
        "[1] A note.\n",
        "1\tThe cat sat.\n2\tIt purred.\n",
    ],
)
def test_prose_is_no_corpus(text, tmp_path):
    (tmp_path / "a").write_text(text)
    assert formats.detect_format(tmp_path / "a") is None


VARIANTS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "double spaced": lambda text: text.replace("\n", "\n\n") if "\n1\t" in text else text,
    "a space for a tab": lambda text: text.replace("\t", " "),
    "four spaces for a tab": lambda text: text.replace("\t", "    "),
    "aligned": lambda text: text.expandtabs(12),
    "padded cells": lambda text: text.replace("\t", " \t "),
    "one typed space": lambda text: re.sub(r"\t(?=\S+\n)", " ", text, count=1),
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n"),
    "extra blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n \t\n\n") + "\n\n",
    "no final newline": lambda text: text.rstrip("\n"),
    "no blank lines": lambda text: text if text[0] == "-" else text.replace("\n\n", "\n"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_ordinary_variants_read_alike(sample, variant, read_text):
    _, text = sample
    assert read_text(VARIANTS[variant](text)) == read_text(text)


def test_spans_verbs_and_ids(files, read_text):
    first, _, last = read_text(files["propbank"])
    assert first.frames == [
        Frame(1, "like.01", [Argument("ARG0", 0, 1), Argument("ARG1", 2, 4)], frame_file="liken")
    ]
    assert (last.id, last.frames[0].predicate_words) == ("otters.xml:3", [0, 2])
    assert [a.role for a in last.frames[0].arguments] == ["ARG1"]


def test_a_word_sense_alone_makes_no_predicate(files, read_text):
    sentence = read_text(files["conll2012"])[0]
    assert sentence.frames == [Frame(1, "swim.01", [Argument("ARG0", 0, 1)])]
    assert (sentence.document, sentence.part) == ("bc/otters", 1)


def test_conll2005_layouts(read_text):
    frames = [Frame(1, None, [Argument("A0", 0, 1)], lemma="swim")]
    for layers in ("", "W", "W NN (S*) *", "W NN (S*) * -", "W NN (NP*) (S*) (S*) *"):
        [sentence] = read_text(f"{layers} - (A0*A0)\n{layers} swim (V*)\n")
        assert (sentence.frames, sentence.has_words) == (frames, bool(layers))


def test_own_and_shared_heads(files, read_text):
    keeper = read_text(files["conll2009"])[0].frames[1]
    assert [(a.role, a.head) for a in keeper.arguments] == [("A0", 0), ("A2", 0), ("A0", 2)]


def test_van_der_plas_surplus_column(read_text):
    row = "{}\tx\t1\t1\tV\tV\t-\t-\t0\t0\troot\troot\t_\t{}\t{}\t_\n"
    [sentence] = read_text(row.format(1, "_ ", "A0") + row.format(2, "swim.01", "_"))
    assert sentence.frames == [Frame(1, "swim.01", [Argument("A0", head=0)])]


def test_extra_rows_do_not_shift_labels(files, read_text):
    sentence = read_text(files["up1"])[0]
    assert sentence.words[sentence.frames[0].arguments[1].head] == "See"
    assert sentence.offsets[2:] == [(16, 18), (16, 18), (19, 22)]
    labelled, empty, unlabelled = read_text(files["up1:english"])
    assert labelled.frames == [
        Frame(0, "give_up.07", [Argument("ARG1", head=1)], predicate_words=[0, 2])
    ]
    assert (empty.partial, unlabelled.partial, unlabelled.document) == (None, True, "otters")


def test_a_root_that_is_its_own_parent(files, read_text):
    sentence = read_text(files["xsrl"])[0]
    assert (sentence.parents, sentence.head_convention) == ([-1, 2, 0], "function")


def test_up2_takes_its_words_from_the_treebank(files, read_text):
    labels, treebank = read_text(files["up2"]), read_text(files["conllu"])
    [sentence] = formats.join_treebank(labels, treebank)
    assert sentence.to_record()["frames"][0]["arguments"][1]["text"] == "im See"
    with pytest.raises(SrlError, match=r"Sentence 1 \(de-1\) is not in the treebank"):
        list(formats.join_treebank(labels, treebank[:1]))


def test_a_slip_in_gold_up2_is_kept_and_reported(read_text, rewrite, caplog):
    header = "# global.columns = ID FORM GOLD:PRED GOLD:ARGHEADS\n"
    [sentence] = read_text(f"{header}1\tChúng tôi\t_\t_\n2\tbơi\tswim.01\tA0:1|A1:\n")
    assert sentence.words[0] == "Chúng tôi"
    assert sentence.frames[0].arguments == [Argument("A0", head=0)]
    assert "corpus.txt:3: 'A1:'" in caplog.text
    assert rewrite([sentence], "up2") == [sentence]


def test_united_stars_part_touching_spans(files, read_text):
    assert read_text(files["united:paper"])[0].frames[0].arguments == [
        Argument("AGENT", 0, 2, 0),
        Argument("TIME", 3, 4, 3),
        Argument("TIME", 4, 6, 5),
    ]


def test_allennlp_verbs_are_found_in_order(files, read_text):
    assert [frame.predicate for frame in read_text(files["allennlp"])[0].frames] == [1, 2]


def test_indented_json(files, read_text):
    objects = [json.loads(line) for line in files["allennlp"].splitlines()]
    assert read_text(json.dumps(objects, indent=2)) == read_text(files["allennlp"])
    assert read_text(json.dumps(objects[0], indent=2)) == read_text(files["allennlp"])[:1]


def test_s2s_lines_join_into_sentences(files, read_text):
    needs, oh, german, plain = read_text(files["srl-s2s"])
    arguments = [Argument("A1", head=0), Argument("A0", head=2)]
    assert needs.frames[1] == Frame(2, "keeper.01", arguments, is_verb=False)
    assert oh == Sentence(["Oh"])
    assert (german.lang, german.words) == ("de", ["Jetzt", "schwimmen"])
    assert german.frames[0].source_predicate == german.source.frames[0].predicate == 0
    assert (plain.words, plain.source.words) == (["Ach"], ["Oh"])


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("propbank", "-\t*)", "-\t*", 3, "never closed"),
        ("propbank", "(ARG1*\n", "*\n", 4, "not opened"),
        ("propbank", "(ARG0*)", "ARG0", 1, "no argument cell"),
        ("propbank", "like.01", "-", 1, "0 predicate.*1 argument column"),
        ("propbank", "0\t2\tflat", "0\t3\tflat", 3, "word number 2"),
        ("conll2005", "\t(A1*\n", "\n", 3, "6 columns.*have 7"),
        ("props", "\n\n-\n-\n", "\n-\n-\n", 5, "missing blank line"),
        ("conll2009", "2\t2\tOBJ", "9\t2\tOBJ", 3, "HEAD is '9'"),
        ("conll2009", "1\tOtters", "My corpus\n1\tOtters", 1, "expects the columns ID FORM"),
        ("conll2009", "2\tneed", "2\t", 2, "cell is empty"),
        ("conll2009", "2\tneed", "2.0\tneed", 2, "word number 2"),
        ("up1", "Y\tswim.01", "Y\t_", 3, "0 predicate"),
        ("up2", "A0:1-1", "A0:1-9", 6, "from 1 to 5"),
        ("up2", "A0:1|", "A0:|", 6, "like A0:1"),
        ("united:readme", "I-agent", "agent", 4, "no BIO tag"),
        ("jsonl", '"frames":[]}', '"frames":[', 2, "not valid JSON"),
        ("jsonl", '"head":0', '"head":2', 1, "outside the sentence"),
        ("allennlp", '"B-V","O"', '"B-V"', 1, "2 entries for 3 words"),
        ("srl-s2s", '"AM-TMP)",', "", 4, "do not balance"),
    ],
)
def test_damage_is_placed_and_named(files, read_text, name, old, new, line, cause):
    assert old in files[name]
    with pytest.raises(FormatError, match=rf"corpus.txt:{line}: .*{cause}"):
        read_text(files[name].replace(old, new, 1))


def test_the_wrong_format_names_the_columns(read_text):
    with pytest.raises(FormatError, match=r"corpus.txt:1: .*CoNLL-2009 expects .* FILLPRED PRED"):
        read_text("The cat sat.\n", "CoNLL-2009")
    with pytest.raises(FormatError, match=r"corpus.txt:2: no corpus format"):
        read_text("\nThe cat sat.\n")


def test_an_endless_sentence_is_refused_at_the_limit():
    lines = (f"{number}\tx\t_\t_\t_\t_\t0\t_\t_\t_" for number in range(1, 10**9))
    with pytest.raises(FormatError, match=rf":{limits.MAX_WORDS_PER_SENTENCE + 1}: .*limit"):
        list(formats.parse(lines))
    with pytest.raises(FormatError, match="limit"):
        list(formats.parse(("# comment" for _ in range(10**9)), "conllu"))


def test_pharaoh_links(tmp_path):
    path = tmp_path / "links"
    path.write_text("10-1 2-0 1p2\n\n0-0\n")
    links = list(pharaoh.read_links(path))
    assert links[:2] == [({(10, 1), (2, 0)}, {(1, 2)}), (set(), set())]
    pharaoh.write_links([*links[:2], [(0, 0)]], path)
    assert path.read_text() == "1?2 2-0 10-1\n\n0-0\n"
    path.write_text("0-0\n0:1\n")
    with pytest.raises(FormatError, match="links:2: '0:1'"):
        list(pharaoh.read_links(path))
