"""Time and memory of each command on an input of the usual size, and on ten times that.

    python benchmarks/scaling.py DATA [--jobs view report ...]

Each job runs in a process of its own. Times are CPU seconds, start-up included.
"""

import argparse
import os
import subprocess
import sys
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from hf_srl import formats
from hf_srl.files import read_lines

HF_SRL = str(Path(sys.executable).with_name("hf-srl"))


def news(data, side="src.eng"):
    return list(read_lines(data / f"parallel/ntrex/newstest2019-{side}.txt"))


def corpus(data, size):
    sentences = islice(cycle(formats.read(data / "ewt/dev.gold_conll.gz")), size)
    formats.write((replace(s, id=str(n)) for n, s in enumerate(sentences)), "in.jsonl")


def one_line(data, size):
    Path("en.txt").write_text(" ".join(news(data)[:size]), encoding="utf-8")


def one_sentence(data, size):
    formats.write([{"words": " ".join(news(data)).split()[:size], "frames": []}], "in.jsonl")


def one_pair(data, size):
    for name, side in (("en.txt", "src.eng"), ("de.txt", "ref.deu")):
        Path(name).write_text(" ".join(" ".join(news(data, side)).split()[:size]), encoding="utf-8")


def pairs(data, size):
    for name, side in (("en.txt", "src.eng"), ("de.txt", "ref.deu")):
        Path(name).write_text("\n".join(news(data, side)[:size]), encoding="utf-8")


PROJECT = "project en.txt de.txt --tgt-lang de --model small -o out.jsonl"
# Each job's input, its usual size, what that counts, and the command.
JOBS = {
    "document": (one_line, 150, "sentences in a line", "label -i en.txt --model small"),
    "sentence": (one_sentence, 1000, "words in a sentence", "label -i in.jsonl --model small"),
    "align": (one_pair, 200, "words a side", "align en.txt de.txt"),
    "project": (pairs, 100, "pairs", PROJECT),
    "project-long": (one_pair, 160, "words a side", PROJECT),
    "significance": (corpus, 2000, "sentences", "score in.jsonl in.jsonl --baseline in.jsonl"),
    "view": (corpus, 2000, "sentences", "view in.jsonl -o out.html"),
    "report": (corpus, 2000, "sentences", "report in.jsonl in.jsonl -o out.html"),
    "stats": (corpus, 2000, "sentences", "stats in.jsonl -o out.html"),
    "agreement": (corpus, 2000, "sentences", "agreement in.jsonl in.jsonl"),
}


def measure(command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen([HF_SRL, *command.split()], **quiet).pid, 0)
    assert status == 0, command
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:,.0f} MiB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in args.jobs:
            write, usual, unit, command = JOBS[name]
            for size in (usual, 10 * usual):
                write(args.data, size)
                print(f"{name}, {size:,} {unit}: {measure(command)}", flush=True)


if __name__ == "__main__":
    main()
