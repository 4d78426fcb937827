"""A stand-in for AllenNLP's SRL predictor: ``from hf_srl.allennlp import Predictor``."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from reprlib import repr as brief
from typing import Any

import hf_srl
from hf_srl.annotation import Record, Sentence
from hf_srl.errors import SrlError
from hf_srl.fields import list_of
from hf_srl.files import StrPath
from hf_srl.formats.allennlp_json import to_prediction
from hf_srl.formats.losses import Losses
from hf_srl.shipped import resolve_model
from hf_srl.text import tokenize

# How the names of the SRL models that AllenNLP published begin.
_PUBLISHED = ("structured-prediction-srl", "bert-base-srl", "srl-model")
_PREDICTOR_NAMES = (None, "semantic_role_labeling", "semantic-role-labeling")

logger = logging.getLogger(__name__)


class Predictor:
    """Answers as AllenNLP's ``SemanticRoleLabelerPredictor`` does, with an ``srl`` pipeline.

    Args:
        pipeline: The result of ``pipeline("srl")``.
        lang: The language of the input. It is detected if not given.
        verbs_only: Leave out nouns and adjectives that are predicates, as AllenNLP does.
        senses: Add transformer-srl's keys to each verb: ``frame``, ``frame_score`` and ``lemma``.
    """

    def __init__(
        self, pipeline: Any, lang: str | None = None, verbs_only: bool = True, senses: bool = False
    ) -> None:
        self.pipeline, self.lang, self.verbs_only, self.senses = pipeline, lang, verbs_only, senses

    @classmethod
    def from_path(
        cls,
        archive_path: StrPath = "base",
        predictor_name: str | None = None,
        cuda_device: int | None = None,
        **options: Any,
    ) -> "Predictor":
        """Loads a shipped model by name, a folder or a Hub id.

        Args:
            archive_path: The address or name of an SRL model that AllenNLP published stands for
                the shipped ``base`` model. Nothing is fetched from that address.
            cuda_device: A GPU's number, or -1 for the CPU. By default a GPU is used if present.
            options: Those of the constructor.
        """
        if predictor_name not in _PREDICTOR_NAMES:
            raise SrlError(f"This predictor labels semantic roles, and is no {predictor_name!r}.")
        settings = {} if cuda_device is None else {"device": cuda_device}
        return cls(hf_srl.pipeline("srl", model=_model(archive_path), **settings), **options)

    def predict(self, sentence: str) -> Record:
        """Labels a text as one sentence, and returns its ``verbs`` and ``words``."""
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> Record:
        """Labels words that are already split."""
        words = list_of(str, tokenized_sentence, "tokenized_sentence")
        return self._predict([Sentence(words, lang=self.lang)])[0]

    def predict_json(self, inputs: Mapping[str, Any]) -> Record:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[Record]:
        """Labels many ``{"sentence": ...}`` at once, which is faster than one by one."""
        return self._predict(map(self._tokenize, inputs))

    def load_line(self, line: str) -> Record:
        return json.loads(line)

    def dump_line(self, outputs: Record) -> str:
        return json.dumps(outputs) + "\n"

    def _tokenize(self, item: Any) -> Sentence:
        if not isinstance(item, Mapping) or not isinstance(item.get("sentence"), str):
            raise SrlError(
                f'Expected an input like {{"sentence": "Ada swam."}}, not {brief(item)}.'
            )
        return tokenize(item["sentence"], self.lang)

    def _predict(self, sentences: Iterable[Sentence]) -> list[Record]:
        predictions = []
        for sentence in self.pipeline.label(sentences, verbs_only=self.verbs_only):
            if not sentence.has_spans:
                raise SrlError("This model gives heads but no spans to tag. Use a span model.")
            predictions.append(to_prediction(sentence, Losses("allennlp"), self.senses))
        return predictions


SemanticRoleLabelerPredictor = Predictor


def load_predictor(model_id: str, **options: Any) -> Predictor:
    """Stands in for ``allennlp_models.pretrained.load_predictor``."""
    return Predictor.from_path(model_id, **options)


def _model(archive_path: StrPath) -> str:
    name = PurePosixPath(archive_path).name
    is_archive = name.endswith(".tar.gz") or "://" in str(archive_path)
    if name.startswith(_PUBLISHED) and (is_archive or name == str(archive_path)):
        logger.info("Using hf_srl's base model in place of AllenNLP's %s.", name)
        return resolve_model("base")
    if is_archive:
        raise SrlError(
            f"{archive_path} is not one of AllenNLP's published SRL models, and AllenNLP archives "
            'cannot be loaded. Pass "base", or train on your data with hf-srl train.'
        )
    return resolve_model(archive_path)
