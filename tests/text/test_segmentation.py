import random
import subprocess
import sys
import textwrap
import unicodedata

import pytest

from hf_srl.errors import SrlError
from hf_srl.text import from_words, segment, tokenize
from hf_srl.text.sentences import LONGEST_SENTENCE


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "Jo can't e-mail well-known firms.", "Jo ca n't e-mail well - known firms ."),
        ("en", "She’d’ve seen the dogs’ bowls", "She ’d ’ve seen the dogs ’ bowls"),
        ("en", "I cannot, and I dont wanna", "I can not , and I do nt wan na"),
        ("en", "O'Neil paid $1,200.50 (5%) at 9:30am", "O'Neil paid $ 1,200.50 ( 5 % ) at 9:30 am"),
        ("en", "Dr. Li of AT&T left the U.S.", "Dr. Li of AT&T left the U.S ."),
        (
            "en",
            "See <https://x.org/a_(b)?c=1>, a.b@x.org.",
            "See < https://x.org/a_(b)?c=1 > , a.b@x.org .",
        ),
        ("en", "No. 5 said no.", "No. 5 said no ."),
        ("en", "Wait...what?! :-)", "Wait ... what ?! :-)"),
        ("en", "Hi👩‍👩‍👧👍🏽🇫🇷🇩🇪!", "Hi 👩‍👩‍👧 👍🏽 🇫🇷 🇩🇪 !"),
        ("en", "\ufeffShe so\u200bld does\u00adn't.", "\ufeffShe so\u200bld does\u00ad n't ."),
        ("de", "Am 3. Mai geht's z.B. zum US-Chef.", "Am 3. Mai geht 's z.B. zum US - Chef ."),
        (
            "fr",
            "L’a-t-il dit aujourd'hui au grand-père ?",
            "L’ a -t-il dit aujourd'hui au grand-père ?",
        ),
        ("fr", "Donne-le-moi au rendez-vous", "Donne -le -moi au rendez-vous"),
        ("es", "¿Quiere dármelo Carlos por suerte?", "¿ Quiere dár me lo Carlos por suerte ?"),
        ("es", "Parte del grupo sigue mirándola", "Parte del grupo sigue mirándo la"),
        ("zh", "玛丽买了一本书。", "玛丽 买 了 一 本 书 。"),
        ("zh-TW", "他們買了3台iPhone。", "他們 買 了 3 台 iPhone 。"),
        ("ja", "猫がネズミを追いかけました。", "猫 が ネズミ を 追いかけました 。"),
        ("th", "แมวไล่จับหนู", "แมว ไล่ จับ หนู"),
        ("hi", "राम ने किताब खरीदी।", "राम ने किताब खरीदी ।"),
        ("it", "Il dott. Neri dell'anno", "Il dott. Neri dell' anno"),
    ],
)
def test_words(lang, text, words):
    assert tokenize(text, lang).words == words.split(" ")


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "Mr. J. Smith joined the U.S. Army. |He left the U.S. |Then he wrote."),
        ("en", '"Why?" Ann asked. |"Go home." |She went (at last.) |Fine! 😀 |Bye'),
        ("en", "She sold figs, jam, etc. |Bo bought them at 5 p.m. on Monday."),
        ("en", "i was late. |it rained.|The bus broke down."),
        ("en", "It is old.[1][2] |It leaks."),
        ("en", "A title\r\n\r\n|The text\r\ngoes on."),
        ("en", "Results\n|Sales of the new kettle rose by a third in the spring."),
        ("en", "Buy these:\n|- red figs\n|- jam\n\n|1. Wash them.\n|2. Eat them."),
        ("en", "Yesterday I met\nJohn in town."),
        ("de", "Er kam am 3. Oktober bzw. später. |„Gut.“ |Sie ging."),
        ("fr", "M. Roux est là. |« Viens ! » |Il part."),
        ("es", "La Sra. Gil vive en EE. UU. desde mayo. |¿Y tú? |¡Aquí!"),
        ("zh", "“好！”他说。|她走了。|“再见。”|天黑了"),
        ("ja", "「行こう。」と彼は言った。|雨だ。"),
        ("hi", "राम आया। |वह गया।"),
        ("ar", "هل قرأته؟ |نعم."),
    ],
)
def test_sentences(lang, marked):
    found = segment(marked.replace("|", ""), lang)
    assert [sentence.text for sentence in found] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("width", [32, 45, 60, 72, 80])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_wrapping_changes_nothing(width, ending):
    text = (
        "When the ferry reached Port Ellen, Captain Mary Shaw told Dr. Reid that I had sold 40 "
        "crates to Northern Fish Ltd. in March. He laughed. Nobody on Islay or Jura believed her, "
        "and The Herald printed nothing until Friday."
    )
    wrapped = ending.join(textwrap.wrap(text, width))
    assert [s.words for s in segment(wrapped, "en")] == [s.words for s in segment(text, "en")]


def test_combining_marks_stay_on_their_letters():
    text = "Zoë’s café-bar closed. Él se fue."
    decomposed = segment(unicodedata.normalize("NFD", text), "en")
    composed = [[unicodedata.normalize("NFC", word) for word in s.words] for s in decomposed]
    assert composed == [sentence.words for sentence in segment(text, "en")]


@pytest.mark.parametrize("lang", ["en", "de", "fr", "es", "zh", "ja", "th", "ru", None])
def test_any_text_is_covered_exactly(lang):
    pieces = [
        *" \t\n\r\x0c\x1c\x00\xa0\u3000\u200b\u200d\ufeff\u0301\ufe0f\ud800.,!?'’\"-_/@:()[]«»。"
    ]
    pieces += [
        "a",
        "The",
        "n't",
        "l'",
        "-il",
        "U.S",
        "3",
        "http://",
        "😀",
        "🇫",
        "的",
        "𠮷",
        "ม",
        "ั",
    ]
    pieces += ["が", "darlo", "Dr", "[1]", "İ", "ß", " ", " ", ". "]
    generator = random.Random(0)
    for _ in range(400):
        text = "".join(generator.choices(pieces, k=generator.randrange(25)))
        sentences, end = segment(text, lang), 0
        for sentence in sentences:
            assert sentence.span_text(0, len(sentence.words)) == sentence.text
            assert text.startswith(sentence.text, sentence.text_start)
            for word, (start, stop) in zip(sentence.words, sentence.offsets, strict=True):
                assert start >= end and text[start:stop] == word and word.split() == [word]
                end = stop
        assert "".join(w for s in sentences for w in s.words) == "".join(text.split())


def test_blank_text_has_no_sentences():
    assert segment("") == segment(" \r\n\t") == []
    assert tokenize(" ", "en").words == []


def test_unpunctuated_text_is_cut_and_kept():
    sentences = segment("and so on " * LONGEST_SENTENCE, "en")
    assert [len(sentence.words) for sentence in sentences] == [LONGEST_SENTENCE] * 3


def test_own_words_are_kept():
    words = ["Jo", "can't", "e-mail", "New York", "."]
    sentence = from_words(words)
    assert (sentence.words, sentence.lang) == (words, "en")
    assert [sentence.text[start:end] for start, end in sentence.offsets] == words
    assert from_words(["a", "a", "."], "en", " a  a.").offsets == [(1, 2), (4, 5), (5, 6)]


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        (["a", 3], None, "Word 1"),
        (["a", ""], None, "Word 1"),
        ("a b", None, "one string"),
        (["b"], "a", "not in the text"),
    ],
)
def test_bad_words_are_refused(words, text, message):
    with pytest.raises(SrlError, match=message):
        from_words(words, "en", text)


def test_no_heavy_library_is_imported():
    code = "import sys, hf_srl.text as t; t.segment('Ada swam.'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
