"""``hf-srl stats``: corpus statistics and validation."""

import argparse

from hf_srl.analysis.statistics import stats
from hf_srl.analysis.statistics_page import statistics_text
from hf_srl.cli.results import add_output_arguments, deliver


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="corpora in any supported format")
    add_output_arguments(parser)
    parser.add_argument(
        "--parallel",
        action=argparse.BooleanOptionalAction,
        help="whether the files translate each other (told from their lengths and sentence ids)",
    )
    parser.add_argument("--by-language", action="store_true", help="a column for each language")
    lexicon = parser.add_mutually_exclusive_group()
    lexicon.add_argument("--propbank", metavar="DIR", help="validate against PropBank's frames")
    lexicon.add_argument("--verbatlas", metavar="DIR", help="validate against VerbAtlas")
    parser.add_argument("--format", help="the files' format (detected from their content)")


def run(args: argparse.Namespace) -> None:
    names = ("parallel", "by_language", "propbank", "verbatlas", "format")
    result = stats(*args.files, **{name: getattr(args, name) for name in names})
    deliver(result, args, lambda: statistics_text(result))
