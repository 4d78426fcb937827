"""Loading from a folder or the Hub: quietly, from disk first, and with one clear error."""

import hashlib
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from hf_srl.errors import SrlError
from hf_srl.files import StrPath

T = TypeVar("T")

# Hashing a base encoder's weights would add seconds to every start.
_MAX_HASHED_BYTES = 64 << 20


@contextmanager
def quiet() -> Iterator[None]:
    """Hides the libraries' warnings and loading bars. Bars for real downloads stay."""
    from huggingface_hub.utils import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )
    from transformers.utils import logging as transformers_logging

    loggers = [logging.getLogger(name) for name in ("transformers", "huggingface_hub")]
    levels = [logger.level for logger in loggers]
    had_bars = transformers_logging.is_progress_bar_enabled()
    had_download_bars = not are_progress_bars_disabled()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        transformers_logging.disable_progress_bar()
        if had_download_bars and sys.stderr.isatty():
            enable_progress_bars()
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        try:
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
            if had_bars:
                transformers_logging.enable_progress_bar()
            (enable_progress_bars if had_download_bars else disable_progress_bars)()


def load_config(name: StrPath, **options: Any) -> Any:
    from transformers import AutoConfig

    return _disk_first(name, lambda **where: AutoConfig.from_pretrained(name, **where, **options))


def load_tokenizer(name: StrPath, **options: Any) -> Any:
    from transformers import AutoTokenizer

    def load(**where: Any) -> Any:
        tokenizer = AutoTokenizer.from_pretrained(name, **where, **options)
        # Given a config but no vocabulary file, transformers builds an empty tokenizer.
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 2:
            raise OSError("It has no tokenizer files.")
        return tokenizer

    return _disk_first(name, load)


def load_model(model_class: Any, name: StrPath, **options: Any) -> Any:
    """``model_class.from_pretrained``, from safetensors and by default in fp32."""
    options = {"dtype": "float32", "use_safetensors": True} | options

    def load(**where: Any) -> Any:
        # An Auto class first looks for a PEFT adapter, and heeds only these options in doing so.
        search = {"local_files_only": where.get("local_files_only", False)}
        return model_class.from_pretrained(name, adapter_kwargs=search, **where, **options)

    return _disk_first(name, load)


def fingerprint(name: StrPath) -> str:
    """A key, quick to compute, that changes when a model's files do.

    A Hub model is known by its commit. A folder is known by the contents of its small files and
    by the place, size and change times of its large ones.
    """
    folder = Path(name)
    if not folder.is_dir():
        from transformers.utils import cached_file

        config = _disk_first(name, lambda **where: cached_file(str(name), "config.json", **where))
        return f"{name}@{Path(config).parent.name}"
    digest = hashlib.sha256()
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        if path.suffix not in (".json", ".safetensors"):
            continue
        digest.update(str(path.relative_to(folder)).encode())
        stat = path.stat()
        if stat.st_size <= _MAX_HASHED_BYTES:
            digest.update(path.read_bytes())
        else:
            stamp = (path.resolve(), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
            digest.update(repr(stamp).encode())
    return digest.hexdigest()


def _disk_first(name: StrPath, load: Callable[..., T]) -> T:
    is_folder = Path(name).is_dir()
    with quiet():
        if not is_folder:
            with suppress(OSError, ValueError, TypeError):
                return load(local_files_only=True, trust_remote_code=False)
        try:
            return load(trust_remote_code=False)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            if is_folder:
                raise SrlError(f"Cannot load the model in the folder {name}. {cause}") from error
            raise SrlError(
                f"Cannot load the model '{name}': it is not a folder, it is not in the local "
                "cache, and the Hugging Face Hub did not supply it. Check the name and the "
                "connection. For offline use, run 'hf-srl download' first while online. "
                f"({cause})"
            ) from error
