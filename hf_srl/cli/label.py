"""``hf-srl label``."""

import argparse

from hf_srl.cli.streams import add_stream_arguments, run_pipeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stream_arguments(parser)


def run(args: argparse.Namespace) -> None:
    run_pipeline("srl", args)
