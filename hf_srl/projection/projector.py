"""Projecting a labelled corpus onto its translation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hf_srl.annotation import Sentence, as_sentence
from hf_srl.errors import SrlError
from hf_srl.formats.pharaoh import Link, Links
from hf_srl.projection import published, settings
from hf_srl.projection.alignment import MAX_ALIGNED_WORDS, Alignment, check_links
from hf_srl.projection.links import sure_links
from hf_srl.projection.outcome import Outcome, Reason
from hf_srl.projection.pair import UNKNOWN, VERBAL, Pair, universal_tags
from hf_srl.projection.parallel import in_step
from hf_srl.projection.transfer import transfer_frames
from hf_srl.runtime.batching import chunks
from hf_srl.text import from_words, language_tag, normalise_language, tokenize
from hf_srl.trees import add_heads

if TYPE_CHECKING:
    from hf_srl.projection.aligner import Aligner

Target = Sentence | Mapping[str, Any] | str | Sequence[str]

SentencePair = tuple[Sentence, Sentence]

_WINDOW = 128


class Projector:
    """Carries frames from labelled sentences to their translations.

    Args:
        method: ``default`` projects spans and heads. ``xsrl`` is the published method, for heads.
        verbs_only: Drop a frame whose counterpart is no verb.
        filters: For ``xsrl``: whether predicates must land on verbs, and arguments go by votes.
        tagger: For ``xsrl`` with filters: the ``srl`` pipeline, or a function that loads it. It
            finds the verbs of targets that have no part-of-speech tags.
        **aligner_options: ``model``, ``layer``, ``mode``, ``k``, ``runtime`` and ``device`` for
            the `Aligner`, which is loaded when it is first needed.
    """

    def __init__(
        self,
        method: str = "default",
        *,
        verbs_only: bool = False,
        filters: bool = True,
        tagger: Any = None,
        **aligner_options: Any,
    ) -> None:
        settings.check_method(method, aligner_options.get("mode"), aligner_options.get("k"))
        if not filters and method != "xsrl":
            raise SrlError("Only the published method can do without filters. Choose 'xsrl'.")
        self.method, self.verbs_only, self.filters = method, verbs_only, filters
        self.tagger, self.aligner_options = tagger, aligner_options

    @cached_property
    def aligner(self) -> "Aligner":
        from hf_srl.projection.aligner import Aligner

        return Aligner(method=self.method, **self.aligner_options)

    def project(
        self,
        sources: Iterable[Sentence | Mapping[str, Any]],
        targets: Iterable[Target],
        tgt_lang: str | None = None,
        links: Iterable[Links | Iterable[Link]] | None = None,
    ) -> Iterator[Sentence]:
        """Yields each target with its projected frames, ``source`` and ``dropped``, in order.

        Args:
            sources: Labelled sentences or records.
            targets: Their translations, as raw text, lists of words, sentences or records. Words,
                tags and trees are kept, and any frames are replaced.
            links: Each pair's word links, in place of the aligner's.
        """
        lang = tgt_lang and language_tag(tgt_lang)
        sides: list[tuple[str, Iterable[Any]]] = [("the source", sources), ("the target", targets)]
        if links is not None:
            sides.append(("the links", links))
        return self.project_rows(in_step(*sides), lang)

    def project_rows(
        self, rows: Iterable[tuple[Any, ...]], tgt_lang: str | None = None
    ) -> Iterator[Sentence]:
        """`project` for rows of ``(source, target)`` or ``(source, target, links)``."""
        for window in chunks(enumerate(rows, 1), _WINDOW):
            pairs = [
                (checked_source(number, row[0]), _target(row[1], tgt_lang))
                for number, row in window
            ]
            if len(window[0][1]) == 3:
                alignments = self._given(pairs, [(number, row[2]) for number, row in window])
            else:
                alignments = self.align(pairs)
            yield from self.project_aligned(pairs, alignments)

    def align(self, pairs: Sequence[SentencePair]) -> list[Alignment | None]:
        """Each pair's alignment, or ``None`` where a side is empty or past the limit."""
        wanted = [(s.words, t.words) for s, t in pairs if _is_alignable(s, t)]
        found = self.aligner.alignments(wanted) if wanted else iter(())
        return [next(found) if _is_alignable(*pair) else None for pair in pairs]

    def project_aligned(
        self,
        pairs: Sequence[SentencePair],
        alignments: Sequence[Alignment | None],
        verbs_only: bool | None = None,
    ) -> Iterator[Sentence]:
        """`project` for pairs that `align` has seen."""
        verbs_only = self.verbs_only if verbs_only is None else verbs_only
        verbs = self._verbs([target for _, target in pairs])
        for pair, alignment, found in zip(pairs, alignments, verbs, strict=True):
            yield self._project(*pair, alignment, found, verbs_only)

    def _project(
        self,
        source: Sentence,
        target: Sentence,
        alignment: Alignment | None,
        verbs: set[int] | None,
        verbs_only: bool,
    ) -> Sentence:
        labelled = add_heads(source) if source.parents is not None else source
        upos = target.upos
        if alignment is None:
            outcome, may_lack = Outcome(source), bool(target.words)
            for frame in source.frames:
                outcome.drop_frame(frame, Reason.TOO_LONG if target.words else Reason.UNALIGNED)
        elif self.method == "xsrl":
            outcome, may_lack = published.transfer_heads(labelled, alignment, verbs), True
        else:
            pair = Pair(labelled, target, alignment)
            outcome = transfer_frames(pair, verbs_only)
            may_lack = _may_lack_predicates(pair, outcome)
            if upos is None and alignment.target_tags is not None:
                upos = pair.tags
        return replace(
            target,
            id=source.id or target.id,
            frames=sorted(outcome.frames, key=lambda frame: frame.predicate),
            upos=upos,
            head_convention=labelled.head_convention or "content",
            partial=bool(source.partial or may_lack),
            source=source,
            dropped=outcome.dropped,
        )

    def _given(
        self, pairs: list[SentencePair], numbered_links: list[tuple[int, Any]]
    ) -> list[Alignment | None]:
        """Alignments from a user's links. The aligner only tags targets that have no tags."""
        alignments: list[Alignment | None] = []
        untagged = []
        for (source, target), (number, links) in zip(pairs, numbered_links, strict=True):
            sure, sizes = list(sure_links(links)), (len(source.words), len(target.words))
            check_links(number, sure, *sizes)
            alignment = (
                Alignment.from_links(sure, *sizes) if _is_alignable(source, target) else None
            )
            alignments.append(alignment)
            if alignment and self.method != "xsrl" and not universal_tags(target):
                untagged.append((alignment, source.words, target.words))
        if untagged:
            encoded = self.aligner.encode([words for _, *pair in untagged for words in pair])
            tags = map(self.aligner.tags, encoded)
            for alignment, _, _ in untagged:
                alignment.source_tags, alignment.target_tags = next(tags), next(tags)
        return alignments

    def _verbs(self, targets: list[Sentence]) -> list[set[int] | None]:
        """Each target's verbs, for the published method's filter."""
        if self.method != "xsrl" or not self.filters:
            return [None] * len(targets)
        verbs = [_tagged_verbs(target) for target in targets]
        if untagged := [n for n, found in enumerate(verbs) if found is None]:
            if self.tagger is None:
                raise SrlError(
                    "The published method's filter needs the target's verbs. Give targets with "
                    "part-of-speech tags, or pass tagger=pipeline('srl')."
                )
            tagger = self.tagger if hasattr(self.tagger, "label") else self.tagger()
            labelled = tagger.label([targets[n] for n in untagged], verbs_only=True)
            for n, sentence in zip(untagged, labelled, strict=True):
                verbs[n] = {frame.predicate for frame in sentence.frames}
        return verbs


def checked_source(number: int, item: Sentence | Mapping[str, Any]) -> Sentence:
    source = as_sentence(item)
    if source.words and not source.has_words:
        raise SrlError(f"Source sentence {number} has no words to align. Use a file that has them.")
    return source


def _target(item: Target, lang: str | None) -> Sentence:
    if isinstance(item, str):
        target = tokenize(item, lang)
    elif isinstance(item, Sentence | Mapping):
        target = item if isinstance(item, Sentence) else as_sentence({"frames": [], **item})
    else:
        target = from_words(item, lang)
    return replace(target, frames=[], lang=normalise_language(lang) if lang else target.lang)


def _is_alignable(source: Sentence, target: Sentence) -> bool:
    return all(0 < len(side.words) <= MAX_ALIGNED_WORDS for side in (source, target))


def _tagged_verbs(target: Sentence) -> set[int] | None:
    if tags := universal_tags(target):
        return {word for word, tag in enumerate(tags) if tag in VERBAL}
    # The Penn, Stuttgart, French, AnCora and Chinese tag sets all start their verbs with a V.
    if (tags := target.xpos or target.upos) and set(tags) != {"_"}:
        return {word for word, tag in enumerate(tags) if tag[:1] in ("V", "v")}
    return None


def _may_lack_predicates(pair: Pair, outcome: Outcome) -> bool:
    """Whether a verb is left without a frame, or a frame with arguments without a word."""
    if set(pair.tags) <= {UNKNOWN, "PUNCT"}:
        return True
    predicates = {frame.predicate for frame in outcome.frames}
    return any(item.reason == Reason.PREDICATE_DROPPED for item in outcome.dropped) or any(
        tag == "VERB" and word not in predicates for word, tag in enumerate(pair.tags)
    )
