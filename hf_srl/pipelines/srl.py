"""``pipeline("srl")``."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hf_srl.annotation import Sentence
from hf_srl.pipelines.base import SentencePipeline
from hf_srl.pipelines.inputs import Item
from hf_srl.pipelines.labellers import create_labeller


class SrlPipeline(SentencePipeline):
    """Labels each sentence with its predicates, their senses and their arguments.

    Options:
        verbs_only: Leave out detected predicates that are nouns or adjectives.
        batch_size: The most sentences in a batch. By default only their total length is limited.
    """

    options = frozenset({"verbs_only", "batch_size"})

    def __init__(self, model: Any, **settings: Any) -> None:
        super().__init__(model, **settings)
        self.labeller = create_labeller(self.model, self.runtime)

    def process(self, items: Sequence[Item], **options: Any) -> Iterable[list[Sentence]]:
        options.setdefault("batch_size", self._batch_size)
        return ([sentence] for sentence in self.labeller.label(items, **options))

    def label(self, sentences: Iterable[Sentence], **options: Any) -> Iterator[Sentence]:
        """Streams ``Sentence`` objects, with the options of a call."""
        return (result for results in self.stream(sentences, **options) for result in results)
