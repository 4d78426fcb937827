"""Stores hf_srl/united_srl as Parquet. See united_srl.md, and --help for the options."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["data", "prepare", "united_srl", *sys.argv[1:]]))
