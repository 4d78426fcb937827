"""``hf-srl push``."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", help="the output_dir of a training run")
    parser.add_argument("repo", help="the model's name on the Hub, with or without a namespace")
    parser.add_argument("--private", action="store_true", help="keep the repository private")
    parser.add_argument("--overwrite", action="store_true", help="replace a model that is there")


def run(args: argparse.Namespace) -> None:
    from hf_srl.training.hub import ModelRepository, pushable_files
    from hf_srl.training.run_folder import RunFolder

    folder = RunFolder(args.folder)
    pushable_files(folder)  # A mistyped folder must not leave an empty repository behind.
    repository = ModelRepository(args.repo)
    repository.create(args.private, args.overwrite)
    repository.push_model(folder)
    print(f"Pushed the model to the Hub as {repository.id}.")
