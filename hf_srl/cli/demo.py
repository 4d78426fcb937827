"""``hf-srl demo``: a page for labelling and translating."""

import argparse

from hf_srl.analysis.demo import build_demo, launch
from hf_srl.analysis.space import write_space
from hf_srl.cli.results import add_propbank_argument
from hf_srl.errors import SrlError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="base", help="base, small, a folder or a Hub id")
    parser.add_argument("--translator", help="a translation model, instead of the default ones")
    add_propbank_argument(parser)
    parser.add_argument("--host", default="127.0.0.1", help="where to listen (%(default)s)")
    parser.add_argument("--port", type=int, help="the port (the first free one from 7860)")
    parser.add_argument(
        "--space", metavar="DIR", help="write a folder to upload as a Space, instead of serving"
    )


def run(args: argparse.Namespace) -> None:
    if args.port is not None and not 0 < args.port < 2**16:
        raise SrlError(f"There is no port {args.port}. Give one from 1 to 65535.")
    if args.space is None:
        page = build_demo(args.model, args.propbank, translator=args.translator)
        launch(page, args.host, args.port)
    elif args.propbank is not None:
        raise SrlError("A Space cannot read your frame files. Drop --propbank.")
    else:
        write_space(args.space, args.model, args.translator)
