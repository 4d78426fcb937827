"""Measures a copying or joint model on a labelled or projected corpus.

    python benchmarks/seq2seq.py runs/copy-seq2seq hf_srl/ewt --data-dir DIR
    python benchmarks/seq2seq.py runs/joint hf_srl/xsrl_open --config de --parallel SOURCE REFERENCE

A labeller is decoded with and without constraints. A translator's sequences are scored against
the corpus's. With --parallel, a joint model's words are also scored against human translations,
beside those of the translator that it was tuned from.
"""

import argparse
import json
import time
from itertools import islice

from sacrebleu import corpus_bleu
from transformers import AutoModel, pipeline

from hf_srl.corpora import load_sentences
from hf_srl.files import read_lines
from hf_srl.models.seq2seq.bertscore import bertscore
from hf_srl.models.seq2seq.evaluation import measure
from hf_srl.models.seq2seq.tasks import labelling_tasks, translation_tasks
from hf_srl.pipelines.joint import create_writer, is_joint
from hf_srl.shipped import resolve_model
from hf_srl.text import normalise_language, tokenize
from hf_srl.text.corpus_language import with_language


def report(name, compute):
    started = time.perf_counter()
    scores = compute() | {"seconds": time.perf_counter() - started}
    print(name, json.dumps({key: round(value, 1) for key, value in scores.items()}), flush=True)


def against_people(translate, sources, references, lang):
    """Scores the first translation of each line, which is that of its first predicate."""
    results = translate.stream((tokenize(line, "en") for line in sources), tgt_lang=lang)
    texts = [sentences[0].text for sentences in results]
    bleu = corpus_bleu(texts, [references], tokenize="zh" if lang == "zh" else None).score
    return {"bleu": bleu, "bertscore": bertscore(texts, references)["f1"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("dataset", help="a dataset's name or folder, or a corpus file")
    parser.add_argument("--config")
    parser.add_argument("--split", default="validation", help="'data' for a file")
    parser.add_argument("--data-dir")
    parser.add_argument("--limit", type=int, help="sentences to take from the start")
    parser.add_argument("--verbs-only", action="store_true")
    parser.add_argument("--beams", type=int, default=1)
    parser.add_argument("--parallel", nargs=2, metavar=("SOURCE", "REFERENCE"))
    parser.add_argument("--lines", type=int, default=500, help="lines to take of the parallel text")
    args = parser.parse_args()

    model = AutoModel.from_pretrained(resolve_model(args.model))
    writer = create_writer(model)
    corpus = load_sentences(args.dataset, args.config, args.split, args.data_dir)
    sentences = list(islice(with_language(corpus, None), args.limit))
    tasks = list((translation_tasks if is_joint(model) else labelling_tasks)(sentences))
    if args.verbs_only:
        tasks = [task for task in tasks if task.frame and task.frame.is_verb is not False]
    print(f"{len(sentences)} sentences, {len(tasks)} sequences")
    report("constrained", lambda: measure(writer, tasks, args.beams))
    if not is_joint(model):
        report("free", lambda: measure(writer, tasks, args.beams, constrained=False))
    elif args.parallel:
        lang = normalise_language(sentences[0].lang)
        lines = [list(islice(read_lines(path), args.lines)) for path in args.parallel]
        systems = {"joint": {"model": model, "num_beams": args.beams}}
        if name := getattr(model.config, "translator", None):
            systems["untuned"] = {"translator": name, "num_beams": args.beams}
        for name, settings in systems.items():
            translate = pipeline("srl-translate", **settings)
            report(name, lambda translate=translate: against_people(translate, *lines, lang))


if __name__ == "__main__":
    main()
