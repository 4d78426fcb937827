"""Making labelled sentences in another language, and keeping those that survive a round trip."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sacrebleu.metrics import BLEU

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.pipelines.inputs import Item
from hf_srl.pipelines.translate import SrlTranslatePipeline
from hf_srl.scoring.bleu import THRESHOLD


@dataclass
class Tally:
    """How many labelled sentences were made, and how many kept."""

    # Commands know a job by the repr of its settings, which counting must not change.
    made: int = field(default=0, repr=False)
    kept: int = field(default=0, repr=False)


def survive_round_trip(
    targets: Sequence[Sentence],
    translate_back: Callable[[list[str]], Iterable[str]],
    min_bleu: float = THRESHOLD,
) -> list[bool]:
    """Whether each translation, translated back, reaches a sentence BLEU against its source."""
    bleu = BLEU(effective_order=True)
    returned = translate_back([_text(target) for target in targets])
    return [
        bleu.sentence_score(text, [_text(target.source)]).score >= min_bleu
        for target, text in zip(targets, returned, strict=True)
    ]


def _text(sentence: Sentence | None) -> str:
    assert sentence is not None, "a translation has a source"
    return sentence.span_text(0, len(sentence.words))


class GenerationPipeline(SrlTranslatePipeline):
    """``srl-translate``, less the translations that have no frames or fail the round trip.

    Args:
        back_translator: Any sequence-to-sequence model, by name or folder. The default is
            ``Helsinki-NLP/opus-mt-XX-en``.
        min_bleu: With 0, nothing is translated back.
    """

    def __init__(
        self,
        model: Any,
        back_translator: StrPath | None = None,
        min_bleu: float = THRESHOLD,
        tally: Tally | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(model, **settings)
        self.back_translator, self.min_bleu = back_translator, min_bleu
        self.tally = tally or Tally()
        self._translator = cache(self._load_translator)

    def _load_translator(self, lang: str) -> Any:
        from hf_srl.projection.translator import Translator

        where = {"runtime": self.runtime, "device": self.model.device}
        try:
            return Translator("en", self.back_translator, src_lang=lang, **where)
        except SrlError as error:
            cause = str(error).replace(
                "--translator (translator=", "--back-translator (back_translator="
            )
            raise SrlError(f"Cannot translate back. {cause}") from error

    def process(self, items: Sequence[Item], **options: Any) -> Iterable[list[Sentence]]:
        back = self._translator(options.get("tgt_lang") or "de") if self.min_bleu else None
        groups = [[s for s in group if s.frames] for group in super().process(items, **options)]
        made = [sentence for group in groups for sentence in group]
        if back:
            verdicts = iter(survive_round_trip(made, back.translate, self.min_bleu))
            groups = [[sentence for sentence in group if next(verdicts)] for group in groups]
        self.tally.made += len(made)
        self.tally.kept += sum(map(len, groups))
        return groups
