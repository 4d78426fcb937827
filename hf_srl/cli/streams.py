"""The input and output of the commands that run a pipeline."""

import argparse
import gc
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from threading import Thread
from typing import Any

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.cli.blocks import progress_bar, rank_and_world, run_in_blocks
from hf_srl.cli.inputs import Numbered, input_name, read_blocks
from hf_srl.errors import SrlError
from hf_srl.runtime.garbage import paused_collection
from hf_srl.shipped import resolve_model
from hf_srl.text import normalise_language
from hf_srl.text.languages import load_detector


def add_model_arguments(parser: argparse.ArgumentParser, runtime: str = "auto") -> None:
    parser.add_argument(
        "--runtime",
        choices=["auto", "int8", "fp32"],
        default=runtime,
        help="auto is int8 on a CPU and half precision with CUDA (default: %(default)s)",
    )
    parser.add_argument("--device", help="cpu, cuda:1, ... (default: a GPU if there is one)")


def add_stream_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", help="a text; without it or -i, standard input is read")
    source.add_argument("-i", "--input", help="one text a line, wrapped prose, or a corpus")
    parser.add_argument("-o", "--output", help="a file; its extension picks the format, or .html")
    parser.add_argument(
        "--from", dest="source_format", metavar="F", help="text, paragraphs or a format"
    )
    parser.add_argument("--to", dest="target_format", metavar="F", help="the output file's format")
    parser.add_argument("--lang", help="the input's language (default: detected)")
    parser.add_argument("--model", default="base", help="a shipped model, a folder or a Hub id")
    parser.add_argument("--given-predicates", action="store_true", help="use the corpus's own")
    parser.add_argument("--verbs-only", action="store_true", help="no nouns or adjectives")
    parser.add_argument("--propbank", metavar="DIR", help="frame files, to explain roles in HTML")
    add_model_arguments(parser)


def chosen_device(args: argparse.Namespace) -> Any:
    """The device that was named or else, with CUDA, this process's own GPU."""
    from hf_srl.runtime.engines import resolve

    chosen, _ = resolve(args.runtime, args.device)
    is_shared = args.device is None and chosen.type == "cuda"
    return f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if is_shared else chosen


@paused_collection()
def load_pipeline(task: str, args: argparse.Namespace, **settings: Any) -> Any:
    from transformers import AutoModel, pipeline

    from hf_srl.runtime import hub

    device = chosen_device(args)
    model = hub.load_model(AutoModel, resolve_model(args.model))
    loaded = pipeline(task, model=model, runtime=args.runtime, device=device, **settings)
    gc.freeze()  # What is loaded stays until the command ends, so no collection need walk it.
    return loaded


def run_pipeline(task: str, args: argparse.Namespace, **settings: Any) -> None:
    """Runs a task from the input to the output that ``add_stream_arguments`` describes.

    Args:
        settings: Passed to ``pipeline``.
    """
    check_output(args)
    options = {key: getattr(args, key) for key in ("lang", "given_predicates", "verbs_only")}
    load = cache(lambda: load_pipeline(task, args, **settings))
    if not args.lang:
        Thread(target=load_detector).start()
    progress = progress_bar(None, args.output)

    def work(block: list[Numbered]) -> Iterator[Sentence]:
        if not block:
            return
        place = input_name(args)
        names = [f"{place}{':' if isinstance(v, str) else ', sentence '}{n}" for n, v, _ in block]
        values = [{"text": value, "lang": lang} if lang else value for _, value, lang in block]
        results = load().stream(values, names=names, **options)
        for (number, value, _), sentences in zip(block, results, strict=True):
            for sentence in sentences:
                if isinstance(value, str) and args.text is None:
                    sentence.id = f"{number}.{sentence.id}"
                yield sentence
            progress.update(len(sentences))

    def identity() -> str:
        model = getattr(load().model, "weights_key", args.model)
        return repr((version("hf-srl"), task, model, args.runtime, options, settings))

    blocks = read_blocks(args)
    with progress:
        run_in_blocks(blocks, work, lambda done: write_output(done, args), args.output, identity)


def check_output(args: argparse.Namespace) -> None:
    """Finds what mistakes can be found before a long job, not after it."""
    if args.lang:
        normalise_language(args.lang)
    if args.output is None and rank_and_world()[1] > 1:
        raise SrlError("Several processes cannot share standard output. Name a file with -o.")
    if args.output is None and args.target_format:
        raise SrlError("--to sets the format of a file. Name one with -o.")
    if args.output and not Path(args.output).resolve().parent.is_dir():
        raise SrlError(f"Cannot write {args.output}: its folder does not exist.")
    if args.output and not _is_html(args):
        formats.output_format(args.output, args.target_format)


def _is_html(args: argparse.Namespace) -> bool:
    suffix = Path(args.output).suffix.lower().removeprefix(".")
    return (args.target_format or suffix) in ("html", "htm")


def write_output(sentences: Iterable[Sentence], args: argparse.Namespace) -> None:
    if args.output and _is_html(args):
        from hf_srl.analysis import write_html

        write_html(sentences, args.output, propbank=args.propbank)
    elif args.output:
        for note in formats.write(sentences, args.output, args.target_format):
            print(f"hf-srl: {note}", file=sys.stderr)
    elif sys.stdout.isatty():
        from rich.console import Console

        from hf_srl.cli.terminal import show

        show(sentences, Console(highlight=False))
    else:
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        formats.dump(sentences, sys.stdout, "jsonl")
