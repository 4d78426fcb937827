"""BLEU of srl-translate on the first lines of NTREX, and the labels that it carries over.

python benchmarks/translation.py DATA [--lines 500] [--languages de fr]
"""

import argparse
import time
from pathlib import Path

from sacrebleu import corpus_bleu
from transformers import pipeline

from hf_srl.files import read_lines
from hf_srl.projection import ProjectionReport

NTREX = {"de": "ref.deu", "fr": "ref.fra", "es": "ref.spa", "zh": "ref.zho-CN"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, default=500)
    parser.add_argument("--languages", nargs="+", choices=NTREX, default=["de", "fr"])
    parser.add_argument("--translator")
    parser.add_argument("--num-beams", type=int, default=1)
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


if __name__ == "__main__":
    main()
