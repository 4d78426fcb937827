import pytest

from hf_srl.errors import SrlError
from hf_srl.text import detect_language, language_tag, lemmatize, normalise_language, segment


@pytest.mark.parametrize(
    ("code", "language", "tag"),
    [
        ("EN", "en", "en"),
        (" de ", "de", "de"),
        ("zh-TW", "zh", "zh-TW"),
        ("zh_hant", "zh", "zh-Hant"),
        ("pt_BR", "pt", "pt-BR"),
        ("deu", "de", "de"),
        ("cmn", "zh", "zh"),
    ],
)
def test_codes_are_normalised(code, language, tag):
    assert (normalise_language(code), language_tag(code)) == (language, tag)


@pytest.mark.parametrize("code", ["", "xx", "english", "und", "x-mine", "en--", "../de", "é", 3])
def test_nonsense_codes_are_refused(code):
    with pytest.raises(SrlError, match="not a language code"):
        segment("Ada swam.", code)


@pytest.mark.parametrize(
    "text",
    [
        "Ada swam.",
        "Go!",
        "OK",
        "42",
        "😀",
        "Zoë sold jam.",
        "MARIA DIED",
        "See http://le.fr/la/vie",
        "We could kayak tomorrow.",
        "She met 李明 at the station.",
        "Pedro visited Los Angeles.",
        "The crew loaded " + "qzx-417b, " * 150 + "and Mia signed the form.",
    ],
)
def test_short_or_odd_english_is_english(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("de", "Maria kaufte ein Buch."),
        ("fr", "Il l'a vendu hier."),
        ("es", "Compró pan."),
        ("zh", "玛丽买了一本书。"),
        ("zh", "他買了iPhone。"),
        ("ja", "猫がネズミを追いかけた。"),
        ("th", "แมวไล่จับหนู"),
        ("it", "Il gatto ha inseguito un topo nella cucina."),
        ("ru", "Мария купила эту книгу вчера."),
    ],
)
def test_other_languages_are_detected(lang, text):
    assert [sentence.lang for sentence in segment(text)] == [lang]


@pytest.mark.parametrize(
    ("word", "lang", "lemma"),
    [
        ("Swam", "en", "swim"),
        ("CHASED", "EN", "chase"),
        ("left", "en", "leave"),
        ("writing", "en", "write"),
        ("building", "en", "build"),
        ("playing", "en", "play"),
        ("thing", "en", "thing"),
        ("’re", "en", "be"),
        ("so\u200bld", "en", "sell"),
        ("kaufte", "de", "kaufen"),
        ("买", "zh", "买"),
        ("", "en", ""),
    ],
)
def test_lemmas(word, lang, lemma):
    assert lemmatize(word, lang) == lemma


def test_a_sentence_in_another_language_gets_its_own():
    text = (
        "The waiter came over to our table and spoke. L'addition n'est pas encore prête. "
        "We thanked Jean-Luc de la Fontaine. Bon! 玛丽买了一本书。Then we all left the place."
    )
    sentences = segment(text)
    assert [sentence.lang for sentence in sentences] == ["en", "fr", "en", "en", "zh", "en"]
    assert [text[start:end] for start, end in sentences[1].offsets[:2]] == ["L'", "addition"]
    assert {sentence.lang for sentence in segment(text, "en")} == {"en"}
