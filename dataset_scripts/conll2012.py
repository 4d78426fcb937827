"""Stores hf_srl/conll2012 as Parquet. See conll2012.md, and --help for the options."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["data", "prepare", "conll2012", *sys.argv[1:]]))
