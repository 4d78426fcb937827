"""Stored datasets on the Hugging Face Hub."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, hf_hub_download
from huggingface_hub.errors import RemoteEntryNotFoundError

from hf_srl.corpora.cards import CARD_NAME, Card
from hf_srl.corpora.storage import merge_cards
from hf_srl.hub_access import hub_errors


def push_dataset(card: Card, folder: Path, repo_id: str) -> None:
    """Uploads the card's configs in one commit. The repository's other configs stay."""
    api = HfApi()
    remedy = f"The files are safe in {folder}. Run the command again."
    with hub_errors(f"push to {repo_id}", remedy), TemporaryDirectory() as scratch:
        commit = api.repo_info(repo_id, repo_type="dataset").sha
        with suppress(RemoteEntryNotFoundError):
            hf_hub_download(
                repo_id, CARD_NAME, repo_type="dataset", revision=commit, local_dir=scratch
            )
        merged, replaced = merge_cards(card, Path(scratch, CARD_NAME), repo_id)
        operations: list[CommitOperationAdd | CommitOperationDelete] = [
            *(CommitOperationAdd(name, folder / name) for name in sorted(card.paths())),
            *map(CommitOperationDelete, sorted(replaced)),
            CommitOperationAdd(CARD_NAME, merged.text(repo_id).encode()),
        ]
        api.create_commit(
            repo_id,
            operations,
            repo_type="dataset",
            commit_message=f"Store {', '.join(card.configs)}",
            parent_commit=commit,
        )


def fetch_file(repo_id: str, name: str) -> Path:
    """A file of a dataset repository, from the cache when it is current or the Hub is away."""
    remedy = "Check the name and the connection. If the dataset is private, run 'hf auth login'."
    with hub_errors(f"fetch {name} of the Hub dataset {repo_id}", remedy):
        return Path(hf_hub_download(repo_id, name, repo_type="dataset"))
