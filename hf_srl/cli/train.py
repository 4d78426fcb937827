"""``hf-srl train``."""

import argparse
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Only the recipe knows its keys, so everything but a request for help is passed on to it.
    parser.prefix_chars = "+"
    parser.set_defaults(print_help=parser.print_help)
    parser.usage = "%(prog)s [RECIPE] [--KEY VALUE ...]"
    parser.add_argument(
        "words",
        nargs="*",
        metavar="RECIPE --KEY VALUE",
        help="a YAML file or a bundled recipe's name (default: sample), then any of its keys, "
        "such as --output_dir D, --max_steps N, --dataset NAME or --model.tuning full",
    )


def run(args: argparse.Namespace) -> None:
    if {"-h", "--help"}.intersection(args.words):
        args.print_help()
        return
    from hf_srl.training.recipe import load_recipe
    from hf_srl.training.run import is_main_process, train

    named = bool(args.words) and not args.words[0].startswith("--")
    recipe = load_recipe(args.words[0] if named else "sample", args.words[named:])
    folder = train(recipe)
    if is_main_process():
        translates = (
            recipe.model.kind == "joint" or getattr(recipe.model, "task", "") == "translate"
        )
        task = "srl-translate" if translates else "srl"
        print(f'Done. Load it with hf_srl.pipeline("{task}", model="{folder}").', file=sys.stderr)
