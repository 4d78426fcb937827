"""The errors that a user can cause, and mend."""

from os import PathLike


class SrlError(ValueError):
    """A mistake in the input or the set-up. Its message names the place and the remedy."""


class FormatError(SrlError):
    """A line of a file that cannot be read."""

    def __init__(self, path: str | PathLike[str], line: int, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.cause}"


class ModelError(Exception):
    """A model that cannot be loaded.

    It is no ``ValueError`` or ``OSError`` because ``transformers.pipeline`` catches those, tries
    again, and buries the message among tracebacks.
    """
