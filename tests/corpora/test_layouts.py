"""Each corpus is found and read as its publisher lays it out."""

import pytest
from corpus_files import conll2009, conll2012, put, tabbed, treebank, xsrl, xsrl_release

from hf_srl import SrlError
from hf_srl.annotation import Argument
from hf_srl.corpora import config_names, load_dataset, load_sentences, load_splits

PROPS = "- (A0*)\nswim (V*)\n\n"


def subjects(name, config, folder):
    splits = load_splits(name, config, folder)
    return {split: [s.words[0] for s in sentences] for split, sentences in splits.items()}


def test_conll2005_merged(tmp_path):
    for name in ("train-set", "dev-set", "test.wsj", "test.brown"):
        put(tmp_path / "x" / f"{name}.gz", f"{name} NNS (S* * - (A0*)\nswim VBP *) * swim (V*)\n")
    assert subjects("conll2005", None, tmp_path) == {
        "train": ["train-set"],
        "validation": ["dev-set"],
        "test": ["test.wsj"],
        "test_brown": ["test.brown"],
    }


def test_conll2005_layers(tmp_path):
    release = tmp_path / "conll05st-release"
    for section in ("train.03", "train.02", "devel.24"):
        folder = release / section.partition(".")[0]
        put(folder / "props" / f"{section}.props.gz", PROPS * 2)
        put(folder / "words" / f"{section}.words.gz", f"{section}\nswim\n\n#\nswim\n")
    assert subjects("conll2005", None, tmp_path) == {
        "train": ["train.02", "#", "train.03", "#"],
        "validation": ["devel.24", "#"],
    }
    row = load_dataset("hf_srl/conll2005", data_dir=tmp_path, split="dev")[0]
    assert row["frames"][0]["arguments"][0]["text"] == "devel.24"

    words = put(release / "devel" / "words" / "devel.24.words.gz", "a\nb\n\nc\n")
    with pytest.raises(SrlError, match="do not line up from sentence 2"):
        load_dataset("hf_srl/conll2005", data_dir=tmp_path)
    words.unlink()
    with pytest.raises(SrlError, match=r"has no devel\.24\.words\.gz"):
        load_splits("conll2005", data_dir=tmp_path)


def test_conll2009(tmp_path):
    english = tmp_path / "2009_conll_p2" / "data" / "CoNLL2009-ST-English"
    names = ["English-train", "English-development", "evaluation-English", "evaluation-English-ood"]
    for name in names:
        put(english / f"CoNLL2009-ST-{name}.txt", conll2009(name))
    put(tmp_path / "2009_conll_p1" / "conll2009-st-german-train.TXT", conll2009("Otter"))
    assert config_names("conll2009", tmp_path) == ["en", "de"]
    found = subjects("conll2009", "en", tmp_path)
    assert found == {s: [n] for s, n in zip(found, names, strict=True)}
    assert list(found) == ["train", "validation", "test", "test_ood"]
    (german,) = load_sentences("conll2009", "DE", data_dir=tmp_path)
    assert (german.id, german.lang, german.head_convention) == ("train-0", "de", "function")
    assert german.frames[0].arguments == [Argument("A0", head=0)]


def test_conll2012_takes_each_document_once(tmp_path):
    def document(release, split, name):
        path = f"{release}/data/{split}/data/english/annotations/nw/wsj/00/{name}"
        put(tmp_path / path, conll2012(f"{release[-2:]}-{split}"))

    document("conll-2012/v4", "train", "a.v4_gold_conll")
    document("conll-2012/v4", "train", "a.v4_auto_conll")
    document("conll-2012/v4", "train", "a.v4_gold_skel")
    document("conll-2012/v9", "test", "b.v4_gold_conll")
    assert subjects("conll2012", None, tmp_path) == {"train": ["v4-train"], "test": ["v9-test"]}
    document("conll-2012/v4", "test", "b.v4_gold_conll")
    assert subjects("conll2012", "en", tmp_path)["test"] == ["v4-test"]

    document("ontonotes-5.0", "test", "b.gold_conll")
    document("ontonotes-5.0", "conll-2012-test", "b.gold_conll")
    assert subjects("conll2012", "en", tmp_path / "ontonotes-5.0") == {
        "test": [".0-conll-2012-test"],
        "test_full": [".0-test"],
    }
    with pytest.raises(SrlError, match="more than one release"):
        load_splits("conll2012", "en", tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        "DE/dev.conll",
        "X-SRL_Gold_DE.dev.conll",
        "en-de/xsrl.development.de.conll09.gz",
        "Dev/GermanSRL.txt",
    ],
)
def test_xsrl_matches_language_and_split_anywhere_in_the_path(tmp_path, name):
    put(tmp_path / "release" / name, xsrl("Otter"))
    put(tmp_path / "release" / "docs" / "README.txt", "Read me.")
    assert subjects("xsrl", None, tmp_path / "release") == {"validation": ["Otter"]}
    assert config_names("xsrl", tmp_path / "release") == ["de"]


def test_xsrl_translations_share_ids_only_with_their_own_source(tmp_path):
    def ids(lang, split):
        return [s.id for s in load_sentences("xsrl", lang, split, tmp_path / "x")]

    data = xsrl_release(tmp_path / "x") / "data"
    assert ids("de", "train") == ids("en", "train") == ["train-0", "train-1"]
    put(data / "de" / "test.conll", xsrl("Otter"))
    assert ids("de", "test") == ["test-de-0"]
    put(data / "de" / "test.conll.id_ref", "1\t5\tOtter swim\n")
    assert ids("de", "test") == ["test-1"]
    put(data / "de" / "test.conll.id_ref", "0\t5\ta\n1\t5\tb\n")
    with pytest.raises(SrlError, match="one line for each sentence"):
        ids("de", "test")


def test_united_by_language_and_unit(tmp_path):
    header = "# document_id = 7\n# sentence_id = 2\n"
    for lang, name in (("EN", "train"), ("FR", "train.extra")):
        span = tabbed("0 Otters otter _ B-agent", "1 swim swim MOVE B-V")
        put(tmp_path / lang / "span" / f"{name}.conllu", header + span)
        put(tmp_path / lang / "dependency" / f"{name}.conllu", header + span.replace("B-", ""))
    (english,) = load_sentences("united_srl", "en_span", "train", tmp_path)
    (french,) = load_sentences("united_srl", "fr-dependency", "train.extra", tmp_path)
    assert (english.id, french.id, french.lang) == ("7:2", "7:2", "fr")
    assert english.frames[0].arguments == [Argument("agent", 0, 1)]
    assert french.frames[0].arguments == [Argument("agent", head=0)]


def test_up2_is_joined_with_its_treebank(tmp_path):
    header = "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n# sent_id = d-1\n"
    rows = tabbed("1 _ _ _", "2 _ _ _", "3 swim.01 A0:2 A0:1-2")
    put(tmp_path / "up" / "de_gsd-up-dev.conllup", header + rows)
    with pytest.raises(SrlError, match=r"Put de_gsd-ud-dev\.conllu from UD 2\.9"):
        load_splits("up", "v2_de_gsd", tmp_path)
    put(tmp_path / "ud" / "de_gsd-ud-dev.conllu", treebank("d", "Die Otter schwimmen"))
    (row,) = load_dataset("hf_srl/up", "v2_de_gsd", tmp_path)["validation"]
    assert (row["lang"], row["frames"][0]["arguments"][0]["text"]) == ("de", "Die Otter")
    with pytest.raises(SrlError, match="It has files for: v2_de_gsd"):
        load_splits("up", "de", tmp_path)


def test_copies_are_tolerated_and_rival_files_are_not(tmp_path):
    name = "CoNLL2009-ST-English-train.txt"
    for path in (f"a/{name}", f"a/{name}.gz", f"b/{name}"):
        put(tmp_path / path, conll2009("Otters"))
    put(tmp_path / "__MACOSX" / name, "junk")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert subjects("conll2009", "en", tmp_path) == {"train": ["Otters"]}
    put(tmp_path / "b" / name, conll2009("Seals"))
    with pytest.raises(SrlError, match="could be meant, and they differ"):
        load_splits("conll2009", "en", tmp_path)


def test_real_trial_files(public_data):
    folder = public_data / "format-samples"
    assert load_dataset("hf_srl/conll2009", "en", folder).num_rows == {"trial": 18}
    assert load_dataset("hf_srl/xsrl", "es", folder).num_rows == {"trial": 5}


def test_real_universal_propositions(public_data):
    folder = public_data / "up1"
    assert config_names("up", folder) == ["en", "de", "fr", "es", "zh", "it", "fi"]
    for config, folder in (("de", public_data / "up1"), ("v2_de_gsd", public_data / "up2")):
        rows = load_dataset("hf_srl/up", config, folder, split="validation")
        assert len(set(rows["id"])) == len(rows) == 799
        assert rows[0]["words"][0] == "Manasse"
