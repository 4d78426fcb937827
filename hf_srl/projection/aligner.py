"""Word alignment from a multilingual encoder, with no training."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy

import numpy as np
from transformers import AutoModel

from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.formats.pharaoh import Link
from hf_srl.projection import matching, published, settings
from hf_srl.projection.alignment import Alignment, check_pair
from hf_srl.projection.word_classes import WordClasses
from hf_srl.runtime import hub
from hf_srl.runtime.batching import chunks
from hf_srl.runtime.encoders import load_encoder
from hf_srl.runtime.engines import Device
from hf_srl.runtime.subwords import Subwords
from hf_srl.text.characters import plain

Words = Sequence[str]
# A sentence's [pieces, hidden] states, and where each word's pieces start and end.
Encoded = tuple[np.ndarray, list[int]]

_WINDOW_PAIRS = 128


class Aligner:
    """Links the words of sentence pairs, in any two languages that its encoder knows.

    Args:
        model: Any encoder. The default is LaBSE, or mBERT for the published method.
        method: ``default``, or ``xsrl`` for the published method.
        layer: The layer to compare, from 1. The layers above it are never run.
        mode: For ``xsrl``: ``s2t`` (the default), ``t2s`` or ``intersection``.
        k: For ``xsrl``: how many pieces each piece votes for (2 by default).

    Example:
        >>> list(Aligner().align([("Ada reads .".split(), "Ada liest .".split())]))
        [[(0, 0), (1, 1), (2, 2)]]
    """

    def __init__(
        self,
        model: StrPath | None = None,
        *,
        method: str = "default",
        layer: int | None = None,
        mode: str | None = None,
        k: int | None = None,
        runtime: str = "auto",
        device: Device = None,
    ) -> None:
        settings.check_method(method, mode, k)
        self.method, self.mode, self.k = method, mode or "s2t", k or 2
        is_published = method == "xsrl"
        name = str(
            model or (settings.PUBLISHED_ALIGNER if is_published else settings.DEFAULT_ALIGNER)
        )
        config = deepcopy(hub.load_config(name))
        if config.is_encoder_decoder:
            raise SrlError(
                f"The aligner {name} is not an encoder. Name one such as LaBSE or mBERT."
            )
        depth = config.num_hidden_layers
        if layer is None:
            usual = (
                settings.DEFAULT_LAYER if name == settings.DEFAULT_ALIGNER else -(-2 * depth // 3)
            )
            layer = depth if is_published else usual
        if not 1 <= layer <= depth:
            raise SrlError(f"{name} has no layer {layer}. Choose one from 1 to {depth}.")
        config.num_hidden_layers = layer
        self.model, self.layer = name, layer
        self.subwords = Subwords(hub.load_tokenizer(name), config)
        self.encoder = load_encoder(
            lambda: hub.load_model(AutoModel, name, config=config),
            config,
            f"{hub.fingerprint(name)} to layer {layer}",
            runtime=runtime,
            device=device,
        )
        self.is_default = (name, layer) == (settings.DEFAULT_ALIGNER, settings.DEFAULT_LAYER)
        self.word_classes = WordClasses() if self.is_default else None

    def align(self, pairs: Iterable[tuple[Words, Words]]) -> Iterator[list[Link]]:
        """Each pair's links as ``(source word, target word)``, streaming and in order."""
        return (alignment.links for alignment in self.alignments(pairs))

    def alignments(self, pairs: Iterable[tuple[Words, Words]]) -> Iterator[Alignment]:
        """Like `align`, with the evidence that projection uses."""
        for window in chunks(enumerate(pairs, 1), _WINDOW_PAIRS):
            for number, pair in window:
                check_pair(number, pair)
            encoded = self.encode([words for _, pair in window for words in pair])
            yield from map(self._match, encoded[::2], encoded[1::2])

    def similarity(self, source: Words, target: Words) -> np.ndarray:
        """The ``[source words, target words]`` cosines that one pair's links rest on."""
        return next(self.alignments([(source, target)])).similarity

    def encode(self, sentences: Sequence[Words]) -> list[Encoded]:
        """Each sentence's states. One that occurs twice is encoded once."""
        distinct = list(dict.fromkeys(map(tuple, sentences)))
        pieces = self.subwords.split([[plain(word) for word in words] for words in distinct])
        states = self.subwords.encode(self.encoder, pieces)
        found = {
            words: (vectors.cpu().numpy(), split.bounds)
            for words, vectors, split in zip(distinct, states, pieces, strict=True)
        }
        return [found[tuple(words)] for words in sentences]

    def tags(self, encoded: Encoded) -> list[str] | None:
        """Universal part-of-speech tags, which only the default model and layer can give."""
        if self.word_classes is None or not len(encoded[0]):
            return None
        return self.word_classes.tag(*encoded)

    def _match(self, source: Encoded, target: Encoded) -> Alignment:
        if not len(source[0]) or not len(target[0]):
            return Alignment.from_links([], len(source[1]) - 1, len(target[1]) - 1)
        if self.method == "xsrl":
            return published.vote(*source, *target, self.mode, self.k)
        similarity = matching.word_similarity(*source, *target)
        strength = matching.link_strength(similarity)
        links = [(i, j) for i, j in np.argwhere(strength > matching.LINK_THRESHOLD).tolist()]
        return Alignment(links, strength, similarity, self.tags(source), self.tags(target))
