import pytest
from corpus_files import EWT_ROLES, EWT_TREES, archive, propbank, put, treebank

from hf_srl import SrlError, formats
from hf_srl.annotation import Argument
from hf_srl.corpora import load_dataset, load_sentences, load_splits

SENTENCES = ("The otters swim", "Otters swim", "All the otters swim")
SKELETON = "data/google/ewt/email/00/a.xml.gold_skel"


def sources(folder, labelled=SENTENCES, trees=SENTENCES):
    put(folder / "propbank-release" / SKELETON, propbank("a.xml", *labelled))
    unlabelled = treebank("email-b", "Seals swim")
    put(folder / "en_ewt-ud-dev.conllu", unlabelled + treebank("email-a", *trees))
    return folder


def test_join_gives_words_heads_and_verbs(tmp_path):
    first, *rest = load_sentences("ewt", data_dir=sources(tmp_path))
    assert (first.id, first.text, len(rest)) == ("email-a-1", "The otters swim", 2)
    assert (first.lemmas[1], first.upos[1], first.head_convention) == ("otter", "NOUN", "content")
    assert first.frames[0].arguments == [Argument("ARG0", 0, 2, 1)]
    assert first.frames[0].is_verb


def test_a_surplus_sentence_does_not_shift_the_others(tmp_path):
    sentences = load_sentences("ewt", data_dir=sources(tmp_path, labelled=SENTENCES[::2]))
    assert [sentence.id for sentence in sentences] == ["email-a-1", "email-a-3"]


def test_another_tokenisation_is_refused(tmp_path):
    sources(tmp_path, trees=("The sea otters swim", *SENTENCES[1:]))
    with pytest.raises(SrlError, match=r"email-a-1.*r2\.7"):
        list(load_sentences("ewt", data_dir=tmp_path))


def test_missing_documents_are_not_dropped_silently(tmp_path):
    sources(tmp_path)
    many = "".join(treebank(f"email-{n}", "Seals swim") for n in range(30))
    put(tmp_path / "en_ewt-ud-dev.conllu", many)
    with pytest.raises(SrlError, match="no PropBank file"):
        list(load_sentences("ewt", data_dir=tmp_path))


def test_joined_files_must_line_up(tmp_path):
    put(tmp_path / "dev.gold_conll.gz", propbank("a.xml", *SENTENCES, words=True))
    put(tmp_path / "dev.conllu.gz", treebank("email-a", *SENTENCES[:2]))
    with pytest.raises(SrlError, match="has a sentence 3"):
        list(load_sentences("ewt", data_dir=tmp_path))


@pytest.fixture
def github(hub):
    hub.downloads[EWT_ROLES] = archive({f"release/{SKELETON}": propbank("a.xml", *SENTENCES)})
    for split in ("train", "dev", "test"):
        text = treebank("email-a", *SENTENCES)
        hub.downloads[f"{EWT_TREES}/en_ewt-ud-{split}.conllu"] = text.encode()
    return hub


def test_download_is_pinned_and_happens_once(github):
    assert load_dataset("hf_srl/ewt").num_rows == {"train": 3, "validation": 3, "test": 3}
    assert next(iter(load_dataset("hf_srl/ewt", split="test", streaming=True)))["lang"] == "en"
    assert sorted(github.requests) == sorted(f"GET {path}" for path in github.downloads)


def test_a_broken_download_is_not_kept(github):
    github.truncate_downloads = True
    with pytest.raises(SrlError, match=r"Cannot download .*data_dir"):
        load_splits("ewt")
    github.truncate_downloads = False
    assert len(list(load_sentences("ewt", split="train"))) == 3


def test_offline_mode_downloads_nothing(github, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(SrlError, match="HF_HUB_OFFLINE"):
        load_splits("ewt")
    assert not github.requests


@pytest.mark.parametrize(
    ("split", "name", "size"),
    [("train", "train", 12542), ("validation", "dev", 1974), ("test", "test", 2062)],
)
def test_the_join_of_the_real_sources_equals_the_joined_files(public_data, split, name, size):
    folder = public_data / "ewt"
    rows = zip(
        load_sentences("ewt", split=split, data_dir=folder / "sources"),
        formats.read(folder / f"{name}.gold_conll.gz"),
        formats.read(folder / f"{name}.conllu.gz"),
        strict=True,
    )
    count = 0
    for sentence, roles, tree in rows:
        count += 1
        assert (sentence.id, sentence.words, sentence.parents) == (
            tree.id,
            roles.words,
            tree.parents,
        )
        for frame in sentence.frames:
            frame.is_verb = None
            for argument in frame.arguments:
                assert argument.start <= argument.head < argument.end
                argument.head = None
        assert sentence.frames == roles.frames
    assert count == size
