"""Any input gives valid records or this package's own error, and any record can be offered."""

import io
import json
import random
import re
from contextlib import suppress

from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError

ROUNDS = 250
CELLS = [
    "",
    "_",
    "-",
    "*",
    "0",
    "1",
    "2",
    "99",
    "²",
    "9" * 5000,
    "1-2",
    "3-1",
    "0.1",
    "#",
    "Y",
    "V",
]
CELLS += [
    "(",
    ")",
    "*)",
    "(A0*",
    "(V*)",
    "|",
    "A0:1",
    "A0:1-2",
    "B-",
    "I-V",
    "\t",
    " ",
    "\n",
    "\xa0",
]
VALUES = [None, True, -1, 0, 1, 2**63, 1.5, "", "x", "N-V", "B-N-V", "(#", [], [0], [[]], {}, [{}]]


def mutate_text(text, rng):
    parts = re.split(rng.choice([r"(\s)", r"(\s)", r"(\n)", r"(\W)"]), text)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(parts) + 1)
        new = rng.choice([[], [rng.choice(CELLS)], [rng.choice(CELLS)], rng.choices(parts or [""])])
        parts[start : start + rng.choice([0, 1, 1, 1, 2, 999])] = new
    return "".join(parts)


def mutate_value(value, rng):
    if not isinstance(value, dict | list) or not value or rng.random() < 0.15:
        return rng.choice(VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed = value.copy()
    changed[key] = mutate_value(value[key], rng)
    return changed


def check(text, format, rng):
    try:
        sentences = list(formats.parse(text.split("\n"), format))
    except SrlError:
        return
    for sentence in sentences:
        assert Sentence.from_record(sentence.to_record()) == sentence
    for target in rng.sample(list(formats.FORMATS), 3):
        with suppress(SrlError):
            formats.dump(sentences, io.StringIO(), target, allow_loss=True)


def test_damaged_text(sample):
    format, text = sample
    rng = random.Random(text)
    for _ in range(ROUNDS):
        check(
            mutate_text(text, rng), rng.choice([None, format, rng.choice([*formats.FORMATS])]), rng
        )


def test_damaged_json(sample, read_text):
    _, text = sample
    rng = random.Random(text)
    objects = [sentence.to_record() for sentence in read_text(text)]
    objects += [json.loads(line) for line in text.splitlines() if line.startswith("{")]
    for _ in range(ROUNDS):
        check(json.dumps(mutate_value(rng.choice(objects), rng)), None, rng)
