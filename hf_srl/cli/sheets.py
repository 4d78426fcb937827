"""``hf-srl sheets``: spreadsheets for human evaluation."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from hf_srl import formats
from hf_srl.analysis import sheets
from hf_srl.analysis.sheets.workbooks import WRITABLE
from hf_srl.cli.results import output_named
from hf_srl.errors import SrlError
from hf_srl.scoring.table import printable, text_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    generated, testset, read = (
        actions.add_parser(name, help=summary, description=summary)
        for name, summary in (
            ("generated", "Export a sample of generated sentences, to rate and label"),
            ("testset", "Export translations, to carry the source's labels to"),
            ("read", "Read filled-in sheets into gold records, scores and agreement"),
        )
    )
    for action in (generated, testset, read):
        action.add_argument("corpus", metavar="CORPUS", help="the labelled sentences")
    sheet = output_named(*WRITABLE)
    for action in (generated, testset):
        action.add_argument(
            "-o", "--output", required=True, type=sheet, metavar="SHEET", help="xlsx, csv or tsv"
        )
    generated.add_argument("--size", type=int, default=100, help="predicates (%(default)s)")
    generated.add_argument("--seed", type=int, default=0, help="seeds the sample (%(default)s)")
    read.add_argument("sheets", metavar="SHEET", nargs="+", help="one for each annotator")
    read.add_argument("-o", "--output", metavar="GOLD", help="write the gold sentences")
    read.add_argument(
        "--second-round", type=sheet, metavar="SHEET", help="write the flagged sentences"
    )
    read.add_argument("--revised", metavar="SHEET", help="the filled-in second round")
    read.add_argument("--json", action="store_true", help="print JSON")
    for action in (testset, read):
        action.add_argument(
            "--translation",
            metavar="FILE",
            help="the target sentences, if CORPUS is the source (.txt: one a line)",
        )
        action.add_argument("--tgt-lang", metavar="L", help="their language")


def run(args: argparse.Namespace) -> None:
    if args.action == "read":
        _read(args)
        return
    _refuse_to_overwrite(args.output)
    if args.action == "generated":
        count = sheets.export_generated(args.corpus, args.output, args.size, args.seed)
        print(f"Wrote {count:,} predicates to {args.output}.", file=sys.stderr)
    else:
        count = sheets.export_testset(args.corpus, args.output, args.translation, args.tgt_lang)
        print(f"Wrote {count:,} sentences to {args.output}.", file=sys.stderr)


def _refuse_to_overwrite(path: str | None) -> None:
    if path is not None and Path(path).exists():
        raise SrlError(
            f"{path} exists, and may hold someone's work. Remove it, or pick a new name."
        )


def _read(args: argparse.Namespace) -> None:
    if len(args.sheets) > 1 and (args.output or args.second_round):
        raise SrlError("-o and --second-round take one annotator's sheet. Read each on its own.")
    _refuse_to_overwrite(args.second_round)
    if args.output and Path(args.output).resolve() == Path(args.corpus).resolve():
        raise SrlError(f"{args.output} is the corpus, which the sheets need. Pick a new name.")
    results = {
        path: sheets.read_sheet(args.corpus, path, args.translation, args.tgt_lang, args.revised)
        for path in args.sheets
    }
    first = results[args.sheets[0]]
    if args.second_round and first.kind != "testset":
        raise SrlError("Only a test set has a second round. Drop --second-round.")
    agreement = sheets.sheet_agreement(results) if len(results) > 1 else None
    if args.output:
        for note in formats.write(first.gold.values(), args.output):
            print(note, file=sys.stderr)
    if args.second_round:
        sheets.export_second_round(first, args.second_round)
    if args.json:
        found = {path: result.to_dict() for path, result in results.items()}
        print(
            json.dumps({"sheets": found, "agreement": agreement and agreement.to_dict()}, indent=2)
        )
        return
    blocks = [f"{printable(path)}\n{text_table(list(_rows(r)))}" for path, r in results.items()]
    print("\n\n".join(blocks + ([text_table(agreement.rows())] if agreement else [])))


def _rows(result: sheets.Judgements) -> Iterator[tuple[str, object]]:
    for name, count in result.counts.items():
        yield name.capitalize(), count
    for scale, summary in result.to_dict()["ratings"].items():
        yield f"Mean {scale}", summary["mean"]
    for unit, score in result.scores.items():
        title = f"The corpus's {unit} in {score.sentences:,} sentences, P / R / F1"
        yield title, f"{score.precision:.2f} / {score.recall:.2f} / {score.f1:.2f}"
