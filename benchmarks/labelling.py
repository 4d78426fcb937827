"""Labelling speed against a one-pass-per-predicate BERT tagger, with start-up and memory.

    python benchmarks/labelling.py DATA [--sentences N] [--memory]

DATA holds ewt/test.gold_conll.gz and parallel/ntrex/newstest2019-src.eng.txt. Run it on an idle
machine. The baseline is timed on its encoder alone, and ours from words to records.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModel, pipeline

from hf_srl import formats, pretrained
from hf_srl.files import read_lines
from hf_srl.runtime import hub
from hf_srl.runtime.batching import chunks
from hf_srl.shipped import shipped_names
from hf_srl.text import tokenize

BASELINE = "google-bert/bert-base-multilingual-cased"
SENTENCE = "The committee approved the budget after a long debate on Tuesday."
LABEL = [sys.executable, "-c", "from hf_srl.cli.main import main; main()", "label"]


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def baseline_seconds(encoder, tokenizer, sentences, predicate_counts):
    copies = [w for w, count in zip(sentences, predicate_counts, strict=True) for _ in range(count)]
    rows = sorted(tokenizer(copies, is_split_into_words=True)["input_ids"], key=len)
    batches = [tokenizer.pad({"input_ids": b}, return_tensors="pt") for b in chunks(rows, 16)]
    with torch.inference_mode():
        encoder(**batches[0])
        return sum(seconds(lambda batch=batch: encoder(**batch)) for batch in batches)


def peak_gigabytes(lines, count):
    with TemporaryDirectory() as folder:
        source = Path(folder, "in.txt")
        source.write_text("\n".join(islice(cycle(lines), count)), encoding="utf-8")
        job = subprocess.Popen([*LABEL, "-i", source, "-o", Path(folder, "out.jsonl")])
        _, status, usage = os.wait4(job.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=400, help="sampled from each corpus")
    parser.add_argument("--memory", action="store_true", help="also label 110,000 sentences")
    args = parser.parse_args()

    taggers = [name for name in ("base", "small") if name in shipped_names()]
    pipelines = {name: pipeline("srl", model=pretrained(name), device="cpu") for name in taggers}
    encoder, tokenizer = hub.load_model(AutoModel, BASELINE), hub.load_tokenizer(BASELINE)
    sample = random.Random(0).sample
    ewt = sample(list(formats.read(args.data / "ewt/test.gold_conll.gz")), args.sentences)
    news = list(read_lines(args.data / "parallel/ntrex/newstest2019-src.eng.txt"))
    corpora = {"EWT test": ewt, "NTREX": [tokenize(n, "en") for n in sample(news, args.sentences)]}

    print(f"{torch.get_num_threads()} threads")
    for corpus, sentences in corpora.items():
        inputs = [{"words": sentence.words} for sentence in sentences]
        times, counts = {}, [len(sentence.frames) for sentence in sentences]
        for name, srl in pipelines.items():
            srl(SENTENCE)
            start = time.perf_counter()
            records = srl(inputs)
            times[name] = time.perf_counter() - start
            # News has no gold predicates, so the baseline is given those that base finds.
            counts = counts if any(counts) else [len(r["frames"]) for (r,) in records]
        baseline = baseline_seconds(encoder, tokenizer, [s.words for s in sentences], counts)
        print(f"{corpus}: baseline {len(inputs) / baseline:.1f} sentences/s")
        for name, taken in times.items():
            print(
                f"{corpus}: {name} {len(inputs) / taken:.0f} sentences/s, {baseline / taken:.1f}x"
            )

    for name, srl in pipelines.items():
        latency = median(seconds(lambda srl=srl: srl(SENTENCE)) for _ in range(50))
        command = [*LABEL, SENTENCE, "--model", name]
        start = seconds(lambda c=command: subprocess.run(c, check=True, capture_output=True))
        print(f"One sentence, {name}: {1000 * latency:.1f} ms loaded, {start:.1f} s as a command")
    for count in (10_000, 100_000) if args.memory else ():
        print(f"Peak memory, base, {count:,} lines: {peak_gigabytes(news, count):.2f} GB")


if __name__ == "__main__":
    main()
