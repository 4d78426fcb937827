"""Speed and memory of reading, converting and scoring a corpus, and ten copies of it.

    python benchmarks/formats.py $HF_SRL_DATA/ewt/train.gold_conll.gz

Each job runs in a process of its own. Speeds are words of input per second of CPU time, so scoring
counts the words of both files. Splitting the lines alone is the yardstick.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

from hf_srl import formats
from hf_srl.files import atomic_output, read_lines
from hf_srl.scoring import score
from hf_srl.scoring.table import text_table


def converter(format):
    return lambda path: formats.write(formats.read(path), path.with_name("output"), format)


JOBS = {
    "split lines only": lambda path: deque(map(str.split, read_lines(path)), maxlen=0),
    "read": lambda path: deque(formats.read(path), maxlen=0),
    "convert to jsonl": converter("jsonl"),
    "convert to conll2005": converter("conll2005"),
    "convert to conll2012": converter("conll2012"),
    "convert to conll2009": converter("conll2009"),
    "score": lambda path: score(path, path),
}


def measure(job, path):
    start = time.process_time()
    JOBS[job](path)
    seconds = time.process_time() - start
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def in_new_process(job, path):
    command = [sys.executable, __file__, str(path), "--job", job]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def repeated(corpus, copies, folder):
    path = Path(folder, f"corpus-{copies}")
    with atomic_output(path) as file:
        for _ in range(copies):
            file.writelines(f"{line}\n" for line in read_lines(corpus))
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="a corpus with spans")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--job", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.job:
        measure(args.job, args.corpus)
        return
    words = sum(len(sentence.words) for sentence in formats.read(args.corpus))
    rows = [("Job", "Words", "Seconds", "Words/s", "Peak MiB")]
    with TemporaryDirectory() as folder:
        paths = {copies: repeated(args.corpus, copies, folder) for copies in args.copies}
        for job in JOBS:
            for copies, path in paths.items():
                seconds, peak = in_new_process(job, path)
                size = words * copies * (2 if job == "score" else 1)
                rows.append((job, size, seconds, round(size / seconds), round(peak)))
    print(text_table(rows))


if __name__ == "__main__":
    main()
