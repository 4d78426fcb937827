"""Alignment error and projection accuracy, default against published.

    python benchmarks/alignment.py DATA [--languages es it nl pt]

DATA holds XL-WA's development sets as alignments/en-XX.dev.tsv. The shipped tagger labels their
English side. Projection is measured against the gold links in two ways:

heads: an argument is right if a gold link joins its head to the projected head, and another joins
the two predicates. Recall counts the arguments whose head and predicate both have gold links.

spans: an argument is right if it has the very span that the default projection gives it from the
gold links.
"""

import argparse
import time
from pathlib import Path

import torch
from transformers import AutoModel, pipeline

from hf_srl.files import read_lines
from hf_srl.formats.pharaoh import parse_links
from hf_srl.projection import Projector, score_links, settings
from hf_srl.runtime import hub
from hf_srl.scoring import score
from hf_srl.text import from_words


def head_f1(projected, gold_links):
    correct = found = wanted = 0
    for target, links in zip(projected, gold_links, strict=True):
        linked = {source for source, _ in links.sure}
        sources = {frame.predicate: frame for frame in target.source.frames}
        wanted += sum(
            argument.head in linked
            for frame in sources.values()
            if frame.predicate in linked
            for argument in frame.arguments
        )
        for frame in target.frames:
            found += len(frame.arguments)
            if (frame.source_predicate, frame.predicate) not in links.sure:
                continue
            for source in sources[frame.source_predicate].arguments:
                correct += any(
                    argument.role == source.role and (source.head, argument.head) in links.sure
                    for argument in frame.arguments
                )
    return 200 * correct / (found + wanted)


def simalign(pairs):
    """Mutual best pieces of mBERT's layer 8, in fp32 and one pair at a time. Also the seconds."""
    model = hub.load_model(AutoModel, settings.PUBLISHED_ALIGNER)
    tokenizer = hub.load_tokenizer(settings.PUBLISHED_ALIGNER)
    links, start = [], time.perf_counter()
    for pair in pairs:
        inputs = tokenizer(list(pair), is_split_into_words=True, padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**inputs, output_hidden_states=True).hidden_states[8]
        words = [[w for w in inputs.word_ids(side) if w is not None] for side in (0, 1)]
        source, target = (
            torch.nn.functional.normalize(states[side, 1 : len(words[side]) + 1]) for side in (0, 1)
        )
        cosines = source @ target.T
        mutual = (cosines == cosines.amax(0)) & (cosines == cosines.amax(1, keepdim=True))
        links.append({(words[0][i], words[1][j]) for i, j in mutual.nonzero().tolist()})
    return links, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--languages", nargs="+", default=["es"])
    args = parser.parse_args()

    tagger = pipeline("srl", device="cpu")
    default = Projector(device="cpu")
    projectors = {"default": default} | {
        f"xsrl {mode}": Projector("xsrl", mode=mode, tagger=tagger, device="cpu")
        for mode in settings.MODES
    }
    for lang in args.languages:
        rows = [
            line.split("\t") for line in read_lines(args.data / f"alignments/en-{lang}.dev.tsv")
        ]
        pairs = [(source.split(), target.split()) for source, target, _ in rows]
        gold = [parse_links(links) for _, _, links in rows]
        targets = [target for _, target in pairs]
        english = [from_words(source, "en") for source, _ in pairs]
        sources = list(tagger.label(english))
        verbal = [s.with_frames([f for f in s.frames if f.is_verb]) for s in sources]
        for name, projector in projectors.items():
            error = score_links(gold, projector.aligner.align(pairs)).error
            heads = head_f1(projector.project(verbal, targets, lang), gold)
            print(f"{lang} {name}: error {error:.1f}, heads of verbs' arguments {heads:.1f} F1")
        projected = list(default.project(sources, targets, lang))
        spans = score(default.project(sources, targets, lang, links=gold), projected, unit="spans")
        print(
            f"{lang} default, all predicates: heads {head_f1(projected, gold):.1f} F1, "
            f"spans {spans.f1:.1f} F1"
        )
        print(f"{lang} SimAlign's method: error {score_links(gold, simalign(pairs)[0]).error:.1f}")


if __name__ == "__main__":
    main()
