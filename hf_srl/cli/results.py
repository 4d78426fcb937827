"""Options and output that the analysis commands share."""

import argparse
from collections.abc import Callable, Sequence

from hf_srl.analysis.pages import Result, output_suffix
from hf_srl.errors import SrlError


def output_named(*suffixes: str) -> Callable[[str], str]:
    """An option type that refuses a wrong extension before any work is done."""

    def checked(path: str) -> str:
        try:
            output_suffix(path, suffixes)
        except SrlError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        return path

    return checked


def add_output_arguments(
    parser: argparse.ArgumentParser, suffixes: Sequence[str] = (".html", ".json")
) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=output_named(*suffixes),
        metavar="FILE",
        help=f"write to a {' or '.join(suffixes)} file",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_propbank_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--propbank", metavar="DIR", help="PropBank's frame files, to show what roles mean"
    )


def require_output(args: argparse.Namespace) -> None:
    """For a result that has no form as plain text."""
    if args.output is None and not args.json:
        raise SrlError("Name a page with -o page.html, or ask for --json.")


def deliver(
    result: Result, args: argparse.Namespace, text: Callable[[], str] | None = None
) -> None:
    """Saves and prints what the options ask for, or else prints ``text``."""
    if args.output is not None:
        result.save(args.output)
    if args.json:
        print(result.to_json())
    elif args.output is None and text is not None:
        print(text())
