import numpy as np
import pytest

from hf_srl import labels, limits
from hf_srl.annotation import Argument, Dropped, Frame, Sentence
from hf_srl.errors import SrlError


def test_a_translation_round_trips_and_quotes_its_text():
    source = Sentence(["Swim"], [Frame(0, "swim.01")])
    sentence = Sentence(
        ["Ada", "B.", "schwimmt"],
        [Frame(2, "swim.01", [Argument("ARG0", 0, 2, 0, 0.5)], source_predicate=0)],
        text="Ada  B. schwimmt",
        text_start=10,
        offsets=[(10, 13), (15, 17), (18, 26)],
        source=source,
        dropped=[Dropped("unaligned", 0, role="ARG1")],
    )
    record = sentence.to_record()
    argument = record["frames"][0]["arguments"][0]
    assert (argument["text"], argument["char_start"], argument["char_end"]) == ("Ada  B.", 10, 17)
    assert Sentence.from_record(record) == sentence


def test_dataset_rows_have_nulls_and_numpy_values():
    argument = {"role": "A0", "start": None, "end": None, "head": 0.0}
    frames = [{"predicate": np.int64(1), "sense": None, "arguments": [argument]}]
    row = {"id": 7, "words": np.array(["a", "b"]), "frames": frames, "source": None, "other": 1}
    expected = Sentence(["a", "b"], [Frame(1, None, [Argument("A0", head=0)])], id="7")
    assert Sentence.from_record(row) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"words": "a b"}, "where a list belongs"),
        ({"frames": None}, '"frames" is missing'),
        ({"frames": [{"predicate": -1}]}, "count from 0"),
        ({"frames": [{"predicate": True}]}, "whole number"),
        ({"frames": [{"predicate": 0, "arguments": [{"role": "A0"}]}]}, 'or "head"'),
        (
            {"frames": [{"predicate": 0, "arguments": [{"role": "A", "start": 1, "end": 1}]}]},
            "past",
        ),
        ({"lemmas": ["a"]}, "1 entries for 2 words"),
        ({"parents": [-1, 2]}, "between -1"),
        ({"source": {"words": []}}, 'in "source"'),
        ({"words": ["a"] * (limits.MAX_WORDS_PER_SENTENCE + 1)}, "limit"),
    ],
)
def test_bad_records_name_the_cause(change, cause):
    with pytest.raises(SrlError, match=cause):
        Sentence.from_record({"words": ["a", "b"], "frames": []} | change)


@pytest.mark.parametrize(
    ("short", "long"),
    [("A0", "ARG0"), ("AA", "ARGA"), ("C-R-AM-TMP", "C-R-ARGM-TMP"), ("A1-DSP", "ARG1-DSP")]
    + [(other, other) for other in ("ACT", "ADV", "AGENT", "AMOUNT", "arg0-agt", "V")],
)
def test_spellings(short, long):
    assert (labels.respell(short, "long"), labels.respell(long, "short")) == (long, short)
