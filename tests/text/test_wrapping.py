import textwrap

import pytest

from hf_srl.text.wrapping import is_wrapped, paragraphs

ENGLISH = "The ferry left before the storm had reached the harbour. Nobody on board was afraid. "
CHINESE = "渡轮在暴风雨到达港口之前就离开了。船上没有人害怕。"


@pytest.mark.parametrize("width", [40, 72, 120])
def test_wrapped_prose_is_recognised(width):
    assert is_wrapped(["A title", "", *textwrap.wrap(ENGLISH * 8, width)])
    assert is_wrapped(textwrap.wrap(CHINESE * 12, width // 2))


def test_a_line_that_overruns_the_margin_does_not_hide_the_wrapping():
    first, *rest = textwrap.wrap(ENGLISH * 4, 60)
    assert is_wrapped([f"{first} and words that were added later", *rest])


@pytest.mark.parametrize(
    "lines",
    [
        [],
        ["", " "],
        [ENGLISH] * 20,
        [ENGLISH * 9] * 20,
        ["so then we all went down to the harbour to see the ferry"] * 20,
        ["Ferry leaves harbour before the storm reaches the coast"] * 20,
        ["did you see the ferry leave the harbour today", "yes i did see it go."] * 10,
    ],
)
def test_texts_on_lines_of_their_own_are_not(lines):
    assert not is_wrapped(lines)


def test_an_endless_paragraph_is_cut_after_a_sentence_and_loses_nothing():
    lines = textwrap.wrap(ENGLISH, 40) * 1000
    found = list(paragraphs(["", *lines]))
    assert len(found) > 1 and all(text.endswith(".") for _, text in found)
    assert all(text.startswith(lines[number - 2]) for number, text in found)
    assert "\n".join(text for _, text in found) == "\n".join(lines)


def test_chinese_words_that_a_line_break_cut_are_whole_again():
    lines = ["标题", *(f"  {line}" for line in textwrap.wrap(CHINESE * 3, 20))]
    assert list(paragraphs(lines)) == [(1, f"标题\n  {CHINESE * 3}")]
