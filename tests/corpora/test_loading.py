import os
import pickle
from dataclasses import fields

import pytest
from corpus_files import put, tabbed, xsrl, xsrl_release

from hf_srl import FormatError, SrlError
from hf_srl.annotation import Argument, Dropped, ExtraRow, Frame, Sentence
from hf_srl.corpora import load_dataset, load_sentences, load_splits, save_dataset
from hf_srl.corpora.schema import SCHEMA


@pytest.fixture
def release(tmp_path):
    return xsrl_release(tmp_path / "release")


def test_the_schema_has_every_field_of_a_record():
    def names(kind):
        return {field.name for field in fields(kind)}

    frame = SCHEMA.field("frames").type.value_type
    assert names(Sentence) == set(SCHEMA.names)
    assert names(Frame) == set(frame.names)
    assert names(Argument) <= set(frame.field("arguments").type.value_type.names)
    assert names(Dropped) == set(SCHEMA.field("dropped").type.value_type.names)


def test_a_stored_sentence_loses_nothing(tmp_path):
    source = next(load_sentences("sample", "en"))
    frame = Frame(1, "go.01", [Argument("A0", head=0, score=0.1)], 0.3, True, [1, 2], verb_spans=[])
    sentence = Sentence(
        ["a", "b", "c"],
        [frame],
        source=source,
        dropped=[Dropped("unaligned", 2, role="ARG1")],
        columns={"feats": ["x", "y", "z"]},
        extra_rows=[ExtraRow(0, ["1-2", "ab"])],
    )
    save_dataset({"de": {"train": [sentence]}}, tmp_path / "mine")
    assert list(load_sentences(tmp_path / "mine")) == [sentence]
    assert Sentence.from_record(load_dataset(tmp_path / "mine")["train"][0]) == sentence


def test_changed_files_never_give_stale_rows(release, capfd):
    assert load_dataset("hf_srl/xsrl", "de", release)["train"][0]["words"][0] == "de-train"
    path = release / "data" / "de" / "train.conll"
    before = path.stat()
    put(path, xsrl("de-fresh", "Otters"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load_dataset("hf_srl/xsrl", "de", release)["train"][0]["words"][0] == "de-fresh"
    assert capfd.readouterr() == ("", "")


def test_streaming_gives_the_same_rows_lazily(release):
    rows = load_dataset("hf_srl/xsrl", "de", release)
    stream = load_dataset("hf_srl/xsrl", config="de", data_dir=release, streaming=True)
    assert list(stream) == ["train", "validation", "test"]
    assert list(pickle.loads(pickle.dumps(stream["test"]))) == rows["test"].to_list()
    put(release / "data" / "de" / "train.conll", xsrl(*["Otters"] * 3000) + "damage\n")
    stream = load_dataset("hf_srl/xsrl", "de", release, split="train", streaming=True)
    assert next(iter(stream))["id"] == "train-de-0"


def test_split_expressions(release):
    rows = load_dataset("hf_srl/xsrl", "de", release, split="train[:1]+dev")
    assert list(rows["id"]) == ["train-0", "validation-0", "validation-1"]


def test_data_files_with_any_names(tmp_path):
    for name in ("a1", "a2", "b"):
        put(tmp_path / name, xsrl(name))
    rows = load_dataset("hf_srl/xsrl", "fr", tmp_path, {"train": "a*", "test": [tmp_path / "b"]})
    assert [row["words"][0] for row in rows["train"]] == ["a1", "a2"]
    assert rows["test"][0]["lang"] == "fr"


def test_a_single_file_is_a_dataset(tmp_path):
    rows = load_dataset(put(tmp_path / "mine.conll", xsrl("Otters")))
    assert rows["data"][0]["frames"][0]["sense"] == "swim.01"


def test_a_damaged_file_gives_its_own_error(release):
    put(release / "data" / "de" / "dev.conll", xsrl("Otters") + tabbed("1 short row"))
    with pytest.raises(FormatError, match=r"dev\.conll:4: "):
        load_dataset("hf_srl/xsrl", "de", release)
    put(release / "data" / "de" / "dev.conll", "")
    with pytest.raises(SrlError, match=r"dev\.conll holds no sentences"):
        load_dataset("hf_srl/xsrl", "de", release)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hf_srl/conll209"], "Did you mean 'conll2009'"),
        (["hf_srl/conll2009", "en"], "needs a licence from the LDC.*data_dir"),
        (["hf_srl/xsrl"], "Name one of: en, de, fr, es"),
        (["hf_srl/xsrl", "it"], "no config 'it'"),
        (["hf_srl/xsrl", "de", "nowhere"], "nowhere is not a folder"),
        (["hf_srl/xsrl", "de", "."], r"Found no files of X-SRL \(de\).*It holds hf_srl/xsrl"),
        (["hf_srl/xsrl", "de", None, {"train": "none.conll"}], "Found no file"),
        (["hf_srl/xsrl_open", "de"], "hf-srl data prepare xsrl_open"),
        (["sample", "de", None, "a.conll"], "brings its own files"),
        (["hf_srl"], "holds no prepared dataset"),
        (["user/absent"], "Hub dataset user/absent.*404"),
    ],
)
def test_mistakes_are_named_at_once(arguments, message):
    with pytest.raises(SrlError, match=message):
        load_splits(*arguments)


def test_up_downloads_one_language_at_its_pinned_commit(hub):
    folder = "/UniversalPropositions/UP-1.0/raw/b955f2aa8295834fcd0256c131de641116a8443a/UP_German"
    for split in ("train", "dev", "test"):
        hub.downloads[f"{folder}/de-up-{split}.conllu"] = xsrl(split).encode()
    assert load_dataset("hf_srl/up", "de")["validation"][0]["words"] == ["dev", "swim"]
    with pytest.raises(SrlError, match=r"Cannot download .*UP_French.*404"):
        load_splits("up", "fr")
