"""``hf-srl train``."""

import argparse
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hf_srl.training.recipe import Recipe


def add_arguments(parser: argparse.ArgumentParser, default: str = "sample") -> None:
    # Only the recipe knows its keys, so everything but a request for help is passed on to it.
    parser.prefix_chars = "+"
    parser.set_defaults(print_help=parser.print_help, default_recipe=default)
    parser.usage = "%(prog)s [RECIPE] [--KEY VALUE ...]"
    parser.add_argument(
        "words",
        nargs="*",
        metavar="RECIPE --KEY VALUE",
        help=f"a YAML file or a bundled recipe's name (default: {default}), then any of its keys, "
        "such as --output_dir D, --max_steps N, --dataset NAME or --model.tuning full",
    )


def read_recipe(args: argparse.Namespace) -> "Recipe | None":
    """The recipe with its overrides, or ``None`` once help has been printed instead."""
    if {"-h", "--help"}.intersection(args.words):
        args.print_help()
        return None
    from hf_srl.training.recipe import load_recipe

    named = bool(args.words) and not args.words[0].startswith("--")
    return load_recipe(args.words[0] if named else args.default_recipe, args.words[named:])


def run(args: argparse.Namespace) -> None:
    if (recipe := read_recipe(args)) is None:
        return
    from hf_srl.training.run import is_main_process, train

    folder = train(recipe)
    if is_main_process():
        translates = (
            recipe.model.kind == "joint" or getattr(recipe.model, "task", "") == "translate"
        )
        task = "srl-translate" if translates else "srl"
        print(f'Done. Load it with hf_srl.pipeline("{task}", model="{folder}").', file=sys.stderr)
