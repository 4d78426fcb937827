"""``hf-srl align``."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import nullcontext

from hf_srl import formats
from hf_srl.cli import projecting, streams
from hf_srl.cli.blocks import progress_bar
from hf_srl.files import atomic_output, read_lines
from hf_srl.formats.pharaoh import format_links, read_links
from hf_srl.projection.alignment import check_links, check_pair
from hf_srl.projection.links import LinkScore
from hf_srl.projection.parallel import corpus_format, in_step


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", help="one sentence a line with spaces between words, or a corpus")
    parser.add_argument("target", help="its translation, likewise")
    parser.add_argument("-o", "--output", help="a file of Pharaoh links (default: standard output)")
    parser.add_argument("--gold", metavar="FILE", help="Pharaoh links to score against")
    projecting.add_aligner_arguments(parser)
    streams.add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    options = projecting.aligner_options(args)
    # A pass over the files costs little, and finds their faults before hours of work do.
    total = 0
    for total, row in enumerate(_rows(args), 1):
        check_pair(total, row[:2])
        if args.gold:
            check_links(total, row[2].sure | row[2].possible, len(row[0]), len(row[1]))
    score = LinkScore()
    with atomic_output(args.output) if args.output else nullcontext(sys.stdout) as file:
        from hf_srl.projection.aligner import Aligner

        aligner = Aligner(args.aligner, device=streams.chosen_device(args), **options)
        found = aligner.align(row[:2] for row in _rows(args))
        with progress_bar(total, args.output) as progress:
            for row, links in zip(_rows(args), found, strict=True):
                print(format_links(links), file=file)
                progress.update()
                if args.gold:
                    score.add(row[2], links)
    if args.gold:
        print(
            f"alignment error {score.error:.2f}  precision {score.precision:.2f}  "
            f"recall {score.recall:.2f}",
            file=sys.stdout if args.output else sys.stderr,
        )


def _rows(args: argparse.Namespace) -> Iterator[tuple]:
    sides: list[tuple] = [(path, _words(path)) for path in (args.source, args.target)]
    return in_step(*sides, *([(args.gold, read_links(args.gold))] if args.gold else []))


def _words(path: str) -> Iterator[list[str]]:
    if (name := corpus_format(path)) is None:
        return (line.split() for line in read_lines(path))
    return (sentence.words for sentence in formats.read(path, name))
