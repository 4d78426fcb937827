"""``hf-srl grid``."""

import argparse
from collections.abc import Callable, Mapping
from typing import Any

from hf_srl.cli import train
from hf_srl.scoring.table import text_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    train.add_arguments(parser, default="united-srl")


def run(args: argparse.Namespace) -> None:
    if (recipe := train.read_recipe(args)) is None:
        return
    from hf_srl.training.united_grid import UNITS, run_grid

    results = run_grid(recipe)
    if results:
        print("Sense accuracy on the test sets, given predicates\n")
        print(_table(results, UNITS[:1], lambda score: score.sense_accuracy))
        print("\nArgument F1 on the test sets, given predicates\n")
        print(_table(results, UNITS, lambda score: score.arguments.f1))


def _table(results: Mapping, units: tuple[str, ...], figure: Callable[[Any], float | None]) -> str:
    rows = [
        [unit, name, *map(figure, scores.values())]
        for (unit, name), scores in results.items()
        if unit in units
    ]
    return text_table([["labels", "trained on", *next(iter(results.values()))], *rows], left=2)
