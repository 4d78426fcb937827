"""What every upload to the Hugging Face Hub needs: a checked token, and errors in plain words."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError, OfflineModeIsEnabled
from huggingface_hub.utils import (
    are_progress_bars_disabled,
    disable_progress_bars,
    enable_progress_bars,
    validate_repo_id,
)

from hf_srl.errors import SrlError

_LOG_IN = "Run 'hf auth login', or set HF_TOKEN, with a token that may write."


@contextmanager
def hub_errors(action: str, remedy: str = "Check the connection and try again.") -> Iterator[None]:
    """Turns a failed request into one message, and shows progress bars only on a terminal."""
    hides_bars = not sys.stderr.isatty() and not are_progress_bars_disabled()
    try:
        if hides_bars:
            disable_progress_bars()
        yield
    except HFValidationError as error:
        raise SrlError(f"Cannot {action}: {error}") from None
    except (httpx2.HTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled, RuntimeError) as error:
        # A failed upload of a large file arrives as a RuntimeError around the real one.
        cause = error.__cause__ if type(error) is RuntimeError else error
        if not isinstance(cause, httpx2.HTTPError | OSError):
            raise
        status = getattr(getattr(cause, "response", None), "status_code", None)
        reason = f"the Hub answered {status}" if status else str(cause).splitlines()[0]
        advice = f"{_LOG_IN} " if status in (401, 403) else ""
        raise SrlError(f"Cannot {action}: {reason.rstrip('.')}. {advice}{remedy}") from error
    finally:
        if hides_bars:
            enable_progress_bars()


def writable_repo_id(name: str) -> str:
    """Checks the user's token, and puts a bare ``name`` in their namespace."""
    try:
        validate_repo_id(name)
    except HFValidationError:
        raise SrlError(
            f"'{name}' cannot name a Hub repository. Give 'name' or 'namespace/name', in letters, "
            "digits, '-', '_' and '.'."
        ) from None
    if get_token() is None:
        raise SrlError(f"Pushing to the Hub needs a token, and there is none. {_LOG_IN}")
    with hub_errors("check your Hub token", "Nothing has been pushed."):
        account = HfApi().whoami()
    if account.get("auth", {}).get("accessToken", {}).get("role") == "read":
        raise SrlError(f"Your Hub token may only read. {_LOG_IN}")
    return name if "/" in name else f"{account['name']}/{name}"


def ensure_repo(repo_id: str, repo_type: str, private: bool) -> None:
    """Creates the repository if need be. One that is public is never taken for private."""
    api = HfApi()
    with hub_errors(f"create {repo_id} on the Hub", "Nothing has been pushed."):
        api.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True)
        is_private = api.repo_info(repo_id, repo_type=repo_type).private
    if private and not is_private:
        raise SrlError(
            f"{repo_id} exists and is public, but this upload is to be private. Make the "
            "repository private in its settings, or choose another name."
        )
