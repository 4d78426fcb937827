"""Setting the sequence-writing models up for training, scoring them, and exporting them."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.models import checkpoints
from hf_srl.models.seq2seq.configuration import CopySeq2SeqConfig, JointConfig
from hf_srl.models.seq2seq.copy_writer import CopyWriter
from hf_srl.models.seq2seq.evaluation import measure
from hf_srl.models.seq2seq.joint import JointTranslator
from hf_srl.models.seq2seq.joint_writer import JointWriter
from hf_srl.models.seq2seq.modeling import IGNORED, CopySeq2Seq
from hf_srl.models.seq2seq.tasks import Task, labelling_tasks, translation_tasks
from hf_srl.models.seq2seq.vocabulary import Vocabulary, spelling, target_token
from hf_srl.models.seq2seq.writer import Writer
from hf_srl.projection.prompts import find_prompt
from hf_srl.runtime import hub
from hf_srl.runtime.padding import padded
from hf_srl.training.glove import read_vectors
from hf_srl.training.lora import LORA_SCALE, add_lora
from hf_srl.training.mixture import harmonise
from hf_srl.training.seq2seq_settings import CopySettings, JointSettings

Corpora = list[list[Sentence]]
_ARCHITECTURE = CopySettings.model_fields.keys() & CopySeq2SeqConfig.__annotations__.keys()


class Example(NamedTuple):
    task: Task
    target_ids: list[int]
    length: int


class _SequenceLearner:
    model: Any
    writer: Writer

    def __init__(
        self,
        settings: CopySettings | JointSettings,
        train: Corpora,
        validation: Corpora,
        translates: bool,
    ) -> None:
        self.max_length, self.translates = settings.max_length, translates
        harmonise([*train, *validation])
        self.tasks = [task for corpus in train for task in self._tasks(corpus)]
        self.held_out = [task for corpus in validation for task in self._tasks(corpus)]
        if unseen := _target_languages(self.held_out) - _target_languages(self.tasks):
            raise SrlError(f"A validation corpus is in '{min(unseen)}', and no training corpus is.")
        frames = [task.frame for task in self.tasks if task.frame]
        arguments = [argument for frame in frames for argument in frame.arguments]
        self.roles = ["V", *sorted({"C-V", *(argument.role for argument in arguments)} - {"V"})]
        spans = settings.arguments != "heads" and any(a.start is not None for a in arguments)
        if not spans and any(argument.head is None for argument in arguments):
            raise SrlError("Some arguments have no head word. Use a corpus with heads or trees.")
        conventions = (sentence.head_convention for corpus in train for sentence in corpus)
        convention = None if spans else next(filter(None, conventions), None)
        self.argument_settings = {"spans": spans, "head_convention": convention}

    def _tasks(self, sentences: Sequence[Sentence]) -> list[Task]:
        tasks = list((translation_tasks if self.translates else labelling_tasks)(sentences))
        if not tasks and self.translates:
            raise SrlError(
                "A corpus has no source sentences, and this model learns to translate. Use a "
                "projected corpus ('hf-srl data prepare xsrl_open', or 'hf-srl project' to JSON "
                "Lines), or plain parallel text with 'source_file'."
            )
        if not tasks:
            raise SrlError("A corpus has no frames. Parallel text needs 'task: translate'.")
        return tasks

    def examples(self, sentences: Sequence[Sentence]) -> list[Example]:
        tasks = self._tasks(sentences)
        fitting = (task for task in tasks if len(task.source.words) <= self.max_length)
        examples = [
            Example(task, ids, len(ids))
            for task in fitting
            if (ids := self.writer.target_ids(task)) and len(ids) <= self.max_length
        ]
        why = f"longer than model.max_length ({self.max_length}), or the model cannot spell them"
        if not examples:
            raise SrlError(f"No sequences of a corpus are left to train on: they are {why}.")
        if left_out := len(tasks) - len(examples):
            print(
                f"Left out {left_out} of {len(tasks)} sequences: they are {why}.", file=sys.stderr
            )
        return examples

    def collate(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        labels = padded([example.target_ids for example in examples], IGNORED)
        return self.writer.inputs([example.task for example in examples]) | {"labels": labels}

    def validate(self, sentences: Sequence[Sentence]) -> dict[str, float]:
        scores = measure(self.writer, self._tasks(sentences))
        if self.translates:
            return {name: scores[name] for name in ("bleu", "bleu_words", "bleu_labels")}
        # Constrained decoding reproduces every sentence, so the two bounds on F1 are equal.
        return {"f1": scores["f1_min"]}

    def export(self, folder: Path) -> None:
        self.model.save_pretrained(folder)


class CopyLearner(_SequenceLearner):
    def __init__(self, settings: CopySettings, train: Corpora, validation: Corpora) -> None:
        super().__init__(settings, train, validation, settings.task == "translate")
        self.choose_by = settings.choose_by
        targets = sorted(_target_languages(self.tasks))
        sources = sorted({task.source.lang or "" for task in self.tasks})
        unseen = {task.source.lang or "" for task in self.held_out}.difference(sources)
        if unseen and settings.language_size:
            raise SrlError(f"A validation corpus is in '{min(unseen)}', and no training corpus is.")
        vocabulary = Vocabulary(
            self.roles,
            [target_token(lang, labelled) for lang in targets for labelled in (False, True)],
            _frequent_words(self.tasks, settings),
        )
        encoder = settings.word_encoder
        config = CopySeq2SeqConfig(
            vocab_size=len(vocabulary),
            languages=sorted({*sources, *targets}),
            reads=sources,
            translates_to=targets,
            word_encoder_size=hub.load_config(encoder).hidden_size if encoder else 0,
            **self.argument_settings,
            **settings.model_dump(include=_ARCHITECTURE),
        )
        self.model = CopySeq2Seq(config)
        self.model.vocabulary = vocabulary
        if settings.glove:
            _start_from_glove(self.model, settings.glove)
        self.writer = CopyWriter(self.model)

    def validate(self, sentences: Sequence[Sentence]) -> dict[str, float]:
        scores = super().validate(sentences)
        if self.translates or self.choose_by == "f1":
            return scores
        # With its words forced, a model that labels nothing can have the better BLEU.
        free = measure(self.writer, self._tasks(sentences), constrained=False)
        return {"bleu": free["bleu"]} | scores


class JointLearner(_SequenceLearner):
    def __init__(self, settings: JointSettings, train: Corpora, validation: Corpora) -> None:
        super().__init__(settings, train, validation, translates=True)
        name = settings.translator
        config = JointConfig(
            translator=str(Path(name).resolve()) if Path(name).is_dir() else name,
            lora_scale=LORA_SCALE,
            roles=self.roles,
            reads=sorted({task.source.lang or "en" for task in self.tasks}),
            **self.argument_settings,
        )
        self.model = JointTranslator(config)
        _fit_prompts(self.model, sorted(_target_languages(self.tasks)))
        translator = self.model.translator
        config.adapted_layers = _adaptable_layers(translator)
        add_lora(translator, settings.lora_rank, config.adapted_layers)
        self.writer = JointWriter(self.model)

    def export(self, folder: Path) -> None:
        super().export(folder)
        checkpoints.halve_weights(folder)


def _adaptable_layers(translator: Any) -> list[str]:
    """Leaves out weights far smaller than most, such as T5's queries: Adam's steps swamp them."""
    spreads = {
        name: module.weight.std().item()
        for name, module in translator.named_modules()
        if isinstance(module, nn.Linear) and module is not translator.get_output_embeddings()
    }
    usual = median(spreads.values())
    return [name for name, spread in spreads.items() if spread > usual / 5]


def _fit_prompts(model: JointTranslator, languages: Sequence[str]) -> None:
    """Stores how the translator is asked for each language, as ids around the source's own."""
    config, tokenizer = model.config, model.tokenizer
    if len(config.reads) > 1:
        raise SrlError(f"The sources are in {', '.join(config.reads)}. Keep to one language.")
    for lang in languages:
        prompt = find_prompt(
            config.translator, model.translator.config, tokenizer, config.reads[0], lang
        )
        if prompt.src_lang:
            tokenizer.src_lang = prompt.src_lang
        # What surrounds a one-word source surrounds any.
        word = tokenizer("a", add_special_tokens=False)["input_ids"]
        whole = tokenizer(prompt.prefix + "a")["input_ids"]
        end = len(whole) - whole[::-1].index(word[-1])
        config.source_prefixes[lang], config.source_suffix = whole[: end - len(word)], whole[end:]
        config.target_prefixes[lang] = [] if prompt.first_id is None else [prompt.first_id]


def _target_languages(tasks: Sequence[Task]) -> set[str]:
    return {task.tgt_lang for task in tasks if task.tgt_lang}


def _frequent_words(tasks: Sequence[Task], settings: CopySettings) -> list[str]:
    """Counts a sentence once, however many predicates it has."""
    sentences = {id(s): s for task in tasks for s in (task.source, task.target) if s is not None}
    counts = Counter(
        spelling(word, settings.lowercase) for s in sentences.values() for word in s.words
    )
    return [word for word, count in counts.most_common() if count >= settings.min_count]


@torch.no_grad()
def _start_from_glove(model: CopySeq2Seq, path: str) -> None:
    """Gives each word its own vector from the file, or else that of its lower case."""
    size, word_ids = model.config.embedding_size, model.vocabulary.word_ids
    vectors = read_vectors(path, {*word_ids, *map(str.lower, word_ids)}, size)
    for word, index in word_ids.items():
        if found := vectors.get(word, vectors.get(word.lower())):
            for side in (model.encoder, model.decoder):
                side.words.weight[index] = torch.tensor(found)
