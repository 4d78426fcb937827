"""``hf-srl generate``."""

import argparse
import sys

from hf_srl.cli import translate
from hf_srl.cli.streams import run_pipeline
from hf_srl.errors import SrlError
from hf_srl.scoring.bleu import THRESHOLD


def add_arguments(parser: argparse.ArgumentParser) -> None:
    translate.add_arguments(parser)
    parser.add_argument(
        "--back-translator",
        metavar="MODEL",
        help="a seq2seq model into English (default: Helsinki-NLP/opus-mt-XX-en)",
    )
    parser.add_argument(
        "--min-bleu",
        type=float,
        default=THRESHOLD,
        metavar="B",
        help="what a back-translation must reach; 0 keeps all (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.min_bleu <= 100:
        raise SrlError(f"--min-bleu is {args.min_bleu:g}. Give a score from 0 to 100.")
    from hf_srl.pipelines.generation import GenerationPipeline, Tally

    tally = Tally()
    keys = ("tgt_lang", "translator", "aligner", "num_beams", "back_translator", "min_bleu")
    settings = {key: getattr(args, key) for key in keys}
    run_pipeline("srl-translate", args, pipeline_class=GenerationPipeline, tally=tally, **settings)
    print(
        f"Kept {tally.kept} of the {tally.made} labelled sentences made in this run.",
        file=sys.stderr,
    )
