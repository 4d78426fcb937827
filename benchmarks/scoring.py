"""Speed and memory of the scorers on a corpus, and on ten copies of it.

    python benchmarks/scoring.py $HF_SRL_DATA/ewt/train.gold_conll.gz

The system is the gold file with a fifth of its arguments relabelled, shortened or removed. Speeds
are gold words per second of CPU time. "Files" includes reading both files.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hf_srl import formats
from hf_srl.scoring import SCORERS, score
from hf_srl.scoring.table import text_table


def with_errors(sentence, rng):
    def damaged(argument):
        chance = rng.random()
        if chance < 0.07:
            return [replace(argument, role="ARGM-ADV")]
        if chance < 0.14:
            return [replace(argument, end=max(argument.start + 1, argument.end - 1))]
        return [] if chance < 0.2 else [argument]

    frames = [
        replace(frame, arguments=[new for old in frame.arguments for new in damaged(old)])
        for frame in sentence.frames
    ]
    return replace(sentence, frames=frames)


def measure_files(gold, system):
    """Runs in a process of its own, so that the peak memory is that of this job alone."""
    start = time.process_time()
    score(gold, system)
    seconds = time.process_time() - start
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def prepare(corpus, folder):
    """Writes both sides, once and ten times over, and times the scorers in memory."""
    rng, gold = random.Random(0), list(formats.read(corpus))
    system = [with_errors(sentence, rng) for sentence in gold]
    for name, side in (("gold", gold), ("system", system)):
        formats.write(side, Path(folder, f"{name}-1"), "propbank")
        Path(folder, f"{name}-10").write_bytes(Path(folder, f"{name}-1").read_bytes() * 10)
    for sentence in gold + system:
        for frame in sentence.frames:
            for argument in frame.arguments:
                argument.head = argument.end - 1
    seconds = {}
    for name in SCORERS:
        start = time.process_time()
        score(gold, system, name)
        seconds[name] = time.process_time() - start
    print(json.dumps([sum(len(sentence.words) for sentence in gold), seconds]))


def in_new_process(job, *paths):
    command = [sys.executable, __file__, "--job", job.__name__, *map(str, paths)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", metavar="CORPUS", help="a corpus with spans")
    parser.add_argument("--job", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.job:
        {"prepare": prepare, "measure_files": measure_files}[args.job](*args.paths)
        return
    rows = [("Job", "Words", "Words/s", "Peak MiB")]
    with TemporaryDirectory() as folder:
        words, times = in_new_process(prepare, args.paths[0], folder)
        rows += [(f"{name}, in memory", words, round(words / t), None) for name, t in times.items()]
        for copies in (1, 10):
            files = [Path(folder, f"{side}-{copies}") for side in ("gold", "system")]
            seconds, peak = in_new_process(measure_files, *files)
            size = words * copies
            rows.append((f"default, files x{copies}", size, round(size / seconds), round(peak)))
    print(text_table(rows))


if __name__ == "__main__":
    main()
