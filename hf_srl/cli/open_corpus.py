"""``hf-srl data prepare xsrl_open``: EWT, translated, with its labels projected."""

import argparse
import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from hf_srl import formats
from hf_srl.annotation import Frame, Sentence
from hf_srl.cli import projecting, streams
from hf_srl.cli.blocks import progress_bar, rank_and_world, run_in_blocks
from hf_srl.corpora import load_splits
from hf_srl.corpora.storage import Configs
from hf_srl.errors import SrlError
from hf_srl.home import cache_root, lock_for
from hf_srl.runtime.batching import chunks
from hf_srl.text import language_tag, normalise_language


def add_arguments(group: Any) -> None:
    projecting.add_translator_arguments(group)
    group.add_argument("--aligner", metavar="MODEL", help="an encoder (default: LaBSE)")
    group.add_argument("--verbs-only", action="store_true", help="only verbs, as in X-SRL")
    group.add_argument(
        "--max-sentences", type=projecting.positive, metavar="N", help="the first N of each split"
    )
    streams.add_model_arguments(group)


def has_options(args: argparse.Namespace) -> bool:
    return any((args.translator, args.aligner, args.verbs_only, args.max_sentences))


def build(languages: Sequence[str], args: argparse.Namespace) -> Configs:
    """Each language's splits, which are translated when they are read."""
    if args.data_files:
        raise SrlError("xsrl_open is built from EWT. For other files, use 'hf-srl project'.")
    if rank_and_world()[1] > 1:
        raise SrlError("'data prepare' runs in one process. 'hf-srl project' can use several.")
    tags = {normalise_language(lang): language_tag(lang) for lang in languages}
    splits = load_splits("hf_srl/ewt", None, args.data_dir)
    carrier = None
    if targets := [tag for lang, tag in tags.items() if lang != "en"]:
        from hf_srl.projection.corpus_translator import CorpusTranslator

        carrier = CorpusTranslator(
            args.translator,
            args.aligner,
            runtime=args.runtime,
            device=streams.chosen_device(args),
            verbs_only=args.verbs_only,
        )
        # A translator that is missing must not come to light after an hour's work on another.
        for tag in targets:
            carrier.translator(tag)
    return {
        lang: {
            name: _english(split, args)
            if lang == "en"
            else _translated(_english(split, args), carrier, tag, name, args)
            for name, split in splits.items()
        }
        for lang, tag in tags.items()
    }


def _english(split: Iterable[Sentence], args: argparse.Namespace) -> Iterator[Sentence]:
    for sentence in islice(split, args.max_sentences):
        kept = [f for f in sentence.frames if not args.verbs_only or _is_verb(sentence, f)]
        yield sentence.with_frames(kept)


def _is_verb(sentence: Sentence, frame: Frame) -> bool:
    if frame.is_verb is not None or sentence.upos is None:
        return frame.is_verb is not False
    return sentence.upos[frame.predicate] in ("VERB", "AUX")


def _translated(
    split: Iterable[Sentence], carrier: Any, tag: str, name: str, args: argparse.Namespace
) -> Iterator[Sentence]:
    """Finished splits stay in the cache, and so do the finished blocks of an interrupted one."""
    sources, settings = list(split), repr(projecting.identity(args, tag))
    digest = hashlib.sha256(repr((settings, sources)).encode()).hexdigest()[:16]
    path = cache_root() / "translations" / f"{tag}-{name}-{digest}.jsonl.gz"
    path.parent.mkdir(parents=True, exist_ok=True)

    def work(block: list[Sentence]) -> Iterator[Sentence]:
        for sentence in carrier.translate(block, tag, num_beams=args.num_beams):
            progress.update()
            yield sentence

    def finish(sentences: Iterable[Sentence]) -> None:
        formats.write(sentences, path, "jsonl")

    with lock_for(path):
        if not path.exists():
            print(f"Translating {len(sources):,} {name} sentences into {tag}.", file=sys.stderr)
            with progress_bar(len(sources), path) as progress:
                blocks = chunks(sources, projecting.BLOCK_SENTENCES)
                run_in_blocks(blocks, work, finish, path, lambda: settings)
    yield from formats.read(path, "jsonl")
