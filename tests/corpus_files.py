"""Invented files in the layouts that the corpora are shipped in."""

import gzip
import io
import tarfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
EWT_TREES = "/UniversalDependencies/UD_English-EWT/raw/458b69f3824b6490322a8e2f8fd020dd8bd74be7"
EWT_ROLES = "/propbank/propbank-release/archive/4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def tabbed(*rows):
    return "".join(row.replace(" ", "\t") + "\n" for row in rows) + "\n"


def xsrl(*subjects):
    return "".join(
        tabbed(f"1 {s} _ NOUN NN _ 2 SBJ _ _ A0", "2 swim swim VERB VB _ 0 ROOT Y swim.01 _")
        for s in subjects
    )


def xsrl_release(folder, languages=("en", "de")):
    for lang in languages:
        for split in ("train", "dev", "test"):
            put(folder / "data" / lang / f"{split}.conll", xsrl(f"{lang}-{split}", "Otters"))
    return folder


def conll2009(subject):
    return tabbed(
        f"1 {subject} _ _ NN NN _ _ 2 2 SBJ SBJ _ _ A0",
        "2 swim swim swim VB VB _ _ 0 0 ROOT ROOT Y swim.01 _",
    )


def conll2012(subject):
    return (
        "#begin document (nw/a); part 000\n"
        f"nw/a 0 0 {subject} NNS (TOP(S(NP*) - - - - * (ARG0*) -\n"
        "nw/a 0 1 swim VBP (VP*))) swim 01 - - * (V*) -\n\n#end document\n"
    )


def treebank(document, *sentences):
    """UD sentences of the shape "The ADJECTIVE ... NOUN swim"."""
    text = f"# newdoc id = {document}\n"
    for number, sentence in enumerate(sentences, 1):
        *modifiers, noun, verb = sentence.split()
        size = len(modifiers) + 2
        text += f"# sent_id = {document}-{number}\n# text = {sentence}\n" + tabbed(
            *(f"{i} {w} {w} DET DT _ {size - 1} det _ _" for i, w in enumerate(modifiers, 1)),
            f"{size - 1} {noun} otter NOUN NNS _ {size} nsubj _ _",
            f"{size} {verb} swim VERB VBP _ 0 root _ _",
        )
    return text


def propbank(document, *sentences, words=False):
    text = ""
    for number, sentence in enumerate(sentences):
        forms = sentence.split()
        last = len(forms) - 2
        for index, form in enumerate(forms):
            cell = "(ARG0" * (index == 0) + "*" + ")" * (index == last)
            rest = f"{'NNS' if index == last else 'DT'} * - - {cell}"
            rest = "VBP * swim swim.01 (V*)" if index > last else rest
            text += f"{document} {number} {index} {form if words else '[WORD]'} {rest}\n"
        text += "\n"
    return text


def archive(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()
