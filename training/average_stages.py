"""Averages the weights of a tagger and of the stage that started from it.

    python training/average_stages.py EARLIER LATER OUTPUT

The mean keeps what the later stage learnt without most of its noise. Everything else is the later
stage's, including its card, whose scores ``hf-srl evaluate --card`` brings up to date.
"""

import argparse
import shutil
from pathlib import Path

import torch

from hf_srl.models.checkpoints import load_weights, save_weights
from hf_srl.models.tagger.lexicon import Lexicon


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("earlier", "later", "output"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    stages = args.earlier, args.later
    earlier, later = map(load_weights, stages)
    shapes = [{name: t.shape for name, t in weights.items()} for weights in (earlier, later)]
    senses = [Lexicon.load(stage).names for stage in stages]
    if shapes[0] != shapes[1] or senses[0] != senses[1]:
        parser.error("the stages must have the same layers, roles and senses")
    for name, tensor in later.items():
        if tensor.is_floating_point():
            later[name] = torch.lerp(earlier[name].float(), tensor.float(), 0.5).to(tensor.dtype)
    shutil.copytree(args.later, args.output)
    save_weights(later, args.output)


if __name__ == "__main__":
    main()
