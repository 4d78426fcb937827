"""Stores hf_srl/up as Parquet. See up.md, and --help for the options."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["data", "prepare", "up", *sys.argv[1:]]))
