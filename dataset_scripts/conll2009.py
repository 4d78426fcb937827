"""Stores hf_srl/conll2009 as Parquet. See conll2009.md, and --help for the options."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["data", "prepare", "conll2009", *sys.argv[1:]]))
