"""``hf-srl report``: an error analysis of one or more systems."""

import argparse

from hf_srl.analysis.mistakes import report
from hf_srl.cli.results import add_output_arguments, add_propbank_argument, deliver, require_output
from hf_srl.cli.score import add_matching_arguments, matching_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the reference, in any supported format")
    parser.add_argument("systems", metavar="SYSTEM", nargs="+", help="one or more to compare")
    add_output_arguments(parser)
    add_matching_arguments(parser)
    parser.add_argument(
        "--worst", type=int, default=20, metavar="N", help="worst sentences to show (%(default)s)"
    )
    add_propbank_argument(parser)


def run(args: argparse.Namespace) -> None:
    require_output(args)
    options = matching_options(args)
    result = report(args.gold, *args.systems, worst=args.worst, propbank=args.propbank, **options)
    deliver(result, args)
