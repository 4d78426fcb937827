"""Fetching the files of open corpora from GitHub, at pinned commits."""

import os
import shutil
from dataclasses import dataclass
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.request import urlopen
from uuid import uuid4

from hf_srl.errors import SrlError
from hf_srl.home import cache_root

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Repository:
    """A GitHub repository at one commit. What it holds never changes, so it is fetched once."""

    name: str
    commit: str

    def file(self, path: str) -> Path:
        return self._fetch(f"raw/{self.commit}/{path}", path)

    def archive(self) -> Path:
        return self._fetch(f"archive/{self.commit}.tar.gz", f"{Path(self.name).name}.tar.gz")

    def _fetch(self, route: str, name: str) -> Path:
        from huggingface_hub import is_offline_mode

        target = cache_root().absolute() / "downloads" / self.name / self.commit / name
        if target.is_file():
            return target
        host = os.environ.get("HF_SRL_GITHUB") or "https://github.com"
        url = f"{host.rstrip('/')}/{self.name}/{route}"
        remedy = "or fetch the corpus yourself and name its folder with data_dir."
        if is_offline_mode():
            raise SrlError(f"Cannot download {url}: HF_HUB_OFFLINE is set. Unset it, {remedy}")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid4().hex}")
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, draft.open("wb") as file:
                shutil.copyfileobj(response, file)
                # Reading in pieces does not raise when the connection closes early.
                if response.length:
                    raise IncompleteRead(b"", response.length)
            draft.replace(target)
        except (OSError, HTTPException) as error:
            raise SrlError(f"Cannot download {url}: {error}. Try again, {remedy}") from None
        finally:
            draft.unlink(missing_ok=True)
        return target
