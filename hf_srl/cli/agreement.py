"""``hf-srl agreement``: how far annotations of one text agree."""

import argparse

from hf_srl.analysis.annotators import agreement
from hf_srl.cli.results import add_output_arguments, deliver
from hf_srl.cli.score import add_file_arguments
from hf_srl.scoring.table import text_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="two or more annotations")
    add_output_arguments(parser)
    add_file_arguments(parser)


def run(args: argparse.Namespace) -> None:
    result = agreement(*args.files, check_words=args.check_words, format=args.format)
    deliver(result, args, lambda: text_table(result.rows()))
