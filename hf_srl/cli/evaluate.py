"""``hf-srl evaluate``."""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from hf_srl import corpora, formats
from hf_srl.annotation import Sentence
from hf_srl.cli.streams import add_model_arguments, load_pipeline
from hf_srl.errors import SrlError
from hf_srl.scoring.scorers import SCORERS
from hf_srl.scoring.table import text_table

_HEADER = ("config", "split", "lang", "sentences", "unit", "P", "R", "F1", "senses")
_END_TO_END = ("predicate F1", "end-to-end F1")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a shipped model, a folder or a Hub id")
    parser.add_argument("dataset", help="a dataset's name, a prepared folder, or a corpus file")
    parser.add_argument("--config", nargs="+", help="usually languages (default: all)")
    parser.add_argument("--split", nargs="+", help="(default: all but those for training)")
    parser.add_argument("--data-dir", help="the folder that holds the corpus as it was shipped")
    parser.add_argument("--scorer", choices=SCORERS, default="default")
    parser.add_argument("--unit", choices=["spans", "heads"], help="(default: spans, if it can)")
    parser.add_argument("--given-predicates", action="store_true", help="skip end-to-end scores")
    parser.add_argument("--json", action="store_true", help="print every count, as JSON")
    parser.add_argument("--card", type=Path, help="also record the scores in this model card")
    add_model_arguments(parser, runtime="fp32")


def run(args: argparse.Namespace) -> None:
    parts = list(_parts(args))
    if not parts:
        raise SrlError(f"{args.dataset} has only training data. Choose it with --split.")
    if args.card and not args.card.is_file():
        raise SrlError(f"There is no model card {args.card}. Name a model's README.md.")
    from hf_srl.pipelines.evaluation import evaluate

    pipeline = load_pipeline("srl", args)
    options = {"detect": not args.given_predicates, "scorer": args.scorer, "unit": args.unit}
    results = [
        (config, split, result)
        for config, split, sentences in parts
        for result in evaluate(pipeline, sentences, **options)
    ]
    if args.card:
        from hf_srl.training import final_scores, model_card, provenance

        name = provenance.public_name(args.dataset)
        split_name = args.split[0] if args.split else "data"
        entries = [final_scores.as_result(name, c, s or split_name, r) for c, s, r in results]
        model_card.record_results(args.card, entries)
    if args.json:
        print(
            json.dumps([{"config": c, "split": s, **r.to_dict()} for c, s, r in results], indent=2)
        )
        return
    rows: list[tuple] = [_HEADER + (() if args.given_predicates else _END_TO_END)]
    for config, split, result in results:
        given, detected = result.given, result.detected
        row = (config, split, result.lang, result.sentences, given.unit)
        scores = (given.precision, given.recall, given.f1, given.sense_accuracy)
        rows.append(row + scores + ((detected.predicates.f1, detected.f1) if detected else ()))
    print(f"Scorer {args.scorer}, runtime {args.runtime}. P, R, F1 and senses: given predicates.\n")
    print(text_table(rows, left=3))


def _parts(args: argparse.Namespace) -> Iterator[tuple[str | None, str | None, Iterable[Sentence]]]:
    if Path(args.dataset).is_file():
        yield None, None, list(formats.read(args.dataset))
        return
    for config in args.config or corpora.config_names(args.dataset, args.data_dir):
        splits = corpora.load_splits(args.dataset, config, args.data_dir)
        for split in args.split or [name for name in splits if not name.startswith("train")]:
            yield config, split, corpora.load_sentences(args.dataset, config, split, args.data_dir)
