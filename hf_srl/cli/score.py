"""``hf-srl score``: a system's file against a gold file."""

import argparse
import json
from typing import Any

from hf_srl.scoring import SCORERS, Comparison, Score, compare, score
from hf_srl.scoring.scorers import DEFAULT_SAMPLES
from hf_srl.scoring.table import comparison_table, score_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="the reference, in any supported format")
    parser.add_argument("system", metavar="SYSTEM", help="the same sentences, as labelled")
    parser.add_argument(
        "--scorer", choices=SCORERS, default="default", help="the counting rules (%(default)s)"
    )
    add_matching_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    group = parser.add_argument_group("bootstrap")
    group.add_argument(
        "--confidence",
        type=float,
        nargs="?",
        const=0.95,
        metavar="LEVEL",
        help="add a confidence interval for F1 (0.95)",
    )
    group.add_argument(
        "--baseline", metavar="FILE", help="test whether SYSTEM differs from this system"
    )
    group.add_argument(
        "--samples", type=int, default=DEFAULT_SAMPLES, help="resampled test sets (%(default)s)"
    )
    group.add_argument("--seed", type=int, default=0, help="seeds the resampling (%(default)s)")


def add_matching_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that say how two annotations are matched up."""
    parser.add_argument(
        "--unit",
        choices=("spans", "heads"),
        help="match arguments by these (spans if both sides have them)",
    )
    parser.add_argument(
        "--gold-predicates-only", action="store_true", help="ignore predicates that gold lacks"
    )
    add_file_arguments(parser)


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ignore-words",
        dest="check_words",
        action="store_false",
        help="accept words that are spelled differently in the two files",
    )
    parser.add_argument("--format", help="the files' format (detected from their content)")


def matching_options(args: argparse.Namespace) -> dict[str, Any]:
    names = ("unit", "gold_predicates_only", "check_words", "format")
    return {name: getattr(args, name) for name in names}


def run(args: argparse.Namespace) -> None:
    options = matching_options(args) | {"samples": args.samples, "seed": args.seed}
    if args.confidence is not None:
        options["confidence"] = args.confidence
    result: Score | Comparison
    if args.baseline is None:
        result = score(args.gold, args.system, args.scorer, **options)
        table = score_table(result)
    else:
        result = compare(args.gold, args.baseline, args.system, args.scorer, **options)
        table = comparison_table(result)
    print(json.dumps(result.to_dict(), indent=2) if args.json else table)
