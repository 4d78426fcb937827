"""The default projection: whole frames, with spans and heads, from word links."""

from dataclasses import replace

import numpy as np

from hf_srl.annotation import Argument, Frame
from hf_srl.labels import base_role, is_continuation, is_core, is_reference
from hf_srl.projection.arguments import Span, complete_span, find_head, find_span
from hf_srl.projection.outcome import Outcome, Reason, extent, moved_frame
from hf_srl.projection.pair import UNKNOWN, VERBAL, Pair
from hf_srl.projection.predicates import place_predicates, separated_particle


def transfer_frames(pair: Pair, verbs_only: bool = False) -> Outcome:
    outcome = Outcome(pair.source)
    places = place_predicates(pair, verbs_only)
    for frame, place in zip(pair.source.frames, places, strict=True):
        if isinstance(place, Reason):
            outcome.drop_frame(frame, place)
            continue
        tag = pair.tags[place]
        moved = moved_frame(frame, place, frame.is_verb if tag == UNKNOWN else tag in VERBAL)
        if (particle := separated_particle(pair, place)) is not None and particle not in places:
            moved.predicate_words = [place, particle]
        _transfer_arguments(pair, frame, moved, outcome)
        outcome.keep(moved)
    return outcome


def _transfer_arguments(pair: Pair, frame: Frame, moved: Frame, outcome: Outcome) -> None:
    source_words = frame.predicate_words or [frame.predicate]
    own_words = moved.predicate_words or [moved.predicate]
    free = np.ones(len(pair.tags), bool)
    free[own_words] = False
    spans: dict[int, Span] = {}
    lost: dict[int, Reason] = {}
    # Short arguments go first, since a long one can spare a word and they cannot.
    sizes = [end - start for start, end in map(extent, frame.arguments)]
    for number in sorted(range(len(sizes)), key=sizes.__getitem__):
        argument = frame.arguments[number]
        if extent(argument) == (frame.predicate, frame.predicate + 1):
            # In CoNLL-2009, a noun such as "owner" is its own argument.
            spans[number] = (moved.predicate, moved.predicate + 1)
        elif span := find_span(pair, argument, frame.predicate, free):
            if argument.start is None:
                head = find_head(pair, argument, span)
                span = (head, head + 1)
            spans[number] = span
            free[slice(*span)] = False
        else:
            partners = pair.partners(range(*extent(argument)))
            if not set(partners).isdisjoint(own_words):
                lost[number] = Reason.INSIDE_PREDICATE
            else:
                lost[number] = Reason.UNALIGNED if free[partners].all() else Reason.TAKEN
    for number in sorted(lost):
        outcome.drop_argument(frame, frame.arguments[number], lost[number])

    referred = {base_role(a.role) for a in frame.arguments if is_reference(a.role)}
    for number, span in sorted(spans.items(), key=lambda item: item[1]):
        argument = frame.arguments[number]
        if argument.start is None:
            moved.arguments.append(replace(argument, head=span[0]))
            continue
        if span[0] != moved.predicate:
            # An antecedent, or the subject in "told the men to go", is another verb's object.
            is_fronted = span[0] < moved.predicate and argument.start < frame.predicate
            bare = argument.role in referred or (
                is_fronted and is_core(argument.role) and _follows_verb(pair, argument.start)
            )
            span = complete_span(pair, argument, span, free, source_words, bare)
            free[slice(*span)] = False
        head = find_head(pair, argument, span)
        moved.arguments.append(Argument(argument.role, *span, head, argument.score))
    _restore_prefixes(frame, moved.arguments)


def _follows_verb(pair: Pair, source_word: int) -> bool:
    return source_word > 0 and pair.source_tags[source_word - 1] in ("VERB", "ADP")


def _restore_prefixes(source: Frame, arguments: list[Argument]) -> None:
    """Keeps ``C-`` and ``R-`` meaningful after reordering and loss. Arguments are in order."""
    had = {argument.role for argument in source.arguments}
    for argument in arguments:
        base = base_role(argument.role)
        if base == argument.role or base not in had:
            continue
        main = next((other for other in arguments if other.role == base), None)
        if main is None:
            argument.role = base
        elif is_continuation(argument.role) and extent(argument) < extent(main):
            argument.role, main.role = main.role, argument.role
