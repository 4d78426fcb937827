"""The pipeline and the commands, with tiny models unless a test says otherwise."""

import json

import pytest
from tiny_models import labelled, toy_corpus

import hf_srl
from hf_srl import formats
from hf_srl.cli import open_corpus, projecting
from hf_srl.cli.main import main
from hf_srl.errors import SrlError
from hf_srl.projection.corpus_translator import CorpusTranslator


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Writes the files named by keywords, runs a command there, and gives status and output."""
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        capsys.readouterr()
        return main(command.split()), *capsys.readouterr()

    return run


def test_the_default_pipeline_gives_a_labelled_german_record():
    translate = hf_srl.pipeline("srl-translate")
    (record,) = translate("The cat chased a mouse.")
    (frame,) = record["frames"]
    assert (record["lang"], frame["sense"], record["dropped"]) == ("de", "chase.01", [])
    spans = {a["role"]: record["text"][a["char_start"] : a["char_end"]] for a in frame["arguments"]}
    assert spans == {"ARG0": "Die Katze", "ARG1": "eine Maus"}
    assert record["source"]["text"] == "The cat chased a mouse."
    results = translate(["", "Ada left. Bo stayed.", "Oh!"], tgt_lang="fr")
    assert [[r["lang"] for r in records] for records in results] == [[], ["fr", "fr"], ["fr"]]
    with pytest.raises(SrlError, match="not a language code"):
        translate("Ada left.", tgt_lang="klingonese")
    with pytest.raises(SrlError, match="in 'de' already"):
        translate("Die Katze hat gestern eine kleine Maus gejagt.")


def test_translate_writes_json_lines_and_nothing_else(run, toy_tagger, tiny_marian, tiny_encoder):
    models = f"--model {toy_tagger} --translator {tiny_marian} --aligner {tiny_encoder}"
    status, out, err = run(f"translate -i in --tgt-lang es {models}", **{"in": "Ada swam.\n\n"})
    (record,) = map(json.loads, out.splitlines())
    assert (status, err, record["text"]) == (0, "", "Ada nado.")
    assert record["source"]["frames"][0]["sense"] == "swim.01"


def test_align_keeps_blank_lines_and_scores_itself(run, tiny_encoder, tmp_path):
    status, out, _ = run(
        f"align a b -o links --gold gold --aligner {tiny_encoder}",
        a="\ufeffThe cat\r\n\r\nAda\tswam\r\n",
        b="The cat\ndog\nAda swam\n\n",
        gold="0-0 1-1\n\n0-0 1-1\n",
    )
    assert (status, (tmp_path / "links").read_text()) == (0, "0-0 1-1\n\n0-0 1-1\n")
    assert "alignment error 0.00" in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("align one two", "1 sentences in one, but more in two"),
        ("align one missing", "Cannot read missing"),
        ("align one one --gold two", "two:1:"),
        ("align one one --mode t2s", "'xsrl'"),
        ("project one two --tgt-lang de", "1 sentences in one, but more in two"),
        ("project one one --tgt-lang nonsense", "not a language code"),
        ("project one --links two --tgt-lang de", "TARGET"),
        ("project one one --tgt-lang de --no-filters", "'xsrl'"),
        ("project one one --tgt-lang de --report no/such.json", "folder does not exist"),
    ],
)
def test_mistakes_get_one_message_and_no_file(run, tmp_path, command, message):
    status, _, err = run(f"{command} -o out.jsonl", one="Ada swam .\n", two="Ja .\nNein .\n")
    assert (status, err.count("\n")) == (1, 1)
    assert message in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one", "two"]


def test_project_takes_links_and_reports_by_reason_and_label(run, tiny_encoder, tmp_path):
    source = labelled("She bought bread .", (1, "buy.01", {"ARG0": (0, 1, 0), "ARG1": (2, 3, 2)}))
    formats.write([source], tmp_path / "en.jsonl")
    options = f"--tgt-lang es --links links --report r.json --aligner {tiny_encoder}"
    status, _, err = run(
        f"project en.jsonl es -o out.txt --to xsrl {options}", es="Compró el pan .", links="1-0 2-2"
    )
    (result,) = formats.read(tmp_path / "out.txt", "xsrl")
    assert (status, [(a.role, a.head) for a in result.frames[0].arguments]) == (0, [("ARG1", 2)])
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["roles"]["ARG0"]["dropped"] == {"unaligned": 1}
    assert report["arguments"]["percent_kept"] == 50
    assert "unaligned" in err


@pytest.mark.parametrize("method", ["default", "xsrl"])
@pytest.mark.parametrize("line", ["The cat chased the mouse.\n", "The cat chased the mouse .\n"])
def test_project_labels_plain_parallel_text(run, toy_tagger, tiny_encoder, method, line):
    models = f"--model {toy_tagger} --aligner {tiny_encoder} --method {method}"
    status, out, _ = run(f"project a a --tgt-lang de --save-source en.jsonl {models}", a=line)
    (frame,) = json.loads(out)["frames"]
    assert (status, [a["head"] for a in frame["arguments"]]) == (0, [1, 4])
    assert next(formats.read("en.jsonl")).frames[0].sense == "chase.01"


def test_project_clears_the_targets_own_frames(run, tiny_encoder, tmp_path):
    formats.write([labelled("Ada swam .", (1, "swim.01", {}))], tmp_path / "en.jsonl")
    formats.write([labelled("Ada swam .", (0, "old.01", {}))], tmp_path / "de.jsonl")
    _, out, _ = run(f"project en.jsonl de.jsonl --tgt-lang de --aligner {tiny_encoder}")
    record = json.loads(out)
    assert (record["lang"], [frame["sense"] for frame in record["frames"]]) == ("de", ["swim.01"])


@pytest.fixture
def interrupted(monkeypatch):
    """Makes blocks of one sentence, and stops the second. Gives the list of blocks translated."""
    blocks, translate = [], CorpusTranslator.translate

    def counted(self, sources, *args, **options):
        blocks.append(sources)
        if len(blocks) == 2:
            raise KeyboardInterrupt
        return translate(self, sources, *args, **options)

    monkeypatch.setattr(projecting, "BLOCK_SENTENCES", 1)
    monkeypatch.setattr(CorpusTranslator, "translate", counted)
    return blocks


CORPUS = [s for s in toy_corpus() if s.words[-3:] in (["dog", "swam", "."], ["Ada", "swam", "."])]
CORPUS += [toy_corpus()[2]]
SPANISH = ["El perro nado.", "Ada nado.", "El gato cazo al raton."]


def test_translating_a_corpus_resumes(run, interrupted, tiny_marian, tiny_encoder, tmp_path):
    formats.write(CORPUS, tmp_path / "en.jsonl")
    models = f"--translator {tiny_marian} --aligner {tiny_encoder}"
    command = f"project en.jsonl --tgt-lang es -o es.jsonl {models}"
    assert run(command)[0] == 130
    assert not (tmp_path / "es.jsonl").exists()
    assert (run(command)[0], len(interrupted)) == (0, 4)
    assert [sentence.text for sentence in formats.read("es.jsonl")] == SPANISH


def test_xsrl_open_resumes_and_loads(run, interrupted, tiny_marian, tiny_encoder, monkeypatch):
    monkeypatch.setattr(open_corpus, "load_splits", lambda *_: {"train": CORPUS})
    models = f"--translator {tiny_marian} --aligner {tiny_encoder}"
    command = f"data prepare xsrl_open en es -o built {models}"
    assert run(command)[0] == 130
    assert (run(command)[0], len(interrupted)) == (0, 4)
    english, spanish = (hf_srl.load_dataset("built", lang)["train"] for lang in ("en", "es"))
    assert list(spanish["text"]) == SPANISH
    assert [row["source"]["words"] for row in spanish] == list(english["words"])


def test_download_loads_all_that_the_pipelines_need(run, toy_tagger, tiny_marian, tiny_encoder):
    models = f"--model {toy_tagger} --translator {tiny_marian} --aligner {tiny_encoder}"
    status, out, _ = run(f"download --tgt-lang es {models}")
    assert (status, out.count("Ready")) == (0, 3)
