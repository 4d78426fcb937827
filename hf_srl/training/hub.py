"""Pushing a run to the Hugging Face Hub: its checkpoints, then its model and card."""

from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Thread

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

from hf_srl.errors import SrlError
from hf_srl.hub_access import ensure_repo, hub_errors, writable_repo_id
from hf_srl.training.model_card import CARD_NAME, for_repository
from hf_srl.training.run_folder import CONFIG_NAME, RunFolder, file_names

CHECKPOINT_FOLDER = "last-checkpoint/"


class ModelRepository:
    """A repository that the user's token may write to.

    Only exported files go there: no optimiser state, no pickles, and nothing else that lies in the
    run's folder.
    """

    def __init__(self, name: str) -> None:
        self.id = writable_repo_id(name)
        self._api = HfApi()
        self._upload: Thread | None = None

    def create(self, private: bool, overwrite: bool) -> None:
        ensure_repo(self.id, "model", private)
        with hub_errors(f"read {self.id}"):
            has_model = CONFIG_NAME in self._api.list_repo_files(self.id)
        if has_model and not overwrite:
            raise SrlError(
                f"{self.id} on the Hub already holds a model. Choose another name, or add "
                "--overwrite."
            )

    @property
    def is_uploading(self) -> bool:
        return self._upload is not None and self._upload.is_alive()

    def push_checkpoint(self, folder: Path, step: int, warn: Callable[[str], None]) -> None:
        """Uploads an exported checkpoint while training goes on. A failure only warns."""
        files = [CommitOperationAdd(CHECKPOINT_FOLDER + n, folder / n) for n in file_names(folder)]

        def upload() -> None:
            try:
                with hub_errors(f"push the checkpoint of step {step}", "Training goes on."):
                    self._commit(files, f"Checkpoint at step {step}")
            except SrlError as error:
                warn(str(error))

        self._upload = Thread(target=upload, daemon=True)
        self._upload.start()

    def push_model(self, run: RunFolder) -> None:
        """Uploads the model and its card, and removes the checkpoint, in one commit."""
        if self._upload is not None:
            self._upload.join()
        files = [
            CommitOperationAdd(
                name,
                for_repository(run.path / name, self.id) if name == CARD_NAME else run.path / name,
            )
            for name in pushable_files(run)
        ]
        remedy = f"The model is safe in {run.path}. Run the same command again."
        with hub_errors(f"push to {self.id}", remedy):
            self._commit(files, "Add the trained model and its card")

    def _commit(self, files: Sequence[CommitOperationAdd], message: str) -> None:
        added = {file.path_in_repo for file in files}
        outdated = [
            CommitOperationDelete(name)
            for name in self._api.list_repo_files(self.id)
            if name.startswith(CHECKPOINT_FOLDER) and name not in added
        ]
        self._api.create_commit(self.id, [*files, *outdated], commit_message=message)


def pushable_files(run: RunFolder) -> list[str]:
    names = run.model_files()
    if missing := [name for name in names if not (run.path / name).is_file()]:
        raise SrlError(f"The model in {run.path} lacks {missing[0]}. Restore it, or train again.")
    return names
