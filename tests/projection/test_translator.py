import copy
from types import SimpleNamespace

import pytest

from hf_srl.annotation import Sentence
from hf_srl.errors import SrlError
from hf_srl.projection import Translator
from hf_srl.projection.corpus_translator import CorpusTranslator
from hf_srl.projection.prompts import Prompt, default_translator, find_prompt
from hf_srl.projection.spelling import GAP, fill_gaps, typeset
from hf_srl.text import tokenize


@pytest.mark.parametrize("lang", ["de", "fr"])
def test_what_t5_cannot_spell_comes_through(t5, lang):
    texts = {
        "Zoë Muñoz sold the house in São Paulo.": ["Zoë Muñoz", "São Paulo"],
        "He lives in 北京 and loves it 😀😀.": ["北京", "😀😀"],
        "See https://example.org/a_b?x=1 or ask jo@example.com.": ["/a_b?x=1", "jo@example.com"],
        "The room has 50 m² and a {large} window.": ["m²", "{", "}"],
        "x < 3": ["<"],
    }
    for wanted, translation in zip(texts.values(), t5[lang].translate(texts), strict=True):
        assert all(part in translation for part in wanted), translation


def test_letters_that_t5_cannot_write_are_restored(t5):
    (german,) = t5["de"].translate(["The doctors live in Austria."])
    assert "Ärzte" in german and "Österreich" in german
    assert "Noël" in next(t5["fr"].translate(["We meet at Christmas."]))
    assert fill_gaps(f"{GAP}nderungsantragsflut", "de") == "Änderungsantragsflut"
    assert fill_gaps(f"zq{GAP}x", "fr") is None


def test_french_gets_one_style_of_marks():
    mixed = 'L\'ami dit "oui", l’autre «non».'
    assert typeset(mixed, "fr") == "L’ami dit « oui », l’autre « non »."
    assert typeset('un écran de 15"', "fr") == 'un écran de 15"'
    assert typeset(mixed, "de") == mixed


def test_no_sentence_and_no_end_of_a_long_one_is_lost(t5):
    long = "The crew loaded " + "boxes of qzx-417b, " * 30 + "and Mia signed the form."
    texts = ["", "Ada swam. Bo ran. Kim slept.", long, "12:30"]
    blank, several, translation, number = t5["de"].translate(texts)
    assert (blank, number) == ("", "12:30")
    assert all(name in several for name in ("Ada", "Bo", "Kim"))
    assert "Mia" in translation and translation.count("417") >= 25


@pytest.mark.parametrize("fault", ["endless", "short"])
def test_a_failed_sentence_is_translated_in_parts(t5, fault):
    translator = copy.copy(t5["de"])
    skip = len(translator.tokenizer(translator.prompt.prefix.strip())["input_ids"]) - 1

    def echo_short_rows(rows, **_):
        failed = None if fault == "endless" else translator.tokenizer("The")["input_ids"]
        return [row[skip:] if len(row) < skip + 13 else failed for row in rows]

    translator.generator = echo_short_rows
    text = "The committee met on Monday morning, and the minister left the city that evening."
    assert list(translator.translate([text])) == [text]


def test_a_translation_does_not_depend_on_its_batch_mates(t5, public_data):
    news = public_data / "parallel/ntrex/newstest2019-src.eng.txt"
    lines = news.read_text(encoding="utf-8").splitlines()[500:524]
    translator = t5["de"]
    together = list(translator.translate(lines))
    assert together[::2] == list(translator.translate(lines[::2]))


def test_an_invented_review_is_caught_and_translated_again(t5, projector):
    carrier = CorpusTranslator(t5["de"].model)
    carrier.projector = projector
    text = "Great service and friendly staff, but the pizza was cold."
    assert "Pizza" not in next(t5["de"].translate([text]))
    (result,) = carrier.translate([tokenize(text, "en")])
    assert "Pizza" in result.text and "hotel" not in result.text.lower()
    assert '"' not in result.text


def test_a_treebanks_words_are_joined_as_people_write_them(monkeypatch):
    carrier, seen = CorpusTranslator(), []
    fake = SimpleNamespace(translate=lambda texts, _: [seen.append(t) or "" for t in texts])
    monkeypatch.setattr(carrier, "translator", lambda *_: fake)
    words = "`` I do n't know , '' Jo 's aunt -LRB- 80 -RRB- said ."
    list(carrier.translate([Sentence(words.split())]))
    assert seen == ["\"I don't know,\" Jo's aunt (80) said."]


@pytest.mark.parametrize(("runtime", "beams"), [("int8", 1), ("int8", 3), ("fp32", 1)])
def test_marian_runs_on_both_engines(tiny_marian, runtime, beams):
    translator = Translator("es", tiny_marian, runtime=runtime, device="cpu")
    texts = ["Ada swam. The dog swam.", "The cat chased the mouse."]
    expected = ["Ada nado. El perro nado.", "El gato cazo al raton."]
    assert list(translator.translate(texts, beams)) == expected


def test_a_translator_is_refused_for_a_language_that_it_lacks(tiny_marian, tiny_encoder, t5):
    for lang, model in (("it", tiny_marian), ("es", t5["de"].model)):
        with pytest.raises(SrlError, match=f"does not translate 'en' into '{lang}'"):
            Translator(lang, model)
    with pytest.raises(SrlError, match="is no translator"):
        Translator("de", tiny_encoder)
    with pytest.raises(SrlError, match="in 'en' already"):
        Translator("en")


def test_a_missing_default_translator_is_named(hub):
    assert default_translator("en", "zh-TW") == "Helsinki-NLP/opus-mt-en-zh"
    with pytest.raises(SrlError, match=r"opus-mt-en-sw.*--translator"):
        Translator("sw")


def test_each_family_is_told_the_languages_in_its_own_way():
    def prompt(kind, lang, **tokenizer):
        config = SimpleNamespace(model_type=kind)
        return find_prompt("model", config, SimpleNamespace(**tokenizer), "en", lang)

    tags = [">>cmn<<", ">>cmn_Hans<<", ">>cmn_Hant<<", ">>yue_Hant<<"]
    assert prompt("marian", "zh", supported_language_codes=tags).prefix == ">>cmn_Hans<< "
    assert prompt("marian", "zh-TW", supported_language_codes=tags).prefix == ">>cmn_Hant<< "
    nllb = {"<s>": 0, "eng_Latn": 7, "deu_Latn": 8}
    assert prompt("m2m_100", "de", src_lang="", get_added_vocab=lambda: nllb) == Prompt(
        "", "eng_Latn", 8
    )
    mbart = {"en_XX": 4, "de_DE": 5}
    assert prompt("mbart", "de", src_lang="", lang_code_to_id=mbart) == Prompt("", "en_XX", 5)
