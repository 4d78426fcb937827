"""``hf-srl data``: lists the corpora, and prepares one as a Parquet dataset."""

import argparse

from hf_srl.cli import open_corpus
from hf_srl.corpora import sample
from hf_srl.corpora.cards import CARD_NAME, read_card
from hf_srl.corpora.catalogue import CORPORA, INFOS, XSRL_OPEN
from hf_srl.corpora.corpus import choose_config
from hf_srl.corpora.listing import Listing
from hf_srl.corpora.sources import NAMESPACE, find_source
from hf_srl.corpora.storage import Configs, prepared_folder
from hf_srl.errors import SrlError
from hf_srl.scoring.table import text_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="Show the corpora, and which are prepared")
    listing.set_defaults(action=_list)
    prepare = actions.add_parser("prepare", help="Store a corpus as Parquet with a dataset card")
    prepare.set_defaults(action=_prepare)
    prepare.add_argument(
        "name",
        type=lambda name: name.removeprefix(NAMESPACE).lower(),
        choices=[*INFOS, sample.INFO.name],
        metavar="NAME",
        help="one of %(choices)s",
    )
    prepare.add_argument(
        "configs", nargs="*", metavar="CONFIG", help="such as de (default: all that are there)"
    )
    prepare.add_argument(
        "--config", "--lang", nargs="+", action="extend", default=[], help="the same, as an option"
    )
    prepare.add_argument(
        "--data-dir", "--data_dir", metavar="FOLDER", help="the corpus, as it was shipped"
    )
    prepare.add_argument(
        "--data-files",
        "--data_files",
        nargs="+",
        action="extend",
        metavar="SPLIT=FILE",
        help="one config's files, where their names are not the publisher's",
    )
    prepare.add_argument(
        "-o",
        "--output",
        "--output-dir",
        "--output_dir",
        metavar="FOLDER",
        help="where to write (default: where load_dataset looks for hf_srl/NAME)",
    )
    prepare.add_argument(
        "--push-to-hub", "--push_to_hub", metavar="REPO", help="also upload it to this repository"
    )
    visibility = prepare.add_mutually_exclusive_group()
    visibility.add_argument(
        "--private", action="store_true", default=None, help="the default for licensed corpora"
    )
    visibility.add_argument(
        "--public", dest="private", action="store_false", help="the default for open corpora"
    )
    open_corpus.add_arguments(prepare.add_argument_group("for xsrl_open"))


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _list(args: argparse.Namespace) -> None:
    rows = [["Corpus", "Access", "Prepared", "Configs"]]
    for name, info in INFOS.items():
        card = read_card(prepared_folder(name) / CARD_NAME)
        access = "built" if name not in CORPORA else "licensed" if info.restricted else "download"
        configs = " ".join(CORPORA[name].configs) if name in CORPORA else "any language"
        rows.append([NAMESPACE + name, access, " ".join(card.configs) if card else "-", configs])
    print(text_table(rows, left=4))


def _prepare(args: argparse.Namespace) -> None:
    from hf_srl.corpora.preparing import prepare

    if args.private is not None and not args.push_to_hub:
        raise SrlError("--private and --public apply to the Hub. Add --push-to-hub REPO.")
    named = list(dict.fromkeys([*args.configs, *args.config]))
    if args.name == XSRL_OPEN.name:
        info, configs = XSRL_OPEN, open_corpus.build(named or sample.LANGUAGES, args)
    elif open_corpus.has_options(args):
        raise SrlError(f"Only xsrl_open is translated. Leave out its options for {args.name}.")
    elif args.name == sample.INFO.name:
        info, configs = sample.INFO, _sample(named, args)
    else:
        info, configs = INFOS[args.name], _read(named, args)
    done = prepare(info, configs, args.output, args.push_to_hub, args.private)
    rows = [["Config", "Split", "Sentences", "Predicates", "Arguments"]]
    for config, splits in done.card.configs.items():
        for name, s in splits.items():
            rows.append([config, name, f"{s.sentences:,}", f"{s.predicates:,}", f"{s.arguments:,}"])
    print(text_table(rows, left=2))
    print(
        f"\nStored in {done.folder}" + (f" and pushed to {done.repo_id}." if done.repo_id else ".")
    )
    print(
        f"Load it with hf_srl.load_dataset({done.repo_id or done.name!r}, {next(iter(configs))!r})."
    )


def _read(named: list[str], args: argparse.Namespace) -> Configs:
    """Always from the source files, never from an earlier prepared copy."""
    corpus = CORPORA[args.name]
    files = _data_files(args.data_files)
    configs = [corpus.check_config(config) for config in named]
    if files is not None:
        if len(configs) > 1:
            raise SrlError("--data-files gives the files of one config. Name only that one.")
        configs = configs or [corpus.check_config(None)]
    elif not configs and args.data_dir:
        configs = corpus.require_configs_in(Listing.below(args.data_dir))
    return {c: corpus.splits(c, args.data_dir, files) for c in configs or corpus.configs}


def _sample(named: list[str], args: argparse.Namespace) -> Configs:
    source = find_source(f"{NAMESPACE}sample", args.data_dir, _data_files(args.data_files))
    if not args.output:
        raise SrlError("The sample loads as it is. To store a copy, name a folder with -o.")
    configs = [choose_config("sample", config, sample.LANGUAGES) for config in named]
    return {config: source.splits(config) for config in configs or sample.LANGUAGES}


def _data_files(entries: list[str] | None) -> dict[str, list[str]] | None:
    if entries is None:
        return None
    files: dict[str, list[str]] = {}
    for entry in entries:
        split, _, path = entry.partition("=")
        if not path:
            raise SrlError(f"--data-files needs SPLIT=FILE, as in train={entry}.")
        files.setdefault(split, []).append(path)
    return files
