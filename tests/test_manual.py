"""Runs the manual's examples: every block that is marked as ``python`` or ``sh``.

Each page runs from top to bottom, in a folder that holds invented files under the names that it
uses. Training is cut to one step. Examples that take hours or need a GPU are marked as ``text``.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
from corpus_files import (
    EWT_ROLES,
    EWT_TREES,
    ROOT,
    archive,
    conll2009,
    conll2012,
    propbank,
    put,
    tabbed,
    treebank,
    xsrl,
    xsrl_release,
)
from tiny_models import labelled

from hf_srl import formats
from hf_srl.cli.main import main
from hf_srl.corpora.sample import read_sample
from hf_srl.training.recipe import load_recipe
from hf_srl.training.run import train

BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(page.read_text(encoding="utf-8"))
]
UP = "/UniversalPropositions/UP-1.0/raw/b955f2aa8295834fcd0256c131de641116a8443a"


def write_corpora(*_):
    english, german = (list(islice(read_sample(lang), 4)) for lang in ("en", "de"))
    names = """en.jsonl fr.jsonl system.jsonl new.jsonl old.jsonl base.jsonl small.jsonl first.jsonl
        second.jsonl third.jsonl mine.jsonl generated.jsonl"""
    for name in names.split():
        formats.write(english, name)
    names = "gold.conll en.conll dev.gold_conll train.gold_conll.gz gold.props system.props"
    for name in names.split():
        formats.write(english, name, "conll2005" if name.endswith("props") else "conll2012")
    formats.write(german, "de.gold.conll", "conll2012")
    pairs = [replace(target, source=source) for source, target in zip(english, german, strict=True)]
    for name in ("de.jsonl", "projected.de.jsonl"):
        formats.write(pairs, name)
    for name in ("texts.txt", "english.txt"):
        put(Path(name), "".join(f"{sentence.text}\n" for sentence in english))
    put(Path("de.txt"), "".join(f"{sentence.text}\n" for sentence in german))


def write_formats(_):
    put(Path("de_gsd-ud-dev.conllu"), treebank("a", "Otters swim"))
    columns = "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n# sent_id = a-1\n"
    put(Path("de_gsd-up-dev.conllup"), columns + tabbed("1 _ _ _", "2 swim.01 A0:1 A0:1-1"))


def write_alignments(_):
    for name, line in {"en.txt": "Ada reads .", "es.txt": "Ada lee .", "gold.align": "0-0"}.items():
        put(Path(name), f"{line}\n")


def write_datasets(request):
    hub = request.getfixturevalue("hub")
    skeleton = {
        "release/data/google/ewt/email/00/a.xml.gold_skel": propbank("a.xml", "Otters swim")
    }
    hub.downloads[EWT_ROLES] = archive(skeleton)
    for split in ("train", "dev", "test"):
        trees = treebank("email-a", "Otters swim")
        hub.downloads[f"{EWT_TREES}/en_ewt-ud-{split}.conllu"] = trees.encode()
        for stem in ("UP_German/de", "UP_French/fr"):
            hub.downloads[f"{UP}/{stem}-up-{split}.conllu"] = xsrl("Otters").encode()
    request.getfixturevalue("monkeypatch").setenv("HOME", str(Path.cwd()))
    xsrl_release(Path("LDC2021T09"))
    put(Path("LDC/CoNLL2009-ST-English-train.txt"), conll2009("Otters"))
    for name in ("a.conll", "part-1.conll"):
        put(Path(name), xsrl("Otters"))


def write_ontonotes(_):
    for split in ("train", "development", "test"):
        folder = Path(f"ontonotes/conll-2012/v4/data/{split}/data/english/annotations")
        put(folder / "bc/a.v4_gold_conll", conll2012("Otters"))
    shutil.copytree(ROOT / "training", "training")


def write_run(request):
    request.getfixturevalue("hub")
    shutil.copytree(request.getfixturevalue("toy_tagger"), "runs/model")
    encoder = request.getfixturevalue("tiny_encoder")
    recipe = f"{{model: {{encoder: {encoder}}}, train: [{{file: en.jsonl}}], output_dir: new}}"
    put(Path("RECIPE.yaml"), recipe)


def write_copier(_):
    train(load_recipe("copy-seq2seq", ["--dataset=en.jsonl", "--max_steps=1"]))


def write_lexicons(_):
    roleset = '<roleset id="lend.01"><roles><role n="0" descr="lender"/></roles></roleset>'
    put(Path("propbank-frames/lend.xml"), f"<frameset><predicate>{roleset}</predicate></frameset>")
    for name, row in {
        "VA_frame_info": "va:1f\tSWIM\tAn agent SWIMS",
        "VA_frame_pas": "va:1f\tAgent",
        "pb2va": "swim.01>va:1f\tA0>Agent",
    }.items():
        put(Path(f"VerbAtlas-1.1/{name}.tsv"), f"VerbAtlas 1.1.0\n{row}\n")
    swimming = labelled("Ada swam", (1, "SWIM", {"Agent": (0, 1, 0)}))
    formats.write([swimming], "train.conllu", "united-span")


def write_sheets(_):
    for name in ("first.xlsx", "second.xlsx"):
        assert main(["sheets", "generated", "generated.jsonl", "-o", name]) == 0


def write_predictions(_):
    formats.write(formats.read("en.jsonl"), "predictions.jsonl", "allennlp")


FILES = {
    "allennlp": [write_predictions],
    "analysis": [write_lexicons, write_copier, write_sheets],
    "datasets": [write_datasets],
    "formats": [write_formats],
    "hub": [write_run],
    "seq2seq": [write_copier],
    "training": [write_ontonotes],
    "translation": [write_alignments],
}


def run_command(line):
    program, *words = (os.path.expanduser(word) for word in shlex.split(line, comments=True))  # noqa: PTH111
    if words[0] in ("train", "launch"):
        words += ["--max_steps", "1"]
    if program == "hf-srl":
        assert main(words) == 0, line
    else:
        subprocess.run([Path(sys.executable).with_name(program), *words], check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run(page, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for write in [write_corpora, *FILES.get(page.stem, ())]:
        write(request)
    names = {}
    for kind, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind == "python":
            exec(compile(code, str(page), "exec"), names)
        else:
            for line in code.replace("\\\n", " ").splitlines():
                run_command(line)
