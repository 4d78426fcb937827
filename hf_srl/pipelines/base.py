"""What the pipelines share: inputs of every kind, batched across inputs, in order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, ClassVar, Self, SupportsIndex

import torch
from transformers import Pipeline

from hf_srl.annotation import Record, Sentence
from hf_srl.errors import ModelError, SrlError
from hf_srl.files import StrPath
from hf_srl.pipelines.inputs import Item, read_input
from hf_srl.text import normalise_language

# Enough sentences to sort into full batches of similar length, and few enough to stream.
_SENTENCES_HELD = 1024


class SentencePipeline(Pipeline):
    """A pipeline whose subclasses turn each sentence into labelled sentences, in ``process``.

    Args:
        runtime: ``auto`` runs int8 on a CPU and half precision with CUDA; ``fp32`` is plain torch.
    """

    # The keywords of ``process``. They can be set for a call, or for the pipeline as a whole.
    options: ClassVar[frozenset[str]] = frozenset()
    # The models bring their own.
    _load_tokenizer = False
    _load_processor = _load_image_processor = False
    _load_video_processor = _load_feature_extractor = False

    _settings: dict[str, Any]

    def __new__(cls, *arguments: Any, **settings: Any) -> Self:
        pipeline = super().__new__(cls)
        pipeline._settings = {} if arguments else settings
        return pipeline

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A model that is as it was loaded is pickled as the name of its folder.

        ``Dataset.map`` pickles its function to hash it, which takes gigabytes with the weights.
        """
        key = getattr(self.model, "weights_key", None)
        if not (key and self._settings):
            return super().__reduce_ex__(protocol)
        settings = {name: value for name, value in self._settings.items() if name != "model"}
        return _reopen, (type(self), type(self.model), self.model.name_or_path, key, settings)

    def __init__(self, model: Any, runtime: str = "auto", **settings: Any) -> None:
        wants_fp32 = runtime == "auto" and settings.get("dtype") == torch.float32
        self.runtime = "fp32" if wants_fp32 else runtime
        settings.pop("local_files_only", None)
        settings.setdefault("tokenizer", getattr(model, "tokenizer", None))
        if runtime == "int8":
            settings.setdefault("device", "cpu")
        super().__init__(model=model, **settings)

    def process(self, items: Sequence[Item], **options: Any) -> Iterable[list[Sentence]]:
        """The results for each sentence, in order."""
        raise NotImplementedError

    def __call__(self, inputs: Any, **options: Any) -> Any:
        """Returns a list of records for one input, and one such list for each of several.

        An input is a text, or a mapping with ``words`` and perhaps ``predicates``. A list or a
        dataset column gives a list; any other iterable is streamed.

        Args:
            lang: The language of the input. It is detected if not given.
            given_predicates: Label the predicates of the inputs' ``frames``.
        """
        is_iterable = isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")
        if isinstance(inputs, str | bytes | Mapping) or not is_iterable:
            return self.postprocess(next(self.stream([inputs], **options)))
        results = map(self.postprocess, self.stream(inputs, **options))
        return list(results) if isinstance(inputs, Sequence) else results

    def stream(
        self, inputs: Iterable[Any], names: Iterable[str] | None = None, **options: Any
    ) -> Iterator[list[Sentence]]:
        """Like a call on a generator, but yields each input's results as ``Sentence`` objects.

        Args:
            names: What an error message calls each input.
        """
        names = names or (f"Input {number}" for number in count(1))
        reading, running, _ = self._sanitize_parameters(**options)
        groups = self._groups(zip(inputs, names, strict=False), self._preprocess_params | reading)
        running = self._forward_params | running
        return (result for group in groups for result in self._forward(group, **running))

    def _groups(
        self, inputs: Iterable[tuple[Any, str]], reading: dict
    ) -> Iterator[list[list[Item]]]:
        group: list[list[Item]] = []
        held = 0
        for value, name in inputs:
            try:
                group.append(self.preprocess(value, **reading))
            except SrlError as error:
                raise SrlError(f"{name}: {error}") from None
            held += max(1, len(group[-1]))
            if held >= _SENTENCES_HELD:
                yield group
                group, held = [], 0
        if group:
            yield group

    def _sanitize_parameters(self, **options: Any) -> tuple[dict, dict, dict]:
        reading = {key: options.pop(key) for key in options.keys() & {"lang", "given_predicates"}}
        if reading.get("lang") is not None:
            normalise_language(reading["lang"])
        if unknown := options.keys() - self.options:
            known = ", ".join(sorted({"lang", "given_predicates", *self.options}))
            raise SrlError(f"'{self.task}' has no option '{min(unknown)}'. It takes: {known}.")
        return reading, options, {}

    def preprocess(
        self, value: Any, lang: str | None = None, given_predicates: bool = False
    ) -> list[Item]:
        return read_input(value, lang, given_predicates)

    def _forward(self, group: list[list[Item]], **options: Any) -> list[list[Sentence]]:
        results = iter(self.process([item for items in group for item in items], **options))
        return [[sentence for _ in items for sentence in next(results)] for items in group]

    def postprocess(self, sentences: list[Sentence]) -> list[Record]:
        return [sentence.to_record() for sentence in sentences]

    def save_pretrained(self, save_directory: StrPath, **options: Any) -> None:
        # The inherited method also writes this class's path into the config, and loading that
        # demands trust_remote_code.
        self.model.save_pretrained(save_directory, **options)


def _reopen(kind: type, model_class: Any, folder: str, key: str, settings: dict[str, Any]) -> Any:
    model = model_class.from_pretrained(folder)
    if model.weights_key != key:
        raise ModelError(f"The model in {folder} has changed since this pipeline was made.")
    return kind(model=model, **settings)
