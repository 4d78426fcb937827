"""Speed and memory of labelling, translating and aligning, each against its baseline.

    python benchmarks/speed.py DATA [--parts labelling accuracy ...] [--sentences N]

docs/benchmarks.md describes the baselines, and docs/models.md what DATA must hold. Run it on an
idle machine. All of it takes 15 to 35 minutes on two cores, half of it for the memory.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch
from accuracy import SETS, ewt
from alignment import simalign
from sacrebleu import corpus_bleu
from transformers import AutoModel, AutoModelForSeq2SeqLM, pipeline

from hf_srl import pretrained
from hf_srl.files import read_lines
from hf_srl.pipelines.evaluation import evaluate
from hf_srl.runtime import hub
from hf_srl.runtime.batching import chunks, map_by_length
from hf_srl.text import tokenize

BASELINE = "google-bert/bert-base-multilingual-cased"
TAGGERS = ("base", "small")
SENTENCE = "The committee approved the budget after a long debate on Tuesday."
LABEL = [Path(sys.executable).with_name("hf-srl"), "label"]


def timed(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return result, time.perf_counter() - start


@cache
def tagger(name):
    srl = pipeline("srl", model=pretrained(name), device="cpu")
    srl(SENTENCE)
    return srl


def samples(data, count):
    """Sentences of each corpus, with their German references where there are any."""
    english, german = (
        list(read_lines(data / f"parallel/ntrex/newstest2019-{side}.txt"))[:500]
        for side in ("src.eng", "ref.deu")
    )
    test = list(ewt(data, "test"))
    yield "EWT test", random.Random(0).sample(test, min(count, len(test))), None
    lines = random.Random(0).sample(range(len(english)), min(count, len(english)))
    yield "NTREX", [tokenize(english[n], "en") for n in lines], [german[n] for n in lines]


def baseline_seconds(sentences, predicate_counts):
    encoder, tokenizer = hub.load_model(AutoModel, BASELINE), hub.load_tokenizer(BASELINE)
    copies = [w for w, count in zip(sentences, predicate_counts, strict=True) for _ in range(count)]
    rows = sorted(tokenizer(copies, is_split_into_words=True)["input_ids"], key=len)
    batches = [tokenizer.pad({"input_ids": b}, return_tensors="pt") for b in chunks(rows, 16)]
    with torch.inference_mode():
        encoder(**batches[0])
        return sum(timed(encoder, **batch)[1] for batch in batches)


def labelling(args):
    for corpus, sentences, _ in samples(args.data, args.sentences):
        words = [sentence.words for sentence in sentences]
        runs = {name: timed(tagger(name), [{"words": w} for w in words]) for name in TAGGERS}
        counts = [len(sentence.frames) for sentence in sentences]
        # News has no gold predicates, so the baseline is given those that base finds.
        counts = counts if any(counts) else [len(r["frames"]) for (r,) in runs["base"][0]]
        baseline = baseline_seconds(words, counts)
        yield f"{corpus}: baseline {len(words) / baseline:.1f} sentences/s"
        for name, (_, taken) in runs.items():
            yield f"{corpus}: {name} {len(words) / taken:.0f} sentences/s, {baseline / taken:.1f}x"


def accuracy(args):
    for corpus in ("ewt-test", "ancora"):
        read, options = SETS[corpus]
        for name in TAGGERS:
            (result,) = evaluate(tagger(name), read(args.data), **options | {"detect": False})
            yield f"{corpus}: {name} {result.given.f1:.1f} F1"


def generate(translator, lines):
    model, tokenizer = hub.load_model(AutoModelForSeq2SeqLM, translator.model), translator.tokenizer

    def run(batch):
        prompts = [translator.prompt.prefix + line for line in batch]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        with hub.quiet():
            output = model.generate(**inputs, num_beams=1, max_new_tokens=256)
        return tokenizer.batch_decode(output, skip_special_tokens=True)

    start = time.perf_counter()
    texts = list(map_by_length(run, lines, len, max_pieces=10**9, max_items=16, window=len(lines)))
    return texts, time.perf_counter() - start


def translation(args):
    """Also aligns the sentences with their translations."""
    translate = pipeline("srl-translate", device="cpu")
    translate(SENTENCE)
    translator, aligner = translate.carrier.translator("de"), translate.carrier.projector.aligner
    for corpus, sentences, references in samples(args.data, args.translated):
        lines = [sentence.text for sentence in sentences]
        results, taken = timed(translate, lines, lang="en")
        texts, baseline = generate(translator, lines)
        yield (
            f"{corpus}: generate() {len(lines) / baseline:.1f} lines/s, "
            f"srl-translate {len(lines) / taken:.1f} lines/s, {baseline / taken:.1f}x"
        )
        if references:
            ours = [" ".join(record["text"] for record in records) for records in results]
            theirs, ours = (corpus_bleu(side, [references]).score for side in (texts, ours))
            yield f"{corpus}: generate() BLEU {theirs:.1f}, srl-translate BLEU {ours:.1f}"
        pairs = [(r["source"]["words"], r["words"]) for records in results for r in records]
        _, baseline = simalign(pairs)
        _, taken = timed(list, aligner.align(pairs))
        yield (
            f"{corpus}: fp32 mBERT {len(pairs) / baseline:.1f} pairs/s, "
            f"aligner {len(pairs) / taken:.0f} pairs/s, {baseline / taken:.1f}x"
        )


def latency(_):
    for name in TAGGERS:
        loaded = median(timed(tagger(name), SENTENCE)[1] for _ in range(50))
        command = [*LABEL, SENTENCE, "--model", name]
        starts = [timed(subprocess.run, command, check=True, capture_output=True) for _ in range(3)]
        start = median(taken for _, taken in starts)
        yield f"One sentence, {name}: {1000 * loaded:.1f} ms loaded, {start:.1f} s as a command"


def memory(args):
    """Labels Tatoeba's sentences in five languages, which are enough for none to be repeated."""
    files = sorted(path for path in (args.data / "parallel/tatoeba").glob("*-*.*"))
    lines = [line for path in files for line in read_lines(path)]
    random.Random(0).shuffle(lines)
    for count in args.lines:
        with TemporaryDirectory() as folder:
            source, output = Path(folder, "in.txt"), Path(folder, "out.jsonl")
            source.write_text("\n".join(lines[:count]), encoding="utf-8")
            job = subprocess.Popen([*LABEL, "-i", source, "-o", output, "--model", args.model])
            _, status, usage = os.wait4(job.pid, 0)
        assert status == 0
        size = min(count, len(lines))
        yield f"Peak memory, {args.model}, {size:,} lines: {usage.ru_maxrss / 2**20:.2f} GiB"


# Memory comes first, because a child's peak is never less than its parent's size.
PARTS = {part.__name__: part for part in (memory, labelling, accuracy, translation, latency)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sentences", type=int, default=2500, help="the most to label from each")
    parser.add_argument("--translated", type=int, default=200, help="to translate from each")
    parser.add_argument("--model", default="base", help="whose memory to measure")
    parser.add_argument(
        "--lines", type=int, nargs="+", default=[10_000, 100_000], help="for memory"
    )
    args = parser.parse_args()
    print(f"{torch.get_num_threads()} threads")
    for name, part in PARTS.items():
        for line in part(args) if name in args.parts else ():
            print(line, flush=True)


if __name__ == "__main__":
    main()
