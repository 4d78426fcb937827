import tarfile
from collections import Counter

import pytest

from hf_srl.annotation import Argument, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.lexicons import Alias, VerbAtlas, read_examples, read_rolesets

EXAMPLE = """<example><text>{}</text><propbank><rel relloc="{}">paddle off</rel>
<arg type="ARG0" start="{}" end="{}">{}</arg></propbank></example>"""
FRAME_FILE = f"""<?xml version="1.0"?>
<frameset><predicate lemma="paddle"><roleset id="paddle_off.02" name="leave by water">
<aliases><alias pos="v">paddle_off</alias></aliases>
<roles><role n="0" f="pag" descr="paddler"/><role n="m" f="loc" descr="water"/></roles>
{EXAMPLE.format("Sea otters want *PRO* to paddle off", "5 6", 0, 1, "Sea otters")}
{EXAMPLE.format("Now otters paddle off", "1 2", "?", "?", "otters")}
{EXAMPLE.format("otters and otters paddle off", "3 4", 1, 1, "otters")}
{EXAMPLE.format("*PRO* paddle off", "1 2", "?", "?", "*PRO*")}
</roleset></predicate></frameset>"""


@pytest.fixture
def frames(tmp_path):
    (tmp_path / "frames").mkdir()
    (tmp_path / "frames/paddle.xml").write_text(FRAME_FILE)
    return tmp_path / "frames"


def test_rolesets_from_a_folder_or_an_archive(frames, tmp_path):
    with tarfile.open(tmp_path / "frames.tar.gz", "w:gz") as archive:
        archive.add(frames, "frames")
    rolesets = read_rolesets(frames)
    assert read_rolesets(tmp_path / "frames.tar.gz") == rolesets
    roleset = rolesets["paddle_off.02"]
    assert roleset.aliases == (Alias("paddle_off", "v"),)
    assert [roleset.meaning(role) for role in ("R-A0", "ARGM-LOC", "A1")] == [
        "paddler",
        "water",
        None,
    ]


def test_examples_are_checked_against_their_text(frames):
    skipped = Counter()
    traced, mended = read_examples(frames, skipped)
    assert (traced.words[3:], traced.partial) == (["to", "paddle", "off"], True)
    assert traced.frames[0].predicate_words == [4, 5]
    assert (mended.frames[0].predicate, mended.frames[0].arguments) == (2, [Argument("ARG0", 1, 2)])
    assert skipped == {"a position that does not match the text": 1, "a trace as an argument": 1}


def test_missing_and_truncated_frame_files(frames):
    (frames / "paddle.xml").write_text(FRAME_FILE[:300])
    with pytest.raises(SrlError, match=r"paddle.xml:\d+: "):
        read_rolesets(frames)
    with pytest.raises(SrlError, match="Cannot read frame files"):
        read_rolesets(frames / "absent")


def test_the_release_is_read_despite_its_malformed_files(public_data):
    rolesets = read_rolesets(public_data / "lexicons/propbank-frames.tar.gz")
    assert len(rolesets) == 11_207
    assert rolesets["check.01"].meaning("ARG0") == "checker"


def test_verbatlas_converts_and_counts_the_rest(tmp_path):
    (tmp_path / "VA_frame_info.tsv").write_text("VerbAtlas 1.1.0\nva:1f\tROW\tAn agent ROWS\n")
    (tmp_path / "VA_frame_pas.tsv").write_text("VerbAtlas 1.1.0\nva:1f\tAgent\n")
    (tmp_path / "pb2va.tsv").write_text("VerbAtlas 1.1.0\npaddle.02>va:1f\tA0>Agent\n")
    atlas = VerbAtlas.load(tmp_path)
    arguments = [Argument(role, head=0) for role in ("R-ARG0", "ARG3", "ARGM-TMP")]
    sentence = Sentence(["a", "b"], [Frame(0, "paddle_off.02", arguments), Frame(1, "oar.01")])
    known, unknown = atlas.convert(sentence).frames
    assert (known.sense, unknown.sense, atlas.roles) == ("ROW", "oar.01", {"ROW": ["Agent"]})
    assert [a.role for a in known.arguments] == ["R-Agent", "ARG3", "ARGM-TMP"]
    assert "oar.01" in atlas.notes()[0] and "ARG3 of paddle_off.02" in atlas.notes()[1]
    with pytest.raises(SrlError, match="has no VA_frame_info"):
        VerbAtlas.load(tmp_path / "absent")
