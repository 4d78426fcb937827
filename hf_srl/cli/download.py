"""``hf-srl download``."""

import argparse

from hf_srl.cli import streams
from hf_srl.home import cache_root
from hf_srl.shipped import resolve_model, shipped_names
from hf_srl.text import language_tag

_TASKS = ("srl", "srl-translate")
_TEXT = "The cat chased a mouse."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "task", nargs="?", choices=_TASKS, help="only what this pipeline needs (default: both)"
    )
    parser.add_argument(
        "--model",
        nargs="+",
        dest="models",
        help="shipped models, folders or Hub ids (default: all that are shipped)",
    )
    parser.add_argument(
        "--tgt-lang", nargs="+", default=["de", "fr"], metavar="L", help="default: de fr"
    )
    parser.add_argument("--translator", metavar="MODEL", help="in place of the default")
    parser.add_argument("--aligner", metavar="MODEL", help="in place of the default")
    streams.add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    """Runs each pipeline once, so that whatever a real run loads has been loaded."""
    from huggingface_hub.constants import HF_HUB_CACHE

    from hf_srl.projection.corpus_translator import CorpusTranslator
    from hf_srl.runtime.hub import load_config

    languages = [language_tag(lang) for lang in args.tgt_lang]
    labelled = []
    for name in args.models or shipped_names():
        args.model = name
        if languages_written := getattr(load_config(resolve_model(name)), "translates_to", None):
            if args.task == "srl":
                continue
            streams.load_pipeline("srl-translate", args)(_TEXT, tgt_lang=languages_written[0])
        else:
            labelled = streams.load_pipeline("srl", args)(_TEXT, lang="en")
        print(f"Ready: the model {name}")
    if args.task != "srl" and labelled:
        carrier = CorpusTranslator(
            args.translator, args.aligner, runtime=args.runtime, device=streams.chosen_device(args)
        )
        for lang in languages:
            list(carrier.translate(labelled, lang))
            print(f"Ready: the translator into {lang}, {carrier.translator(lang).model}")
        print(f"Ready: the aligner {carrier.projector.aligner.model}")
    print(f"Downloads are in {HF_HUB_CACHE}, and converted models in {cache_root()}.")
