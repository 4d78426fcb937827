"""Trains from a recipe: ``accelerate launch training/train.py [RECIPE.yaml] [--KEY VALUE ...]``."""

import sys

from hf_srl.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
