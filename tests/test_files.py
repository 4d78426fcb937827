import gzip

import pytest

from hf_srl import limits
from hf_srl.errors import SrlError
from hf_srl.files import atomic_output, read_lines


def test_lines_cross_chunks_and_end_only_at_newlines(tmp_path):
    lines = ["é\u2028\x85" * 30_000, "", "b"] * 3
    (tmp_path / "a").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert list(read_lines(tmp_path / "a")) == lines


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a", "a\nb\ncafé\n".encode("latin-1"), "a:3: this is not UTF-8"),
        ("a", "a".encode("utf-16-le"), "a:1: this is not UTF-8"),
        ("a.gz", b"plain", "a.gz:1: the gzip data is damaged"),
        ("a.gz", gzip.compress(b"a\n" * 99, mtime=0)[:-9], "damaged"),
        ("a", None, "Cannot read .*No such file"),
    ],
)
def test_unreadable_files(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(SrlError, match=cause):
        list(read_lines(tmp_path / name))


def test_limits_on_lines_and_decompression(tmp_path, monkeypatch):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a\n" + b"x" * (limits.MAX_LINE_CHARACTERS + 1)))
    with pytest.raises(SrlError, match=r"a.gz:2: the line is longer"):
        list(read_lines(tmp_path / "a.gz"))
    monkeypatch.setattr(limits, "MAX_DECOMPRESSED_SIZE", 2**20)
    with pytest.raises(SrlError, match="expands to more than"):
        list(read_lines(tmp_path / "a.gz"))


def test_a_flood_of_blank_lines_is_refused(tmp_path):
    (tmp_path / "a").write_text("\n" * 2 * limits.MAX_BLANK_LINES)
    with pytest.raises(SrlError, match="blank lines in a row"):
        list(read_lines(tmp_path / "a"))


def test_an_interrupted_write_changes_nothing(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_output(tmp_path / "a") as file:
        file.write("new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_replacing_keeps_links_and_permissions(tmp_path):
    (tmp_path / "a").touch(0o600)
    (tmp_path / "link").symlink_to("a")
    with atomic_output(tmp_path / "link") as file:
        file.write("new")
    assert ((tmp_path / "a").read_text(), (tmp_path / "a").stat().st_mode & 0o777) == ("new", 0o600)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SrlError, match=r"Cannot write .*b/a"), atomic_output(tmp_path / "b" / "a"):
        pass
