"""A tagger's accuracy in five languages, through the pipeline with its default settings.

    python benchmarks/accuracy.py DATA [--model base] [--sets ewt-test ancora ...]

docs/models.md says what DATA must hold.
"""

import argparse
from pathlib import Path
from statistics import fmean

import hf_srl
from hf_srl import corpora, formats
from hf_srl.pipelines.evaluation import evaluate
from hf_srl.shipped import resolve_model
from hf_srl.text.corpus_language import with_language

OTHER_LANGUAGES = ("de", "fr", "es", "zh")


def ewt(data, split):
    return corpora.load_sentences("hf_srl/ewt", split=split, data_dir=data / "ewt")


def up1(data, langs=OTHER_LANGUAGES):
    for lang in langs:
        yield from with_language(formats.read(data / f"up1/{lang}-up-dev.conllu"), lang)


def up2(data):
    for lang in OTHER_LANGUAGES:
        roles, words = (
            data / f"up2/{lang}_gsd-up-dev.conllup",
            data / f"up2/{lang}_gsd-ud-dev.conllu",
        )
        yield from with_language(formats.read(roles, treebank=words), lang)


# Only EWT labels every predicate, so only it is scored end to end.
SETS = {
    "ewt-dev": (lambda data: ewt(data, "validation"), {}),
    "ewt-test": (lambda data: ewt(data, "test"), {}),
    "ancora": (
        lambda data: formats.read(data / "ancora/es-dev.jsonl"),
        {"detect": False, "scorer": "ancora"},
    ),
    "up1": (up1, {"detect": False, "unit": "heads"}),
    "untrained": (lambda data: up1(data, ("it", "fi")), {"detect": False, "unit": "heads"}),
    "up2": (up2, {"detect": False, "unit": "heads"}),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--runtime", default="auto")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    args = parser.parse_args()
    srl = hf_srl.pipeline("srl", model=resolve_model(args.model), runtime=args.runtime)
    for name in args.sets:
        read, options = SETS[name]
        results = list(evaluate(srl, read(args.data), **options))
        for result in results:
            given, detected = result.given, result.detected
            figures = {
                "P": given.precision,
                "R": given.recall,
                "F1": given.f1,
                "senses": given.sense_accuracy,
                "predicates": detected and detected.predicates.f1,
                "end to end": detected and detected.f1,
            }
            shown = ", ".join(f"{key} {value:.2f}" for key, value in figures.items() if value)
            print(f"{name} {result.lang} ({given.unit}): {shown}", flush=True)
        if len(results) > 1:
            print(f"{name} mean F1: {fmean(result.given.f1 for result in results):.2f}", flush=True)


if __name__ == "__main__":
    main()
