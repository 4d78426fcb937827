"""The models that come with the package."""

from pathlib import Path

from hf_srl.errors import SrlError
from hf_srl.files import StrPath

SHIPPED = Path(__file__).parent / "pretrained"


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/config.json"))


def pretrained(name: str = "base") -> str:
    """The folder of a shipped model, to pass as ``model=``."""
    if name not in shipped_names():
        raise SrlError(f"No model named '{name}' is shipped. Choose: {', '.join(shipped_names())}.")
    return str(SHIPPED / name)


def resolve_model(name: StrPath) -> str:
    """A shipped model's folder, for its name. Any other folder or Hub id stays as it is."""
    is_own = Path(name, "config.json").is_file()
    return pretrained(str(name)) if name in shipped_names() and not is_own else str(name)
