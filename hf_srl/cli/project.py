"""``hf-srl project``."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.cli import projecting, streams
from hf_srl.cli.blocks import progress_bar, run_in_blocks
from hf_srl.errors import SrlError
from hf_srl.files import atomic_output
from hf_srl.formats.pharaoh import read_links
from hf_srl.projection.parallel import corpus_format, in_step, read_side
from hf_srl.projection.report import ProjectionReport
from hf_srl.runtime.batching import chunks
from hf_srl.text import language_tag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", help="a labelled corpus, or text or CoNLL-U to be labelled")
    parser.add_argument(
        "target",
        nargs="?",
        help="its translation: one sentence a line, or a corpus file (default: machine-translated)",
    )
    parser.add_argument("--tgt-lang", required=True, metavar="L")
    parser.add_argument("--lang", default="en", help="the source's language (default: en)")
    parser.add_argument("-o", "--output", help="a file; its extension picks the format, or .html")
    parser.add_argument("--to", dest="target_format", metavar="F", help="the output file's format")
    parser.add_argument("--links", metavar="FILE", help="your own word links, as Pharaoh lines")
    parser.add_argument(
        "--tokenized",
        action=argparse.BooleanOptionalAction,
        help="whether spaces already part the words of text files (default: told from full stops)",
    )
    parser.add_argument("--verbs-only", action="store_true", help="drop frames that find no verb")
    parser.add_argument("--no-filters", action="store_true", help="for xsrl: by similarity alone")
    parser.add_argument("--report", metavar="FILE", help="write what was kept and dropped, as JSON")
    parser.add_argument("--save-source", metavar="FILE", help="write the source, as JSON Lines")
    parser.add_argument("--model", default="base", help="the tagger, for a source with no labels")
    parser.add_argument("--propbank", metavar="DIR", help="frame files, to explain roles in HTML")
    projecting.add_translator_arguments(parser)
    projecting.add_aligner_arguments(parser)
    streams.add_model_arguments(parser)


def run(args: argparse.Namespace) -> None:
    streams.check_output(args)
    tgt_lang = language_tag(args.tgt_lang)
    for path in filter(None, (args.report, args.save_source)):
        if not Path(path).resolve().parent.is_dir():
            raise SrlError(f"Cannot write {path}: its folder does not exist.")
    if args.links and not args.target:
        raise SrlError("--links joins the source to a translation. Name that as TARGET.")
    if args.translator and args.target:
        raise SrlError("TARGET is the translation already. Leave out it or --translator.")
    options = projecting.aligner_options(args)
    options |= {"verbs_only": args.verbs_only, "filters": not args.no_filters}
    is_labelled = _is_labelled(args.source)
    # A pass over the files costs little, and finds their faults before hours of work do.
    progress = progress_bar(sum(1 for _ in _rows(args)), args.output)

    tagger = cache(lambda: streams.load_pipeline("srl", args))

    @cache
    def carrier() -> Any:
        from hf_srl.projection.corpus_translator import CorpusTranslator

        return CorpusTranslator(
            args.translator,
            args.aligner,
            device=streams.chosen_device(args),
            tagger=tagger,
            **options,
        )

    def work(block: list[tuple[Any, ...]]) -> Iterator[Sentence]:
        for sentence in project(block):
            progress.update()
            yield sentence

    def project(block: list[tuple[Any, ...]]) -> Iterable[Sentence]:
        sources: Iterable[Sentence] = [row[0] for row in block]
        if not block:
            return []
        if not is_labelled:
            sources = tagger().label(sources, verbs_only=args.verbs_only)
        if not args.target:
            return carrier().translate(sources, tgt_lang, num_beams=args.num_beams)
        rows = ((source, *row[1:]) for source, row in zip(sources, block, strict=True))
        return carrier().projector.project_rows(rows, tgt_lang)

    def identity() -> str:
        model = None if is_labelled else getattr(tagger().model, "weights_key", args.model)
        return repr((model, options, projecting.identity(args, tgt_lang)))

    blocks = chunks(_rows(args), projecting.BLOCK_SENTENCES)

    def finish(sentences: Iterable[Sentence]) -> None:
        report = _write_and_count(sentences, args)
        progress.close()
        print(report, file=sys.stderr)

    with progress:
        run_in_blocks(blocks, work, finish, args.output, identity)


def _is_labelled(path: str) -> bool:
    name = corpus_format(path)
    return name is not None and any(s.frames for s in formats.read(path, name))


def _rows(args: argparse.Namespace) -> Iterator[tuple[Any, ...]]:
    # Links count words between spaces.
    tokenized = True if args.links and args.tokenized is None else args.tokenized
    sides: list[Any] = [(args.source, read_side(args.source, args.lang, tokenized))]
    if args.target:
        sides.append((args.target, read_side(args.target, args.tgt_lang, tokenized)))
    if args.links:
        sides.append((args.links, read_links(args.links)))
    return in_step(*sides)


def _write_and_count(sentences: Iterable[Sentence], args: argparse.Namespace) -> ProjectionReport:
    report = ProjectionReport()
    with ExitStack() as files:
        sources, counts = (
            path and files.enter_context(atomic_output(path))
            for path in (args.save_source, args.report)
        )

        def watched() -> Iterator[Sentence]:
            for sentence in sentences:
                report.add(sentence)
                if sources and sentence.source:
                    formats.dump([sentence.source], sources)
                yield sentence

        streams.write_output(watched(), args)
        if counts:
            print(json.dumps(report.to_dict(), indent=2), file=counts)
    return report
