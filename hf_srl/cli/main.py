"""Picks the subcommand, and turns a user's mistake into one message."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from hf_srl.errors import ModelError, SrlError

COMMANDS = {
    "label": "Label text or a corpus file with semantic roles",
    "translate": "Translate English and carry its roles over to the translation",
    "align": "Align the words of tokenised parallel lines",
    "project": "Project a labelled corpus onto its translation",
    "generate": "Make labelled training sentences in another language from English text",
    "convert": "Convert a corpus to another format",
    "score": "Score a system's file against a gold file",
    "evaluate": "Score a model on a dataset, by language and split",
    "view": "Draw a labelled corpus as an HTML page",
    "report": "Write an error analysis as an HTML page",
    "stats": "Count and validate the labels of corpora",
    "sheets": "Export and read spreadsheets for human evaluation",
    "agreement": "Measure the agreement between annotations, by layer",
    "plot": "Plot a model's attention or the aligner's similarities",
    "demo": "Serve a page for labelling and translating",
    "data": "Prepare a corpus as a Parquet dataset",
    "train": "Train a model from a recipe",
    "augment": "Add generated and projected data to a recipe in steps, and report F1",
    "grid": "Train and score the grid of the UNITED-SRL paper",
    "push": "Upload a trained model and its card to the Hub",
    "download": "Fetch all that the pipelines need, for offline use",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="hf-srl", description="Semantic role labelling.")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Importing only the chosen command keeps the others' libraries out of its start-up.
        if words[:1] == [name]:
            module = import_module(f"hf_srl.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again on exit, and would report the closed pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (SrlError, ModelError, OSError) as error:
        print(f"hf-srl: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def console() -> NoReturn:
    """``main``, without the second that it takes to free a model's objects one by one."""
    status = main()
    if status or sys.argv[1] not in ("label", "translate"):
        sys.exit(status)
    sys.stderr.flush()
    os._exit(0)
