"""``hf-srl plot``: a model's view of one sentence."""

import argparse

from hf_srl.analysis import matrices
from hf_srl.cli.results import add_output_arguments, deliver, require_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    attention = kinds.add_parser("attention", help="Where a copying seq2seq looks as it writes")
    attention.add_argument("model", metavar="MODEL", help="the model's folder or Hub id")
    attention.add_argument("text", metavar="TEXT", help="one sentence")
    attention.add_argument("--predicate", required=True, help="the word, or its position from 0")
    attention.add_argument("--lang", help="the sentence's language (detected)")
    attention.add_argument("--tgt-lang", help="the language to write, for a cross-lingual model")
    similarity = kinds.add_parser("similarity", help="The aligner's word similarities and links")
    similarity.add_argument("source", metavar="SOURCE", help="one sentence")
    similarity.add_argument("target", metavar="TARGET", help="its translation")
    similarity.add_argument("--aligner", help="an encoder, instead of the default one")
    similarity.add_argument("--layer", type=int, help="the encoder's layer to compare")
    for kind in (attention, similarity):
        add_output_arguments(kind, matrices.SUFFIXES)


def run(args: argparse.Namespace) -> None:
    require_output(args)
    if args.kind == "attention":
        predicate = int(args.predicate) if args.predicate.isdecimal() else args.predicate
        matrix = matrices.attention(args.model, args.text, predicate, args.lang, args.tgt_lang)
    else:
        from hf_srl.projection import Aligner

        aligner = Aligner(args.aligner, layer=args.layer)
        matrix = matrices.similarity(args.source, args.target, aligner)
    deliver(matrix, args)
