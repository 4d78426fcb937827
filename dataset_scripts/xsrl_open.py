"""Stores hf_srl/xsrl_open as Parquet. See xsrl_open.md, and --help for the options."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["data", "prepare", "xsrl_open", *sys.argv[1:]]))
