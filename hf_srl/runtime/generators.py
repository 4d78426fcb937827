"""One call shape for a sequence-to-sequence model, whichever engine runs it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch

from hf_srl.errors import SrlError
from hf_srl.runtime import hub
from hf_srl.runtime.batching import chunks, length_batches
from hf_srl.runtime.cache import cached_folder
from hf_srl.runtime.engines import ConvertedModel, Device, resolve
from hf_srl.runtime.workers import map_in_threads, thread_shares

_CONVERTIBLE = ("t5", "mt5", "marian", "bart", "mbart", "m2m_100")
_WIDTH_STEP = 32
# Each step of decoding reads all weights, which takes as long as this many rows do. So batches are
# large, and are made smaller only to give every core one.
_STEP_COST = 12
_FEWEST_PIECES, _MOST_PIECES = 256, 3072


class _Batch(NamedTuple):
    width: int
    rows: list[int]


class Generator(Protocol):
    def __call__(
        self, rows: Sequence[list[int]], *, beams: int, first: int | None, allow_unknown: bool
    ) -> list[list[int] | None]:
        """Each row's output ids, or ``None`` where the model did not come to an end.

        Args:
            first: A piece that every output must start with, such as a language tag.
        """


def _length_limit(source_length: int, config: Any) -> int:
    """Room for a wordy translation. A model that wants more is going round in circles."""
    return min(3 * source_length + 16, getattr(config, "max_position_embeddings", 1024) - 2)


class Int8Generator:
    def __init__(self, folder: Path, tokenizer: Any, config: Any) -> None:
        self.model = ConvertedModel("Translator", folder)
        self.tokenizer, self.config = tokenizer, config

    def __call__(
        self, rows: Sequence[list[int]], *, beams: int, first: int | None, allow_unknown: bool
    ) -> list[list[int] | None]:
        to_pieces, end = self.tokenizer.convert_ids_to_tokens, self.tokenizer.eos_token
        pieces = [to_pieces(row) for row in rows]
        prefix = None if first is None else to_pieces([first])

        def decode(batch: _Batch) -> list[Any]:
            # One more row, which ends at once, holds the batch at its width.
            return self.model.get().translate_batch(
                [*(pieces[index] for index in batch.rows), [end] * batch.width],
                target_prefix=[*[prefix] * len(batch.rows), [end]],
                beam_size=beams,
                # With less, poor hypotheses that end early can cut the search short.
                patience=3,
                max_input_length=0,  # The default cuts long input without a word.
                max_decoding_length=_length_limit(batch.width, self.config),
                disable_unk=not allow_unknown,
                return_end_token=True,
            )[:-1]

        batches = self._batches(rows, beams)
        outputs: list[list[int] | None] = [None] * len(rows)
        for batch, results in zip(batches, map_in_threads(decode, batches), strict=True):
            for index, result in zip(batch.rows, results, strict=True):
                written = result.hypotheses[0]
                fits = len(written) <= _length_limit(len(rows[index]), self.config)
                if fits and written[-1:] == [end]:
                    outputs[index] = self.tokenizer.convert_tokens_to_ids(written[:-1])
        return outputs

    def _batches(self, rows: Sequence[list[int]], beams: int) -> list[_Batch]:
        """Groups rows by a width that follows from their own length alone, costliest first.

        Sums over a padded row round differently for each width, which can change a translation.
        """
        longest = getattr(self.config, "max_position_embeddings", 1024)
        by_width = defaultdict(list)
        for index in sorted(range(len(rows)), key=lambda index: len(rows[index])):
            by_width[min(ceil(len(rows[index]) / _WIDTH_STEP) * _WIDTH_STEP, longest)].append(index)
        share = sum(width * len(group) for width, group in by_width.items()) // thread_shares()[0]
        budget = min(max(share, _FEWEST_PIECES), _MOST_PIECES) // beams
        batches = [
            _Batch(width, part)
            for width, group in by_width.items()
            for part in chunks(group, ceil(len(group) / ceil(len(group) * width / max(1, budget))))
        ]
        return sorted(batches, key=lambda batch: -batch.width * (len(batch.rows) + _STEP_COST))


class TorchGenerator:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model.eval(), tokenizer

    def __call__(
        self, rows: Sequence[list[int]], *, beams: int, first: int | None, allow_unknown: bool
    ) -> list[list[int] | None]:
        model, end = self.model, self.tokenizer.eos_token_id
        outputs: list[list[int] | None] = [None] * len(rows)
        budget = 2048 if model.device.type == "cpu" else 16384
        options: dict[str, Any] = {} if first is None else {"forced_bos_token_id": first}
        if not allow_unknown and self.tokenizer.unk_token_id is not None:
            options["suppress_tokens"] = [self.tokenizer.unk_token_id]
        for batch in length_batches([len(row) for row in rows], budget // beams):
            with hub.quiet():
                inputs = self.tokenizer.pad(
                    {"input_ids": [rows[index] for index in batch]}, return_tensors="pt"
                )
                generated = model.generate(
                    **inputs.to(model.device),
                    num_beams=beams,
                    do_sample=False,
                    max_new_tokens=_length_limit(len(rows[batch[0]]), model.config),
                    forced_eos_token_id=None,  # It would pass a cut output off as complete.
                    **options,
                )
            for index, ids in zip(batch, generated[:, 1:].tolist(), strict=True):
                if end in ids[: _length_limit(len(rows[index]), model.config)]:
                    outputs[index] = ids[: ids.index(end)]
        return outputs


def load_generator(
    name: str, config: Any, tokenizer: Any, *, runtime: str = "auto", device: Device = None
) -> Generator:
    """The fastest engine for a saved model, chosen as `encoders.load_encoder` chooses."""
    device, dtype = resolve(runtime, device)
    if dtype == torch.int8 and config.model_type in _CONVERTIBLE:
        key = hub.fingerprint(name)
        return int8_generator(lambda: _load(name, torch.float32), config, tokenizer, key)
    if runtime == "int8":
        raise SrlError(f"The int8 runtime cannot run '{config.model_type}' models. Use 'auto'.")
    if dtype == torch.float16 and "t5" in config.model_type:
        # T5's activations overflow fp16.
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
    model = _load(name, torch.float32 if dtype == torch.int8 else dtype)
    return TorchGenerator(model.to(device), tokenizer)


def _load(name: str, dtype: torch.dtype) -> Any:
    from transformers import AutoModelForSeq2SeqLM

    return hub.load_model(AutoModelForSeq2SeqLM, name, dtype=dtype)


def int8_generator(build: Callable[[], Any], config: Any, tokenizer: Any, key: str) -> Generator:
    """An int8 engine for the model that ``build`` gives, unless the cache has one under ``key``."""
    folder = cached_folder(f"generator {key}", lambda to: _convert(build(), tokenizer, to))
    return Int8Generator(folder, tokenizer, config)


def _convert(model: Any, tokenizer: Any, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return model

        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            return tokenizer

    with hub.quiet():
        # The converter reads the configuration itself. From here it needs no connection.
        model.config.save_pretrained(folder)
        Converter(str(folder)).convert(str(folder), quantization="int8", force=True)
