"""BLEU, labels carried over and speed of srl-translate, against generate() alone.

    python benchmarks/translation.py DATA [--lines 500] [--languages de fr] [--no-speed]

DATA holds NTREX in parallel/ntrex. The baseline is the same translator and beam in fp32, on
length-sorted batches of 16 lines, with no labelling. Ours is timed from text to records. Run it
on an idle machine.
"""

import argparse
import time
from pathlib import Path

import torch
from sacrebleu import corpus_bleu
from transformers import AutoModelForSeq2SeqLM, pipeline

from hf_srl.files import read_lines
from hf_srl.projection import ProjectionReport
from hf_srl.runtime import hub
from hf_srl.runtime.batching import map_by_length

NTREX = {"de": "ref.deu", "fr": "ref.fra", "es": "ref.spa", "zh": "ref.zho-CN"}


def generate(translator, lines, beams):
    model, tokenizer = hub.load_model(AutoModelForSeq2SeqLM, translator.model), translator.tokenizer

    def run(batch):
        prompts = [translator.prompt.prefix + line for line in batch]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        with hub.quiet():
            output = model.generate(**inputs, num_beams=beams, max_new_tokens=256)
        return tokenizer.batch_decode(output, skip_special_tokens=True)

    start = time.perf_counter()
    texts = list(map_by_length(run, lines, len, max_pieces=10**9, max_items=16, window=len(lines)))
    return texts, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, default=100)
    parser.add_argument("--languages", nargs="+", choices=NTREX, default=["de", "fr"])
    parser.add_argument("--translator")
    parser.add_argument("--num-beams", type=int, default=1)
    parser.add_argument("--no-speed", action="store_true", help="leave out generate()")
    args = parser.parse_args()

    def side(name):
        return list(read_lines(args.data / f"parallel/ntrex/newstest2019-{name}.txt"))[: args.lines]

    lines = side("src.eng")
    translate = pipeline(
        "srl-translate", translator=args.translator, num_beams=args.num_beams, device="cpu"
    )
    for lang in args.languages:

        def bleu(texts, lang=lang):
            tokenize = "zh" if lang == "zh" else None
            return corpus_bleu(texts, [side(NTREX[lang])], tokenize=tokenize).score

        translate("The models are loaded now.", tgt_lang=lang)
        start = time.perf_counter()
        results = translate(lines, tgt_lang=lang)
        taken = time.perf_counter() - start
        kept = ProjectionReport(record for records in results for record in records).to_dict()
        print(
            f"{lang}: BLEU {bleu([' '.join(r['text'] for r in line) for line in results]):.1f}, "
            f"{kept['arguments']['percent_kept']:.1f}% of arguments carried over, "
            f"{len(lines) / taken:.1f} lines/s"
        )
        if not args.no_speed:
            texts, baseline = generate(translate.carrier.translator(lang), lines, args.num_beams)
            print(
                f"{lang}: generate() BLEU {bleu(texts):.1f}, {len(lines) / baseline:.1f} lines/s; "
                f"srl-translate is {baseline / taken:.1f}x on {torch.get_num_threads()} threads"
            )


if __name__ == "__main__":
    main()
