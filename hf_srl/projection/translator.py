"""Machine translation that checks its output, so that nothing is lost without a trace."""

import unicodedata
from collections.abc import Iterable, Iterator

import regex

from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.projection.prompts import default_translator, find_prompt
from hf_srl.projection.spelling import GAP, Speller, fill_gaps, typeset
from hf_srl.runtime import hub
from hf_srl.runtime.batching import chunks
from hf_srl.runtime.engines import Device
from hf_srl.runtime.generators import load_generator
from hf_srl.text import language_tag, normalise_language, segment

_WINDOW = 1024
# Translators learn from sentences, and leave out more and more of anything longer.
_MAX_SOURCE_PIECES = 128
# A translation with fewer bytes than this share of its source's has left something out.
_MIN_LENGTH_RATIO = 0.72
_MIN_CHECKED_BYTES = 40
_UNSPACED = ("zh", "ja", "th")
_QUOTE = '["“”„«»「」]'
_LETTER = regex.compile(r"\p{L}")
# Where to cut a sentence, best first.
_SEAMS = [
    regex.compile(seam)
    for seam in (
        r"[.!?;:][\"”')]? |[。！？；：]| [-–—]+ ",
        r",[\"”']? |，",
        r" (?=(?:and|but|because|which|while|that) )",
        r" ",
    )
]


class Translator:
    """Translates texts, sentence by sentence.

    A sentence that is too long, or whose translation never ends, comes out far too short or lacks
    an address or symbol, is tried again as a quotation, and then cut at a clause boundary and
    translated in parts. A single word that still fails is copied.

    Args:
        model: Any sequence-to-sequence model, by name or folder. The default is T5 from English
            into German and French, and Helsinki-NLP's OPUS-MT model for any other pair.
    """

    def __init__(
        self,
        tgt_lang: str = "de",
        model: StrPath | None = None,
        *,
        src_lang: str = "en",
        runtime: str = "auto",
        device: Device = None,
    ) -> None:
        self.src_lang, self.lang = normalise_language(src_lang), normalise_language(tgt_lang)
        if self.src_lang == self.lang:
            raise SrlError(
                f"The text is in '{self.lang}' already. Choose another target language or, if the "
                "text's language was detected wrongly, give it with --lang (lang= in Python)."
            )
        self.model = name = str(model or default_translator(src_lang, tgt_lang))
        try:
            config = hub.load_config(name)
        except SrlError as error:
            if model:
                raise
            raise SrlError(
                f"There is no translator from '{self.src_lang}' into '{self.lang}': the default "
                f"for that pair, {name}, is not in the local cache, and the Hugging Face Hub did "
                "not supply it. Check the connection and the languages (--lang, --tgt-lang), or "
                "name a model with "
                "--translator (translator= in Python)."
            ) from error
        if not config.is_encoder_decoder:
            raise SrlError(f"{name} is no translator. Name a sequence-to-sequence model.")
        self.tokenizer = hub.load_tokenizer(name)
        self.prompt = find_prompt(name, config, self.tokenizer, src_lang, language_tag(tgt_lang))
        if self.prompt.src_lang:
            self.tokenizer.src_lang = self.prompt.src_lang
        self.max_pieces = min(_MAX_SOURCE_PIECES, getattr(config, "max_position_embeddings", 512))
        self.generator = load_generator(
            name, config, self.tokenizer, runtime=runtime, device=device
        )
        self.speller = Speller(self._round_trip)

    def translate(
        self, texts: Iterable[str], num_beams: int = 1, *, quoted: bool = False, cuts: int = 0
    ) -> Iterator[str]:
        """Yields one translation for each text, in order. A blank text gives an empty one.

        Args:
            quoted: Show the model each sentence as a quotation, which T5 follows more closely.
            cuts: How many times to halve each sentence first.
        """
        for window in chunks(texts, _WINDOW):
            tidy = [unicodedata.normalize("NFC", " ".join(text.split())) for text in window]
            parts = [[s.text or "" for s in segment(text, self.src_lang)] for text in tidy]
            for _ in range(cuts):
                parts = [[half for part in text for half in _halve(part)] for text in parts]
            yield from self._translate_parts(parts, num_beams, quoted)

    def _translate_parts(self, texts: list[list[str]], beams: int, quoted: bool) -> list[str]:
        distinct = list(dict.fromkeys(part for parts in texts for part in parts))
        done = {part: part for part in distinct if not _LETTER.search(part)}
        for as_quotation in dict.fromkeys((quoted, True)):
            pending = [part for part in distinct if part not in done]
            done |= self._attempt(pending, beams, as_quotation)
        halves = {part: _halve(part) for part in distinct if part not in done}
        done |= {part: part for part, pieces in halves.items() if len(pieces) == 1}
        if halves := {part: pieces for part, pieces in halves.items() if len(pieces) > 1}:
            done.update(
                zip(
                    halves, self._translate_parts(list(halves.values()), beams, quoted), strict=True
                )
            )
        space = "" if self.lang in _UNSPACED else " "
        return [space.join(done[part] for part in parts) for parts in texts]

    def _attempt(
        self, texts: list[str], beams: int, quoted: bool, allow_unknown: bool = True
    ) -> dict[str, str]:
        """The translations that pass the checks."""
        disguises = {text: self.speller.disguise(text) for text in texts}
        done = {text: text for text, hidden in disguises.items() if hidden.is_all_literal}
        prefix, mark = self.prompt.prefix, '"' * quoted
        rows = {
            text: self.tokenizer(f"{prefix}{mark}{hidden.text}{mark}", verbose=False)["input_ids"]
            for text, hidden in disguises.items()
            if text not in done
        }
        rows = {text: row for text, row in rows.items() if len(row) <= self.max_pieces}
        outputs = self.generator(
            list(rows.values()),
            beams=beams,
            first=self.prompt.first_id,
            allow_unknown=allow_unknown,
        )
        misspelt = []
        for text, ids in zip(rows, outputs, strict=True):
            if ids is None:
                continue
            hidden, written = disguises[text], fill_gaps(self._decode(ids), self.lang)
            if written is None:
                misspelt.append(text)
                continue
            if quoted:
                written = _unquote(written, hidden.text)
            written = typeset(written, self.lang)
            if self._is_whole(hidden.text, written) and (lifted := hidden.lift(written)):
                done[text] = lifted
        if misspelt and allow_unknown:
            done |= self._attempt(misspelt, beams, quoted, allow_unknown=False)
        return done

    def _is_whole(self, source: str, translation: str) -> bool:
        size = len(source.encode())
        if size < _MIN_CHECKED_BYTES:
            return bool(_LETTER.search(translation))
        # Bytes a word vary by script, so only like scripts can be held to the full ratio.
        alike = abs(size / len(source) - len(translation.encode()) / max(1, len(translation))) < 0.3
        return len(translation.encode()) >= size * _MIN_LENGTH_RATIO * (1 if alike else 0.5)

    def _decode(self, ids: list[int]) -> str:
        hidden = {*self.tokenizer.all_special_ids, self.prompt.first_id}
        hidden.discard(self.tokenizer.unk_token_id)
        kept = [piece for piece in ids if piece not in hidden]
        text = self.tokenizer.decode(kept, clean_up_tokenization_spaces=False)
        return text.replace(self.tokenizer.unk_token or GAP, GAP).strip()

    def _round_trip(self, text: str) -> str:
        ids = self.tokenizer(text, add_special_tokens=False)["input_ids"]
        return self._decode(ids).replace(GAP, "")


def _unquote(translation: str, source: str) -> str:
    """Takes off the quotation marks at either end that the source has no counterpart for."""
    for edge in (rf"^{_QUOTE} ?", rf" ?{_QUOTE}(?=[.,!?。]*$)"):
        if len(regex.findall(_QUOTE, translation)) > len(regex.findall(_QUOTE, source)):
            translation = regex.sub(edge, "", translation)
    return translation


def _halve(text: str) -> list[str]:
    """Two parts, cut at the best seam near the middle; or the text alone, if it is one word."""
    for margin in (len(text) // 6, 0):
        for seam in _SEAMS:
            cuts = [m.end() for m in seam.finditer(text) if margin < m.end() < len(text) - margin]
            if cuts:
                cut = min(cuts, key=lambda position: abs(2 * position - len(text)))
                return [text[:cut].strip(), text[cut:].strip()]
    return [text]
