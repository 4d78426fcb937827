"""``hf-srl augment``."""

import argparse

from hf_srl.cli.projecting import positive
from hf_srl.scoring.table import text_table

_KINDS = ("generated", "projected")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--generated", required=True, metavar="FILE", help="from hf-srl generate")
    parser.add_argument("--projected", required=True, metavar="FILE", help="from hf-srl project")
    parser.add_argument("--steps", type=positive, default=4, metavar="N", help="default: 4")
    parser.add_argument("recipe", help="a labeller's recipe, with a validation corpus")
    parser.add_argument(
        "overrides", nargs=argparse.REMAINDER, metavar="--KEY VALUE", help="as in hf-srl train"
    )


def run(args: argparse.Namespace) -> None:
    from hf_srl.training.augmentation import run_steps
    from hf_srl.training.recipe import load_recipe

    files = {kind: getattr(args, kind) for kind in _KINDS}
    results = run_steps(load_recipe(args.recipe, args.overrides), files, args.steps)
    rows = [[step.data, step.sentences, f1] for step, f1 in results]
    if rows:
        print(text_table([["added", "sentences", "F1"], *rows]))
