"""Which translator serves a pair of languages, and how each family is told the pair."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import langcodes

from hf_srl.errors import SrlError
from hf_srl.projection.settings import DEFAULT_T5
from hf_srl.text import language_tag, normalise_language

_T5_NAMES = {"en": "English", "de": "German", "fr": "French", "ro": "Romanian", "es": "Spanish"}


@dataclass(frozen=True, slots=True)
class Prompt:
    """How to ask a model for a translation.

    Attributes:
        prefix: Text to put before the source.
        src_lang: What the tokenizer's ``src_lang`` must be set to.
        first_id: The piece that the output must start with.
    """

    prefix: str = ""
    src_lang: str | None = None
    first_id: int | None = None


def default_translator(src_lang: str, tgt_lang: str) -> str:
    source, target = normalise_language(src_lang), normalise_language(tgt_lang)
    if source == "en" and target in ("de", "fr"):
        return DEFAULT_T5
    return f"Helsinki-NLP/opus-mt-{source}-{target}"


def find_prompt(name: str, config: Any, tokenizer: Any, src_lang: str, tgt_lang: str) -> Prompt:
    """Raises ``SrlError`` if the model shows that it does not translate this pair."""
    source, target = normalise_language(src_lang), normalise_language(tgt_lang)
    refusal = f"{name} does not translate '{source}' into '{target}'. Name another translator."
    if "t5" in config.model_type:
        tasks = getattr(config, "task_specific_params", None) or {}
        if prompted := tasks.get(f"translation_{source}_to_{target}"):
            return Prompt(prompted["prefix"])
        if (tag := f"<2{target}>") in tokenizer.get_vocab():  # MADLAD-400
            return Prompt(f"{tag} ")
        # Flan-T5 and fine-tuned models inherit T5's list of tasks, so it binds only the originals.
        is_original = name.rpartition("/")[2] in (
            "t5-small",
            "t5-base",
            "t5-large",
            "t5-3b",
            "t5-11b",
        )
        if is_original or not {source, target} <= _T5_NAMES.keys():
            if tasks:
                raise SrlError(refusal)
            return Prompt()
        return Prompt(f"translate {_T5_NAMES[source]} to {_T5_NAMES[target]}: ")
    if config.model_type == "marian":
        tags = {code.strip("<>"): code for code in tokenizer.supported_language_codes}
        if tags:
            return Prompt(tags[_closest(tags, tgt_lang, refusal)] + " ")
        for own, wanted in ((tokenizer.source_lang, source), (tokenizer.target_lang, target)):
            # Groups such as "ROMANCE" and "mul" have longer names.
            if own and len(own) == 2 and own != wanted:
                raise SrlError(refusal)
        return Prompt()
    if hasattr(tokenizer, "src_lang"):  # M2M-100, NLLB and mBART
        codes = getattr(tokenizer, "lang_code_to_id", None) or tokenizer.get_added_vocab()
        first = codes[_closest(codes, tgt_lang, refusal)]
        return Prompt(src_lang=_closest(codes, src_lang, refusal), first_id=first)
    return Prompt()


def _closest(codes: Any, lang: str, refusal: str) -> str:
    """The model's own spelling of a language: ``de``, ``de_DE``, ``deu_Latn`` or ``cmn_Hans``."""
    wanted = langcodes.Language.get(language_tag(lang))
    scripts = {}
    for code in codes:
        # mBART writes "XX" for no region.
        spelling = code.removesuffix("_XX")
        with suppress(SrlError):
            if normalise_language(spelling) == wanted.language:
                scripts[code] = _script(language_tag(spelling))
    if not scripts:
        raise SrlError(refusal)
    return max(scripts, key=lambda code: (scripts[code] == _script(str(wanted)), "_" in code))


def _script(tag: str) -> str | None:
    return langcodes.Language.get(tag).maximize().script
