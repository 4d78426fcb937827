"""Dataset cards: the README that describes a stored dataset and lists its files."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import yaml

from hf_srl.corpora.corpus import CorpusInfo, language_of
from hf_srl.corpora.schema import FORMAT_VERSION
from hf_srl.errors import SrlError
from hf_srl.files import read_lines

CARD_NAME = "README.md"
_COUNTS = ("sentences", "predicates", "arguments")
_ROWS = (
    "A row is a sentence: `id`, `lang`, `words` and `frames`, with `text`, `offsets`, lemmas, tags "
    "and trees where the source has them. A frame has a `predicate`, a `sense` and `arguments`. "
    "An argument has a `role`, and a span (`start`, `end`), a `head` or both. Positions count "
    "words from 0 and ends are exclusive. What the source lacks is null. `head_convention` tells "
    "whether content words or function words are heads."
)


@dataclass(frozen=True)
class StoredSplit:
    """A Parquet file, relative to the card, and how much it holds."""

    path: str
    sentences: int
    predicates: int
    arguments: int


@dataclass
class Card:
    info: CorpusInfo
    configs: dict[str, dict[str, StoredSplit]] = field(default_factory=dict)

    def paths(self) -> set[str]:
        return {split.path for splits in self.configs.values() for split in splits.values()}

    def file_list(self) -> list[dict[str, Any]]:
        """The ``configs`` entry by which the ``datasets`` library finds the files."""
        return [
            {
                "config_name": config,
                "data_files": [{"split": name, "path": s.path} for name, s in splits.items()],
            }
            for config, splits in self.configs.items()
        ]

    def text(self, location: str = "PATH_OR_HUB_ID") -> str:
        """The README, with an example that loads the dataset from ``location``."""
        splits = [(c, name, s) for c, splits in self.configs.items() for name, s in splits.items()]
        metadata = _metadata(self.info, list(self.configs)) | {
            "configs": self.file_list(),
            "hf_srl": {
                "format_version": FORMAT_VERSION,
                "corpus": asdict(self.info),
                "counts": {s.path: [getattr(s, key) for key in _COUNTS] for _, _, s in splits},
            },
        }
        table = [
            "| Config | Split | Sentences | Predicates | Arguments |",
            "|---|---|--:|--:|--:|",
            *(
                f"| {config} | {name} | {s.sentences:,} | {s.predicates:,} | {s.arguments:,} |"
                for config, name, s in splits
            ),
        ]
        usage = f"import datasets\n\ndata = datasets.load_dataset({location!r}, {splits[0][0]!r})"
        return _page(self.info, metadata, usage, "\n".join(table))


def corpus_card(info: CorpusInfo, configs: tuple[str, ...]) -> str:
    """The card of a corpus that has not been prepared."""
    folder = ', data_dir="PATH"' if info.restricted else ""
    usage = (
        f'import hf_srl\n\ndata = hf_srl.load_dataset("hf_srl/{info.name}", "{configs[0]}"{folder})'
    )
    option = " --data-dir PATH" if info.restricted else ""
    details = [
        f"Configs: {', '.join(f'`{config}`' for config in configs)}.",
        f"Files, at any depth below `data_dir`: {info.files}",
        f"`python dataset_scripts/{info.name}.py{option}` stores it as Parquet. It takes the "
        f"options of `hf-srl data prepare {info.name}`.",
    ]
    return _page(info, _metadata(info, list(configs)), usage, "\n\n".join(details))


def read_card(path: Path) -> Card | None:
    """The card at ``path``, or ``None`` if there is none that ``data prepare`` wrote."""
    if not path.is_file():
        return None
    lines = list(read_lines(path))
    if lines[:1] != ["---"] or "---" not in lines[1:] or "hf_srl:" not in lines:
        return None
    try:
        return _from_metadata(yaml.safe_load("\n".join(lines[1 : lines.index("---", 1)])), path)
    except (yaml.YAMLError, KeyError, TypeError, AttributeError) as error:
        cause = f"{type(error).__name__}: {str(error).splitlines()[0]}"
        raise SrlError(
            f"The metadata of {path} is damaged ({cause}). Restore it, or prepare the dataset "
            "again in a new folder."
        ) from None


def _from_metadata(metadata: dict[str, Any], path: Path) -> Card:
    own = metadata["hf_srl"]
    if own["format_version"] != FORMAT_VERSION:
        raise SrlError(
            f"{path} describes a dataset in format {own['format_version']}, and this release reads "
            f"format {FORMAT_VERSION}. Upgrade hf-srl, or prepare it again in a new folder."
        )
    card = Card(CorpusInfo(**{f.name: own["corpus"][f.name] for f in fields(CorpusInfo)}))
    for config in metadata["configs"]:
        card.configs[config["config_name"]] = {
            entry["split"]: StoredSplit(entry["path"], *own["counts"][entry["path"]])
            for entry in config["data_files"]
        }
    # Files that a card lists are deleted when they are replaced.
    for name in card.paths():
        if Path(name).is_absolute() or ".." in Path(name).parts or not name.endswith(".parquet"):
            raise SrlError(f"{path} lists {name}, which is no Parquet file in its folder.")
    return card


def _metadata(info: CorpusInfo, configs: list[str]) -> dict[str, Any]:
    languages = list(dict.fromkeys(filter(None, map(language_of, configs))))
    return {
        "pretty_name": info.title,
        "license": info.licence_id,
        **({"language": languages} if languages else {}),
        "task_categories": ["token-classification"],
        "tags": ["semantic-role-labeling", "hf-srl"],
    }


def _page(info: CorpusInfo, metadata: dict[str, Any], usage: str, details: str) -> str:
    warning = " Do not share this data with anyone who lacks a licence." if info.restricted else ""
    parts = [
        f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True, width=100)}---",
        f"# {info.title}",
        info.summary,
        f"```python\n{usage}\n```",
        details,
        f"## Rows\n\n{_ROWS}",
        f"## Licence and credit\n\n{info.licence}{warning}",
        info.credit,
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
