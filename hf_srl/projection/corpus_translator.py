"""Translating labelled sentences together with their labels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from hf_srl.annotation import Sentence, as_sentence
from hf_srl.files import StrPath
from hf_srl.projection.projector import Projector
from hf_srl.projection.translator import Translator
from hf_srl.runtime.batching import chunks
from hf_srl.runtime.engines import Device
from hf_srl.text import language_tag, normalise_language

_WINDOW = 1024
_TREEBANK_SPELLINGS = {"``": '"', "''": '"', "/.": ".", "/?": "?"} | dict(
    zip(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"), "()[]{}", strict=True)
)
_QUOTATION = re.compile(r'" ([^"]+) "')
_SPACE_TO_CLOSE = re.compile(
    r"(?i) (?=(?:[.,;:!?%)\]]+|n['’]t|['’](?:s|re|ve|ll|d|m))(?![\w]))|(?<=[(\[$]) "
)


class CorpusTranslator:
    """Translates, aligns and projects. Each model is loaded when it is first needed.

    Args:
        translator: See `Translator`.
        aligner: See `Aligner`.
        **options: For the `Projector`.
    """

    def __init__(
        self,
        translator: StrPath | None = None,
        aligner: StrPath | None = None,
        *,
        runtime: str = "auto",
        device: Device = None,
        **options: Any,
    ) -> None:
        self.model, self.engine = translator, {"runtime": runtime, "device": device}
        self.projector = Projector(model=aligner, **self.engine, **options)
        self._translators: dict[tuple[str, str], Translator] = {}

    def translator(self, tgt_lang: str, src_lang: str = "en") -> Translator:
        source, target = pair = normalise_language(src_lang), language_tag(tgt_lang)
        if pair not in self._translators:
            self._translators[pair] = Translator(target, self.model, src_lang=source, **self.engine)
        return self._translators[pair]

    def translate(
        self,
        sources: Iterable[Sentence | Mapping[str, Any]],
        tgt_lang: str = "de",
        *,
        num_beams: int = 1,
        verbs_only: bool | None = None,
    ) -> Iterator[Sentence]:
        """Yields one projected translation for each labelled sentence, in order."""
        for window in chunks(map(as_sentence, sources), _WINDOW):
            translator = self.translator(tgt_lang, _main_language(window))
            texts = translator.translate(map(_written, window), num_beams)
            rows = zip(window, texts, strict=True)
            yield from self.projector.project_rows(rows, tgt_lang, verbs_only)


def _main_language(sentences: list[Sentence]) -> str:
    """The language of most words. A short line's own language is often detected wrongly."""
    words: Counter[str] = Counter({"en": 0})
    for sentence in sentences:
        words[sentence.lang or "en"] += len(sentence.words)
    return words.most_common(1)[0][0]


def _written(sentence: Sentence) -> str:
    """The sentence as people write it, which is what translators know."""
    if sentence.text and sentence.text != " ".join(sentence.words):
        return sentence.text
    text = " ".join(_TREEBANK_SPELLINGS.get(word, word) for word in sentence.words)
    return _SPACE_TO_CLOSE.sub("", _QUOTATION.sub(r'"\1"', text))
