"""``hf-srl convert``."""

import argparse
import io
import sys
from collections.abc import Iterable
from functools import partial

from hf_srl import formats, labels, trees
from hf_srl.annotation import Sentence
from hf_srl.formats.registry import extension
from hf_srl.lexicons import VerbAtlas

_SPELLINGS: dict[str, labels.Spelling] = {"A0": "short", "ARG0": "long"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Formats: {', '.join(formats.FORMATS)}."
    parser.add_argument("input", metavar="IN", help="a corpus file, gzipped or not")
    parser.add_argument("output", metavar="OUT", help="the file to write, or - for standard output")
    parser.add_argument(
        "--from", dest="input_format", metavar="FORMAT", help="default: told from the content"
    )
    parser.add_argument(
        "--to", dest="output_format", metavar="FORMAT", help="default: told from OUT's extension"
    )
    parser.add_argument(
        "--treebank",
        metavar="FILE",
        help="take words and trees from this CoNLL-U file of the same sentences, as UP 2.0 needs",
    )
    parser.add_argument(
        "--heads",
        choices=("content", "function"),
        help="give every argument a head of this convention, through the trees",
    )
    parser.add_argument(
        "--spans", action="store_true", help="give every argument a span, through the trees"
    )
    roles = parser.add_mutually_exclusive_group()
    roles.add_argument(
        "--spelling",
        type=str.upper,
        choices=_SPELLINGS,
        help="respell PropBank roles as A0 and AM-TMP, or as ARG0 and ARGM-TMP",
    )
    roles.add_argument(
        "--verbatlas",
        metavar="FOLDER",
        help="turn PropBank senses and roles into those of VerbAtlas, from your copy of it",
    )
    parser.add_argument(
        "--allow-loss",
        action="store_true",
        help="leave out and count labels that the output format cannot hold, instead of stopping",
    )


def run(args: argparse.Namespace) -> None:
    sentences: Iterable[Sentence] = formats.read(
        args.input, args.input_format, treebank=args.treebank
    )
    if args.spans:
        sentences = map(trees.add_spans, sentences)
    if args.heads:
        sentences = map(partial(trees.convert_heads, convention=args.heads), sentences)
    if args.spelling:
        sentences = map(
            partial(labels.respell_roles, spelling=_SPELLINGS[args.spelling]), sentences
        )
    atlas = VerbAtlas.load(args.verbatlas) if args.verbatlas else None
    if atlas is not None:
        sentences = map(atlas.convert, sentences)
    if args.output == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        format = args.output_format or "jsonl"
        notes = formats.dump(sentences, sys.stdout, format, allow_loss=args.allow_loss)
    else:
        notes = formats.write(sentences, args.output, _format(args), allow_loss=args.allow_loss)
    for note in notes + (atlas.notes() if atlas else []):
        print(f"hf-srl: {note}", file=sys.stderr)


def _format(args: argparse.Namespace) -> str | None:
    # Extensions such as .txt and .conll serve many formats. Between two alike, keep the input's.
    suffix = extension(args.output)
    if (
        args.output_format is None
        and suffix == extension(args.input)
        and suffix in ("", ".txt", ".conll")
    ):
        return args.input_format or formats.detect_format(args.input)
    return args.output_format
