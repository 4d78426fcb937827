"""``hf-srl view``: a labelled corpus as a page."""

import argparse

from hf_srl.analysis.viewing import write_html
from hf_srl.cli.results import add_propbank_argument, output_named
from hf_srl.scoring.pairing import sentences_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a corpus in any supported format")
    parser.add_argument(
        "-o", "--output", required=True, type=output_named(".html"), metavar="PAGE.html"
    )
    add_propbank_argument(parser)
    parser.add_argument("--format", help="the file's format (detected from its content)")


def run(args: argparse.Namespace) -> None:
    write_html(sentences_of(args.file, args.format), args.output, args.propbank)
