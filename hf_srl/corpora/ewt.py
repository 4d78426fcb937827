"""The English Web Treebank: PropBank's roles with Universal Dependencies' words and trees."""

import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby, zip_longest
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora.corpus import Corpus, CorpusInfo
from hf_srl.corpora.downloads import Repository
from hf_srl.corpora.listing import Listing
from hf_srl.errors import SrlError
from hf_srl.trees import add_heads

_PROPBANK = Repository("propbank/propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a")
_TREEBANK = Repository(
    "UniversalDependencies/UD_English-EWT", "458b69f3824b6490322a8e2f8fd020dd8bd74be7"
)
_SPLITS = {"train": "train", "validation": "dev", "test": "test"}
_SKELETON = r"(?P<genre>[^/]+)/00/(?P<name>[^/]+)\.xml\.gold_skel"
# The release labels all but this many of the treebank's documents.
_UNLABELLED_DOCUMENTS = 29
# PropBank cuts a word of this sentence in two at a soft hyphen, and the treebank does not.
_SPLIT_DIFFERENTLY = "answers-20111107175720AAlb2TB_ans-0015"
_USE_R2_7 = "Use UD_English-EWT at the tag r2.7: later ones split some sentences differently."

Pair = tuple[Sentence, Sentence]


class Ewt(Corpus):
    info = CorpusInfo(
        name="ewt",
        title="English Web Treebank PropBank",
        summary=(
            "Web text with verbal, nominal and adjectival predicates, their senses and argument "
            "spans. Words, lemmas, tags and trees come from Universal Dependencies, and an "
            "argument's head is the highest word of its span. Left out are the 29 documents that "
            "PropBank does not label, and one sentence whose words differ."
        ),
        credit=(
            "Roles by the annotators of the PropBank project (propbank/propbank-release). Words "
            "and trees by the contributors to Universal Dependencies English-EWT 2.7."
        ),
        licence="CC BY-SA 4.0.",
        licence_id="cc-by-sa-4.0",
        files=(
            "`en_ewt-ud-{train,dev,test}.conllu` with propbank-release (its folder or its "
            "`.tar.gz`), or joined files: `{train,dev,test}.gold_conll`, each with its `.conllu`."
        ),
    )
    configs = ("en",)

    def download(self, config: str) -> Listing:
        trees = [_TREEBANK.file(f"en_ewt-ud-{name}.conllu") for name in _SPLITS.values()]
        return Listing(trees[0].parent, [*trees, _PROPBANK.archive()])

    def find(self, config: str, listing: Listing) -> dict[str, list[Path]]:
        roles = listing.all(f"ewt/{_SKELETON}") or listing.one(r"propbank-release[^/]*\.t(?:ar|gz)")
        return {
            split: _joined_files(listing, name) or _source_files(listing, name, roles)
            for split, name in _SPLITS.items()
        }

    def read(self, config: str, split: str, files: list[Path]) -> Iterator[Sentence]:
        trees = [path for path in files if ".conllu" in path.name.lower()]
        roles = [path for path in files if ".conllu" not in path.name.lower()]
        if len(trees) != 1 or not roles:
            raise SrlError(f"Give the split '{split}' one .conllu file, and its PropBank files.")
        is_joined = len(roles) == 1 and ".gold_conll" in roles[0].name.lower()
        pairs = _joined_pairs(roles[0], trees[0]) if is_joined else _source_pairs(roles, trees[0])
        for labelled, tree in pairs:
            if len(labelled.words) == len(tree.words) and (
                not labelled.has_words or labelled.words == tree.words
            ):
                yield _merge(labelled, tree)
            elif tree.id != _SPLIT_DIFFERENTLY:
                raise SrlError(
                    f"Sentence {tree.id} of {trees[0]} does not have the words of PropBank's "
                    f"{labelled.id}. {_USE_R2_7}"
                )


def _joined_files(listing: Listing, split: str) -> list[Path]:
    roles = listing.one(rf"{split}\.gold_conll")
    if not roles:
        return []
    if trees := listing.one(rf"{re.escape(roles[0].parent.name)}/{split}\.conllu"):
        return roles + trees
    raise SrlError(f"{roles[0]} needs its trees, {split}.conllu, in the same folder. Add them.")


def _source_files(listing: Listing, split: str, roles: list[Path]) -> list[Path]:
    trees = listing.one(rf"en_ewt-ud-{split}\.conllu")
    return roles + trees if roles and trees else []


def _joined_pairs(roles: Path, trees: Path) -> Iterator[Pair]:
    both = zip_longest(formats.read(roles, "propbank"), formats.read(trees, "conllu"))
    for number, (labelled, tree) in enumerate(both, 1):
        if labelled is None or tree is None:
            raise SrlError(f"Only one of {roles} and {trees} has a sentence {number}. Restore it.")
        yield labelled, tree


def _source_pairs(roles: list[Path], trees: Path) -> Iterator[Pair]:
    skeletons = _skeletons(roles)
    unlabelled = 0
    for document, group in groupby(formats.read(trees, "conllu"), key=lambda s: s.document):
        if document in skeletons:
            yield from _pair_document(list(skeletons[document]()), list(group))
            continue
        unlabelled += 1
        if document is None or unlabelled > _UNLABELLED_DOCUMENTS:
            raise SrlError(
                f"Too many documents of {trees} have no PropBank file, such as {document}. Restore "
                "data/google/ewt of propbank-release, and the treebank's '# newdoc id' lines."
            )


def _skeletons(paths: list[Path]) -> dict[str, Callable[[], Iterator[Sentence]]]:
    """A reader for each document's roles, by the treebank's name for the document."""
    readers: dict[str, Callable[[], Iterator[Sentence]]] = {}
    for path in paths:
        if match := re.search(_SKELETON, path.as_posix()):
            readers[f"{match['genre']}-{match['name']}"] = partial(formats.read, path, "propbank")
        else:
            readers.update(_archived_skeletons(path))
    return readers


def _archived_skeletons(path: Path) -> Iterator[tuple[str, Callable[[], Iterator[Sentence]]]]:
    try:
        with tarfile.open(path, "r|*") as archive:
            for member in archive:
                match = re.search(f"ewt/{_SKELETON}$", member.name)
                if match and member.isfile() and (file := archive.extractfile(member)):
                    lines = file.read().decode("utf-8-sig").splitlines()
                    read = partial(formats.parse, lines, "propbank", path / member.name)
                    yield f"{match['genre']}-{match['name']}", read
    except (tarfile.TarError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise SrlError(f"{path} is damaged ({error}). Delete it and fetch it again.") from None


def _pair_document(labelled: list[Sentence], trees: list[Sentence]) -> Iterator[Pair]:
    """Pairs by order or, where one side has a sentence more, by the tags."""
    if len(labelled) == len(trees):
        yield from zip(labelled, trees, strict=True)
        return
    if abs(len(labelled) - len(trees)) > 1:
        raise SrlError(
            f"{trees[0].document} has {len(trees)} sentences in the treebank and {len(labelled)} "
            f"in PropBank. {_USE_R2_7}"
        )
    ours, theirs = ([tuple(s.xpos or ()) for s in side] for side in (labelled, trees))
    for first, second, size in SequenceMatcher(None, ours, theirs, False).get_matching_blocks():
        yield from zip(labelled[first : first + size], trees[second : second + size], strict=True)


def _merge(labelled: Sentence, tree: Sentence) -> Sentence:
    if tags := labelled.xpos or tree.xpos:
        for frame in labelled.frames:
            frame.is_verb = tags[frame.predicate].startswith(("VB", "MD"))
    columns = (labelled.columns or {}) | (tree.columns or {})
    return add_heads(
        replace(tree, frames=labelled.frames, columns=columns or None, head_convention="content")
    )
