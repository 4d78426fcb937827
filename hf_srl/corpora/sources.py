"""Works out what a dataset's name refers to: a corpus, the sample, a folder, a file or a Hub id."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NoReturn

from hf_srl import formats
from hf_srl.corpora import sample
from hf_srl.corpora.cards import CARD_NAME, Card, read_card
from hf_srl.corpora.catalogue import CORPORA, INFOS, XSRL_OPEN
from hf_srl.corpora.corpus import CorpusInfo, DataFiles, Split, choose_config
from hf_srl.corpora.listing import Listing
from hf_srl.corpora.storage import prepared_folder, stored_split
from hf_srl.errors import SrlError
from hf_srl.files import StrPath

NAMESPACE = "hf_srl/"


@dataclass(frozen=True)
class Source:
    """A dataset that has been found. Nothing is listed or fetched until it is asked for."""

    info: CorpusInfo
    configs: Callable[[], Sequence[str]]
    splits: Callable[[str | None], dict[str, Split]]


def find_source(
    name: StrPath, data_dir: StrPath | None = None, data_files: DataFiles | None = None
) -> Source:
    path = Path(name).expanduser()
    short_name = str(name).removeprefix(NAMESPACE).lower()
    names_files = data_dir is not None or data_files is not None
    is_built_in = short_name in INFOS or short_name == "sample"
    means_built_in = is_built_in and (names_files or str(name).startswith(NAMESPACE))
    if not means_built_in and (card := read_card(path / CARD_NAME)):
        source = _stored(card, path.absolute().joinpath)
    elif short_name in INFOS:
        if names_files:
            return _users_copy(short_name, data_dir, data_files)
        return _prepared_or_default(short_name)
    elif is_built_in:
        source = Source(sample.INFO, lambda: sample.LANGUAGES, _sample_splits)
    elif path.is_file():
        source = _single_file(path.absolute())
    else:
        source = _on_hub(str(name))
    # A recipe gives one data_dir to all its corpora, so only data_files is a mistake here.
    if data_files is not None:
        raise SrlError(
            f"{name} brings its own files. Leave out data_files, or name one of these "
            f"corpora: {', '.join(CORPORA)}."
        )
    return source


def _users_copy(name: str, data_dir: StrPath | None, data_files: DataFiles | None) -> Source:
    if data_dir is not None and data_files is None:
        folder = Path(data_dir).expanduser().absolute()
        if (card := read_card(folder / CARD_NAME)) and card.info.name == name:
            return _stored(card, folder.joinpath)
    if name not in CORPORA:
        return _prepared_or_default(name)
    corpus = CORPORA[name]

    def configs() -> Sequence[str]:
        if data_dir is None or data_files is not None:
            return corpus.configs
        return corpus.require_configs_in(Listing.below(data_dir))

    def splits(config: str | None) -> dict[str, Split]:
        chosen = corpus.check_config(config) if config else choose_config(name, None, configs())
        return corpus.splits(chosen, data_dir, data_files)

    return Source(corpus.info, configs, splits)


def _prepared_or_default(name: str) -> Source:
    folder = prepared_folder(name)
    card = read_card(folder / CARD_NAME) or Card(INFOS[name])
    prepared = _stored(card, folder.joinpath)
    if name not in CORPORA:
        return prepared if card.configs else Source(card.info, _not_built, _not_built)
    corpus = CORPORA[name]

    def configs() -> Sequence[str]:
        if corpus.info.restricted and card.configs:
            return list(card.configs)
        return list(dict.fromkeys([*corpus.configs, *card.configs]))

    def splits(config: str | None) -> dict[str, Split]:
        chosen = corpus.check_config(config) if config else choose_config(name, None, configs())
        if chosen in card.configs:
            return prepared.splits(chosen)
        return _sample_splits(chosen) if name == "xsrl" else corpus.splits(chosen, None, None)

    return Source(corpus.info, configs, splits)


def _not_built(*_: object) -> NoReturn:
    name = XSRL_OPEN.name
    raise SrlError(f"{name} has not been built yet. Build it with 'hf-srl data prepare {name}'.")


def _stored(card: Card, locate: Callable[[str], Path]) -> Source:
    def splits(config: str | None) -> dict[str, Split]:
        chosen = card.configs[choose_config(card.info.name, config, list(card.configs))]
        return {name: stored_split(locate(split.path)) for name, split in chosen.items()}

    return Source(card.info, lambda: list(card.configs), splits)


def _sample_splits(config: str | None) -> dict[str, Split]:
    languages = [choose_config("sample", config, sample.LANGUAGES)] if config else sample.LANGUAGES
    return {"sample": Split((sample.SOURCE,), partial(sample.read_sample, *languages))}


def _single_file(path: Path) -> Source:
    def splits(config: str | None) -> dict[str, Split]:
        choose_config(path.name, config, ["default"])
        return {"data": Split((path,), partial(formats.read, path))}

    return Source(CorpusInfo(path.name, path.name), lambda: ["default"], splits)


def _on_hub(name: str) -> Source:
    known = ["sample", *INFOS]
    is_repo_id = name.count("/") == 1 and not name.startswith((".", "/", "~", NAMESPACE))
    if Path(name).is_dir():
        raise SrlError(
            f"The folder {name} holds no prepared dataset. For a corpus as it was shipped, name "
            f"the corpus ({', '.join(CORPORA)}) and give this folder as data_dir. For other data, "
            "name its file."
        )
    if not is_repo_id or (Path(name).parent.is_dir() and Path(name).suffix):
        close = get_close_matches(name.removeprefix(NAMESPACE).lower(), known, n=1)
        raise SrlError(
            f"There is no dataset, folder or file '{name}'. "
            + (f"Did you mean '{close[0]}'? " if close else "")
            + f"Name one of {', '.join(known)}, a path, or a Hub id such as 'user/name'."
        )
    from hf_srl.corpora.hub import fetch_file

    card = read_card(fetch_file(name, CARD_NAME))
    if card is None:
        raise SrlError(
            f"The Hub dataset {name} was not stored by 'hf-srl data prepare'. Download its files, "
            "and name them instead."
        )
    return _stored(card, partial(fetch_file, name))
