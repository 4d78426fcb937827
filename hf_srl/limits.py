"""Limits on input. Each lies well above real use, and input past it is refused at once."""

MAX_LINE_CHARACTERS = 16_000_000
MAX_BLANK_LINES = 1_000_000
MAX_WORDS_PER_SENTENCE = 10_000
MAX_PREDICATES_PER_SENTENCE = 2_500

# Translating a translation nests one source record in another.
MAX_SOURCE_DEPTH = 10

# One sentence of a column format: its comments and extra rows, and all of its characters.
MAX_SENTENCE_LINES = 3 * MAX_WORDS_PER_SENTENCE
MAX_SENTENCE_CHARACTERS = 64_000_000

# A compressed file may grow to whichever is larger. Real corpora grow less than fifty times.
MAX_DECOMPRESSED_SIZE = 256 * 2**20
MAX_EXPANSION = 200


def decompressed_limit(compressed_size: int) -> int:
    """How much a compressed file of this many bytes may hold."""
    return max(MAX_DECOMPRESSED_SIZE, MAX_EXPANSION * compressed_size)
