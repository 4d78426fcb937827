"""Preparing a corpus: storing it as Parquet, where it is then found, and on the Hub."""

from dataclasses import dataclass
from pathlib import Path

from hf_srl.corpora.cards import Card
from hf_srl.corpora.checkout import point_checkout_at
from hf_srl.corpora.corpus import CorpusInfo
from hf_srl.corpora.hub import push_dataset
from hf_srl.corpora.sources import NAMESPACE
from hf_srl.corpora.storage import Configs, prepared_folder, save_dataset
from hf_srl.files import StrPath
from hf_srl.hub_access import ensure_repo, writable_repo_id


@dataclass(frozen=True)
class Prepared:
    """What was stored, and the name that loads it."""

    card: Card
    folder: Path
    name: str
    repo_id: str | None


def prepare(
    info: CorpusInfo,
    configs: Configs,
    output: StrPath | None = None,
    push_to_hub: str | None = None,
    private: bool | None = None,
) -> Prepared:
    """Stores ``{config: {split: sentences}}``.

    Args:
        output: A folder. By default, the place where ``hf_srl/<name>`` is looked for.
        push_to_hub: A dataset repository, which is checked before any sentence is read.
        private: Whether a new repository is private. By default it is if the data is licensed.
    """
    repo_id = writable_repo_id(push_to_hub) if push_to_hub else None
    if repo_id:
        ensure_repo(repo_id, "dataset", info.restricted if private is None else private)
    folder = Path(output).expanduser() if output else prepared_folder(info.name)
    stored = save_dataset(configs, folder, info)
    if not output and info.name == "xsrl":
        point_checkout_at(stored, folder)
    card = Card(info, {config: stored.configs[config] for config in configs})
    if repo_id:
        push_dataset(card, folder, repo_id)
    return Prepared(card, folder, str(output) if output else NAMESPACE + info.name, repo_id)
