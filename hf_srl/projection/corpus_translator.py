"""Translating labelled sentences together with their labels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from hf_srl.annotation import Sentence
from hf_srl.files import StrPath
from hf_srl.projection.alignment import Alignment
from hf_srl.projection.faithfulness import faithfulness
from hf_srl.projection.projector import Projector, checked_source
from hf_srl.projection.translator import Translator
from hf_srl.runtime.batching import chunks
from hf_srl.runtime.engines import Device
from hf_srl.text import language_tag, normalise_language, tokenize
from hf_srl.text.running_text import running_text

_WINDOW = 1024
# Below what faithfulness to try again, and with how many cuts. Parts read worse than a whole.
_RETRIES = ((0.5, 0), (0.42, 1), (0.35, 2))
# A translation in parts is more literal and so scores higher, even where it is no better.
_MIN_GAIN = 0.1


class _Draft(NamedTuple):
    target: Sentence
    alignment: Alignment | None
    faithfulness: float = 1.0


class CorpusTranslator:
    """Translates, aligns and projects. Each model is loaded when it is first needed.

    A translation that the default aligner finds unlike its source is made again in other ways,
    and the most faithful is kept.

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
        self.model = translator
        self.engine: dict[str, Any] = {"runtime": runtime, "device": device}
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
        checked = (checked_source(number, source) for number, source in enumerate(sources, 1))
        for window in chunks(checked, _WINDOW):
            translator = self.translator(tgt_lang, _main_language(window))
            drafts = self._drafts(
                window, translator.translate(map(running_text, window), num_beams), tgt_lang
            )
            for threshold, cuts in _RETRIES:
                suspects = [n for n, draft in enumerate(drafts) if draft.faithfulness < threshold]
                if not suspects:
                    break
                again = [window[n] for n in suspects]
                calm = [_calm(running_text(source)) for source in again]
                texts = translator.translate(calm, num_beams, quoted=True, cuts=cuts)
                for n, draft in zip(suspects, self._drafts(again, texts, tgt_lang), strict=True):
                    if draft.faithfulness > drafts[n].faithfulness + _MIN_GAIN:
                        drafts[n] = draft
            pairs = [(source, draft.target) for source, draft in zip(window, drafts, strict=True)]
            alignments = [draft.alignment for draft in drafts]
            yield from self.projector.project_aligned(pairs, alignments, verbs_only)

    def _drafts(self, sources: list[Sentence], texts: Iterable[str], lang: str) -> list[_Draft]:
        pairs = [(s, tokenize(text, lang)) for s, text in zip(sources, texts, strict=True)]
        return [
            _Draft(
                target, alignment, faithfulness(source.words, target.words, alignment.similarity)
            )
            if alignment and self.projector.aligner.is_default
            else _Draft(target, alignment)
            for (source, target), alignment in zip(pairs, self.projector.align(pairs), strict=True)
        ]


def _calm(text: str) -> str:
    """The text without shouting: T5 hardly knows words in capitals. Acronyms are short."""
    shouted = r"\b[A-Z]{2,}\b" if text.isupper() else r"\b[A-Z]{5,}\b"
    calm = re.sub(shouted, lambda word: word[0].lower(), re.sub(r"([!?])\1+", r"\1", text))
    return calm[:1].upper() + calm[1:]


def _main_language(sentences: list[Sentence]) -> str:
    """The language of most words. A short line's own language is often detected wrongly."""
    words: Counter[str] = Counter({"en": 0})
    for sentence in sentences:
        words[sentence.lang or "en"] += len(sentence.words)
    return words.most_common(1)[0][0]
