"""Loading a large tokenizer quickly."""

from contextlib import suppress
from importlib.metadata import version
from typing import Any

from hf_srl.errors import SrlError
from hf_srl.runtime import hub
from hf_srl.runtime.cache import cached_folder


def load_built_tokenizer(name: str) -> Any:
    """`hub.load_tokenizer`'s result, from a saved copy that loads in a third of the time.

    A tokenizer's own class parses its vocabulary twice and then builds itself anew from that.
    """
    from transformers import TokenizersBackend

    key = f"tokenizer {version('transformers')} {hub.fingerprint(name)}"
    # The copy only saves time, so a cache that cannot be written is no obstacle.
    with suppress(SrlError):
        folder = cached_folder(key, lambda to: hub.load_tokenizer(name).save_pretrained(to))
        if (folder / "tokenizer.json").is_file():
            with hub.quiet():
                return TokenizersBackend.from_pretrained(folder)
    return hub.load_tokenizer(name)
