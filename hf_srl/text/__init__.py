"""Raw text to sentences and words with exact offsets, with no model to download."""

from hf_srl.text.languages import detect_language, language_tag, normalise_language
from hf_srl.text.lemmas import lemmatize
from hf_srl.text.segmentation import from_words, segment, tokenize

__all__ = [
    "detect_language",
    "from_words",
    "language_tag",
    "lemmatize",
    "normalise_language",
    "segment",
    "tokenize",
]
