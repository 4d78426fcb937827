"""Stores hf_srl/ewt as Parquet. See ewt.md, and --help for the options."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["data", "prepare", "ewt", *sys.argv[1:]]))
