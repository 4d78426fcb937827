"""The options that the commands for alignment, projection and translation share."""

import argparse
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hf_srl.projection import settings
from hf_srl.runtime.hub import fingerprint

BLOCK_SENTENCES = 1024


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def add_translator_arguments(parser: Any) -> None:
    parser.add_argument(
        "--translator",
        metavar="MODEL",
        help="a seq2seq model (default: T5 for de and fr, else Helsinki-NLP/opus-mt-en-XX)",
    )
    parser.add_argument("--num-beams", type=positive, default=1, metavar="N", help="default: 1")


def add_aligner_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("alignment")
    group.add_argument(
        "--method", choices=settings.METHODS, default="default", help="xsrl is the published one"
    )
    group.add_argument("--aligner", metavar="MODEL", help="default: LaBSE, or mBERT for xsrl")
    group.add_argument("--layer", type=positive, help="the aligner's layer to compare")
    group.add_argument("--mode", type=str.lower, choices=settings.MODES, help="for xsrl (s2t)")
    group.add_argument("-k", type=positive, help="for xsrl: candidates for each piece (2)")


def aligner_options(args: argparse.Namespace) -> dict[str, Any]:
    settings.check_method(args.method, args.mode, args.k)
    return {key: getattr(args, key) for key in ("method", "layer", "mode", "k", "runtime")}


def identity(args: argparse.Namespace, tgt_lang: str) -> tuple[Any, ...]:
    """What a stored translation depends on, besides its source."""
    models = [
        fingerprint(name) if name and Path(name).is_dir() else name
        for name in (args.translator, args.aligner)
    ]
    return version("hf-srl"), tgt_lang, args.num_beams, args.runtime, args.verbs_only, *models
