import json
import re
import subprocess
import sys

import pytest
from tiny_models import labelled

from hf_srl import formats
from hf_srl.analysis import attention, similarity, view
from hf_srl.annotation import Argument, Dropped, Frame, Sentence
from hf_srl.cli.main import main
from hf_srl.errors import SrlError

SALE = labelled("Ann sold ripe figs", (1, "sell.01", {"A0": (0, 1, 0), "A1": (2, 4, 3)}))


def lines(markup, kind="words"):
    """Each line's text, with brackets round its labels and stars round its heads."""
    found = re.findall(rf'<div class="{kind}"[^>]*>(.*?)</div>', str(markup))
    marked = (re.sub("<small>(.*?)</small>", r"[\1]", re.sub("</?b>", "*", line)) for line in found)
    return [re.sub("<.*?>", "", line) for line in marked]


def test_spans_heads_and_meanings(frame_files):
    assert lines(view(SALE)) == ["Ann[A0] sold ripe *figs*[A1]"]
    assert lines(view(SALE, frame_files)) == [
        "Ann[A0: seller] sold ripe *figs*[A1: thing &lt;i&gt;sold]"
    ]


def test_whatever_a_pipeline_returns_shows_in_a_notebook():
    record = SALE.to_record()
    shown = {view(x)._repr_html_() for x in (record, [record], [[record], []], iter([SALE]))}
    assert len(shown) == 1


def test_overlaps_get_their_own_line_and_unspaced_text_stays_so():
    frame = Frame(1, None, [Argument("A0", head=0), Argument("A1", head=1)])
    sentence = Sentence(["玛丽", "买"], [frame], text="玛丽买", offsets=[(0, 2), (2, 3)])
    assert lines(view(sentence)) == ["玛丽[A0]买", "玛丽买[A1]"]


def test_reordered_frames_link_to_their_own_source():
    source = labelled(
        "Ann sold Bo sold figs",
        (1, "sell.01", {"A0": (0, 1, 0)}),
        (3, "sell.01", {"A0": (2, 3, 2), "A1": (4, 5, 4)}),
    )
    target = labelled(
        "BO VERKAUFTE ANN VERKAUFTE",
        (1, "sell.01", {"A0": (0, 1, 0)}),
        (3, "sell.01", {"A0": (2, 3, 2)}),
        source=source,
        dropped=[Dropped("unaligned", 3, "sell.01", "A1", 4, 5, 4)],
    )
    target.frames[0].source_predicate, target.frames[1].source_predicate = 3, 1
    page = str(view(target))
    assert re.findall("<bdi>(.*?)</bdi>", page) == ["Ann", "ANN", "Bo", "BO", "figs"]
    assert lines(page, "gap") == ["dropped: unaligned"]


def test_the_page_grows_linearly_with_a_sentence():
    def size(length):
        frames = [Frame(p, "x.01", [Argument("A1", p + 1, length)]) for p in range(0, length, 5)]
        return len(str(view(Sentence(["word"] * length, frames))))

    assert size(4000) < 4.3 * size(1000)


def test_the_similarity_plot(tiny_encoder, tmp_path):
    from hf_srl.projection import Aligner

    aligner = Aligner(tiny_encoder, runtime="fp32")
    matrix = similarity("Ada swam.", ["Ada", "swam", "."], aligner)
    assert matrix.outlined == [(0, 0), (1, 1), (2, 2)]
    assert matrix.values[1][1] == pytest.approx(1, abs=1e-4)
    for name, start in {"a.png": b"\x89PNG", "a.svg": b"<?xml", "a.pdf": b"%PDF"}.items():
        matrix.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    matrix.rows[0] = "书"
    with pytest.raises(SrlError, match="would show boxes"):
        matrix.save(tmp_path / "b.png")
    assert not (tmp_path / "b.png").exists()
    with pytest.raises(SrlError, match="1 to 300 tokens"):
        similarity("", "Ada", aligner)


def test_the_attention_plot(tmp_path, capsys):
    from hf_srl.models.seq2seq.configuration import CopySeq2SeqConfig
    from hf_srl.models.seq2seq.modeling import CopySeq2Seq
    from hf_srl.models.seq2seq.vocabulary import Vocabulary

    vocabulary = Vocabulary(["V", "ARG0"], [], ["the", "cat"])
    sizes = {"embedding_size": 8, "encoder_size": 8, "decoder_size": 8}
    model = CopySeq2Seq(CopySeq2SeqConfig(vocab_size=len(vocabulary), **sizes))
    model.vocabulary = vocabulary
    model.save_pretrained(tmp_path)
    command = ["plot", "attention", str(tmp_path), "Ada swam.", "--lang", "en", "--json"]
    assert main([*command, "--predicate", "swam", "-o", str(tmp_path / "a.html")]) == 0
    matrix = json.loads(capsys.readouterr().out)
    assert matrix["columns"][:4] == ["Ada", "<PRED>", "swam", "."]
    assert list(map(sum, matrix["values"])) == pytest.approx([1] * len(matrix["rows"]))
    assert "&lt;PRED&gt;" in (tmp_path / "a.html").read_text()
    with pytest.raises(SrlError, match="Give its number"):
        attention(model, "go go", "go", "en")
    with pytest.raises(SrlError, match="translates into nothing"):
        attention(model, "Ada swam.", 1, "en", "de")


MARKUP = "<img/src=x/onerror=document.title='run'></text></svg>$\\frac$&amp;"


def test_pages_show_markup_as_text_and_load_nothing(tab, tmp_path):
    gold = labelled(f"{MARKUP} sold 书", (1, MARKUP, {"<i>$\\x$": (0, 1, 0)}), id=MARKUP)
    system = labelled(f"{MARKUP} sold 书", (1, "<u>", {"<s>": (0, 1, 0)}), lang=f'">{MARKUP}')
    system.source, system.dropped = gold, [Dropped(MARKUP, 1)]
    files = [str(tmp_path / name) for name in ("<b>gold.jsonl", "<b>system.jsonl")]
    for sentence, path in zip((gold, system), files, strict=True):
        formats.write([sentence], path)
    for command in (
        ["view", files[1]],
        ["report", *files],
        ["stats", *files],
        ["agreement", *files],
    ):
        page = tmp_path / f"{command[0]}.html"
        assert main([*command, "-o", str(page)]) == 0
        tab.requested.clear()
        tab.goto(page.as_uri())
        assert tab.requested == [page.as_uri()]
        assert tab.locator("img, i, u, s, script, link, h1 b, th b").count() == 0
        assert ("<b>gold" if command[0] == "agreement" else MARKUP) in tab.text_content("body")
        assert not re.search(r'(?:src|href)="(?!#|data:)', page.read_text())


def test_commands_that_draw_no_plot_load_no_heavy_library(tmp_path):
    formats.write([SALE], path := tmp_path / "a.jsonl")
    commands = [["view", str(path), "-o", str(tmp_path / "a.html")], ["stats", str(path)]]
    program = (
        "import json, sys; from hf_srl.cli.main import main; "
        "assert not any(map(main, json.loads(sys.argv[1]))); "
        "sys.exit(' '.join({'torch', 'numpy', 'matplotlib', 'nltk'} & set(sys.modules)) or 0)"
    )
    run = subprocess.run([sys.executable, "-c", program, json.dumps(commands)], capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
