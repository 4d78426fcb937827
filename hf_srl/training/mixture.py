"""Reading a recipe's corpora."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.corpora import load_splits
from hf_srl.errors import SrlError
from hf_srl.files import read_lines
from hf_srl.labels import respell, spelling_of
from hf_srl.lexicons.propbank import read_examples
from hf_srl.text import detect_language, tokenize
from hf_srl.text.corpus_language import with_language
from hf_srl.training.bare_clauses import bare_clauses
from hf_srl.training.projected_labels import mend
from hf_srl.training.recipe import Corpus, Recipe
from hf_srl.trees import add_heads, convert_heads

_PASSAGE_WORDS = 6


def read_corpus(corpus: Corpus, recipe: Recipe, split: str) -> list[Sentence]:
    """A corpus's sentences, each with its language, and with heads where trees give them."""
    sentences = [s for s in _source(corpus, recipe, split) if s.words]
    if corpus.max_words:
        sentences = [s for s in sentences if len(s.words) <= corpus.max_words]
    if corpus.max_dropped is not None:
        sentences = [s for s in sentences if _share_dropped(s) <= corpus.max_dropped]
    if corpus.without:
        others = (s for other in corpus.without for s in _source(other, recipe, "test"))
        held_out = {passage for sentence in others for passage in _passages(sentence)}
        sentences = [s for s in sentences if held_out.isdisjoint(_passages(s))]
    if not any(sentence.frames or sentence.source for sentence in sentences):
        raise SrlError(f"{corpus.name} has no labelled predicates to learn from or to score.")
    if not sentences[0].has_words and not sentences[-1].has_words:
        raise SrlError(f"{corpus.name} has labels but no words. Join it with its text first.")
    if corpus.max_sentences and corpus.max_sentences < len(sentences):
        kept = random.Random(recipe.seed).sample(range(len(sentences)), corpus.max_sentences)
        sentences = [sentences[index] for index in sorted(kept)]
    sentences = list(with_language(sentences, corpus.lang))
    for sentence in sentences:
        if corpus.verbs_only:
            sentence.frames = [f for f in sentence.frames if f.is_verb is not False]
        for argument in (a for frame in sentence.frames for a in frame.arguments):
            argument.role = corpus.rename_roles.get(argument.role, argument.role)
    if corpus.bare_clauses:
        sentences = list(bare_clauses(sentences, recipe.seed))
    if corpus.projected:
        sentences = list(map(mend, sentences))
    return [add_heads(s) if _lacks_heads(s) and s.parents else s for s in sentences]


def _source(corpus: Corpus, recipe: Recipe, split: str) -> Iterable[Sentence]:
    if corpus.file and corpus.source_file:
        return _parallel_text(corpus.source_file, corpus.file, corpus.lang)
    if corpus.file:
        return formats.read(corpus.file, corpus.format)
    if corpus.frame_examples:
        return read_examples(corpus.frame_examples)
    splits = load_splits(corpus.dataset or "", corpus.config, corpus.data_dir or recipe.data_dir)
    wanted = corpus.split or ("sample" if corpus.dataset == "sample" else split)
    if wanted not in splits:
        raise SrlError(
            f"{corpus.name} has no split '{wanted}', only: {', '.join(splits)}. "
            "Name one with 'split', or give the corpus's 'data_dir'."
        )
    return splits[wanted]


def _parallel_text(source_file: str, file: str, lang: str | None) -> Iterator[Sentence]:
    sources, targets = list(read_lines(source_file)), list(read_lines(file))
    if len(sources) != len(targets):
        raise SrlError(f"{source_file} has {len(sources)} lines, but {file} has {len(targets)}.")
    lang = lang or detect_language(" ".join(targets[:200]))
    for source, target in zip(sources, targets, strict=True):
        if source.strip() and target.strip():
            yield replace(tokenize(target, lang), source=tokenize(source, "en"), partial=True)


def _share_dropped(sentence: Sentence) -> float:
    """Of the source's arguments. A free translation loses many, and misplaces the rest."""
    dropped = sum(item.role is not None for item in sentence.dropped or ())
    kept = sum(len(frame.arguments) for frame in sentence.frames)
    return dropped / max(1, dropped + kept)


def _passages(sentence: Sentence) -> Iterator[tuple[str, ...]]:
    """Runs of words that betray a shared sentence, even if it was shortened or split otherwise."""
    words = re.findall(r"\w+", " ".join(sentence.words).lower())
    for start in range(max(1, len(words) - _PASSAGE_WORDS + 1)):
        yield tuple(words[start : start + _PASSAGE_WORDS])


def _lacks_heads(sentence: Sentence) -> bool:
    return any(a.head is None for frame in sentence.frames for a in frame.arguments)


def harmonise(
    corpora: Sequence[list[Sentence]], roles: Sequence[str] = (), convention: str | None = None
) -> None:
    """Brings all corpora to one spelling of roles and one head convention, in place.

    Those of a model that training starts from come first; otherwise the first corpus decides.
    """
    sentences = [sentence for corpus in corpora for sentence in corpus]
    arguments = [a for sentence in sentences for frame in sentence.frames for a in frame.arguments]
    spellings = map(spelling_of, [*roles, *(argument.role for argument in arguments)])
    if spelling := next(filter(None, spellings), None):
        for argument in arguments:
            argument.role = respell(argument.role, spelling)
    convention = convention or next(filter(None, (s.head_convention for s in sentences)), None)
    for corpus in corpora:
        for index, sentence in enumerate(corpus):
            if sentence.head_convention not in (None, convention):
                corpus[index] = convert_heads(replace(sentence), convention)  # type: ignore[arg-type]
