"""``pipeline("srl-translate")``."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.pipelines import joint
from hf_srl.pipelines.base import SentencePipeline
from hf_srl.pipelines.inputs import Item
from hf_srl.pipelines.labellers import base_labeller, create_labeller
from hf_srl.text import language_tag

if TYPE_CHECKING:
    from hf_srl.projection.corpus_translator import CorpusTranslator


class SrlTranslatePipeline(SentencePipeline):
    """Labels English, translates it, aligns the words and projects the frames.

    Each record is a translation, with its labelled ``source`` and what was ``dropped``. A joint
    model writes words and labels in one step instead, and gives a record per distinct translation.

    Args:
        translator: Any sequence-to-sequence model, by name or folder. The default is T5 for German
            and French, and ``Helsinki-NLP/opus-mt-en-XX`` for other languages.
        aligner: Any multilingual encoder, by name or folder. The default is LaBSE.

    Options:
        tgt_lang: The language to translate into, ``de`` by default.
        num_beams: The translator's beam, 1 by default.
        verbs_only: Leave out predicates that are nouns or adjectives, on both sides.
        batch_size: The most sentences in a batch of the tagger or the joint model.
    """

    options = frozenset({"tgt_lang", "num_beams", "verbs_only", "batch_size"})

    def __init__(
        self,
        model: Any,
        translator: StrPath | None = None,
        aligner: StrPath | None = None,
        **settings: Any,
    ) -> None:
        if joint.is_joint(model) and (translator or aligner):
            raise SrlError("This model translates by itself. Leave out the translator and aligner.")
        super().__init__(model, **settings)
        self.decoder = joint.JointDecoder(model, self.runtime) if joint.is_joint(model) else None
        self.carrier: CorpusTranslator | None = None
        if self.decoder:
            self.labeller = base_labeller(self.runtime, self.model.device)
        else:
            from hf_srl.projection import corpus_translator

            self.labeller = create_labeller(self.model, self.runtime)
            self.carrier = corpus_translator.CorpusTranslator(
                translator, aligner, runtime=self.runtime, device=self.model.device
            )

    def _sanitize_parameters(self, **options: Any) -> tuple[dict, dict, dict]:
        if options.get("tgt_lang") is not None:
            language_tag(options["tgt_lang"])
        beams = options.get("num_beams", 1)
        if not isinstance(beams, int) or beams < 1:
            raise SrlError(f"num_beams is {beams!r}. Give a whole number from 1.")
        return super()._sanitize_parameters(**options)

    def process(self, items: Sequence[Item], **options: Any) -> Iterable[list[Sentence]]:
        tgt_lang, beams = options.get("tgt_lang") or "de", options.get("num_beams", 1)
        verbs_only = options.get("verbs_only", False)
        batch_size = options.get("batch_size", self._batch_size)
        sources = self.labeller.label(items, verbs_only, batch_size)
        if self.decoder:
            return self.decoder.translate(sources, tgt_lang, beams, batch_size)
        assert self.carrier is not None
        targets = self.carrier.translate(sources, tgt_lang, num_beams=beams, verbs_only=verbs_only)
        return ([target] for target in targets)
