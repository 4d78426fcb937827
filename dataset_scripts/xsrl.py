"""Stores hf_srl/xsrl as Parquet. See xsrl.md, and --help for the options."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["data", "prepare", "xsrl", *sys.argv[1:]]))
