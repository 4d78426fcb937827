"""Points a checkout's ``hf_srl/xsrl`` folder at the user's prepared copy of X-SRL.

The stock ``datasets.load_dataset("hf_srl/xsrl", ...)`` reads that folder, whose tracked card lists
the sample. ``datasets`` lets a ``.huggingface.yaml`` beside a card override it. That file is
ignored by git and holds only paths, so the licensed data stays outside the checkout.
"""

from dataclasses import replace
from pathlib import Path

import yaml

from hf_srl.corpora.cards import CARD_NAME, Card, read_card
from hf_srl.files import atomic_output

OVERRIDE_NAME = ".huggingface.yaml"


def point_checkout_at(prepared: Card, folder: Path) -> Path | None:
    """Writes the override in the current checkout, or else the one that the package runs from.

    Returns:
        The file written, or ``None`` without a checkout.
    """
    for root in (Path.cwd(), *Path.cwd().parents, Path(__file__).parents[2]):
        stub = root / "hf_srl" / "xsrl"
        if (root / "pyproject.toml").is_file() and (card := read_card(stub / CARD_NAME)):
            for config, splits in prepared.configs.items():
                card.configs[config] = {
                    name: replace(split, path=str(folder / split.path))
                    for name, split in splits.items()
                }
            with atomic_output(stub / OVERRIDE_NAME) as file:
                yaml.safe_dump({"configs": card.file_list()}, file, sort_keys=False)
            return stub / OVERRIDE_NAME
    return None
