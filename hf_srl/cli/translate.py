"""``hf-srl translate``."""

import argparse

from hf_srl.cli.projecting import add_translator_arguments
from hf_srl.cli.streams import add_stream_arguments, run_pipeline
from hf_srl.text import language_tag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stream_arguments(parser)
    parser.add_argument("--tgt-lang", default="de", metavar="L", help="default: %(default)s")
    add_translator_arguments(parser)
    parser.add_argument("--aligner", metavar="MODEL", help="an encoder (default: LaBSE)")


def run(args: argparse.Namespace) -> None:
    settings = {key: getattr(args, key) for key in ("translator", "aligner", "num_beams")}
    run_pipeline("srl-translate", args, tgt_lang=language_tag(args.tgt_lang), **settings)
