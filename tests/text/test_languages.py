import pytest
import stopwordsiso
from hypothesis import given
from hypothesis import strategies as st

from tests.support.helpers import corpus_of
from webst_core import WebSelfTrainingClassifier
from webst_core.corpus.from_table import corpus_from_table
from webst_core.events import ignore
from webst_core.pipeline.planning import plan_queries
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import open_source
from webst_core.sources.source import Search
from webst_core.tables.columns import Columns
from webst_core.tables.table import Table
from webst_core.text.language import detect_language
from webst_core.text.language_codes import LANGUAGES
from webst_core.text.tokens import stop_words, terms_of, words_of

# Model-written: a text on a flood, one on football, a word of the first, and a new text like it.
TEXTS = {
    "zh": ("暴雨之后河流的洪水淹没了村庄", "球队在足球比赛中赢得了冠军", "洪水", "洪水冲毁了桥梁"),
    "ja": ("大雨で川の洪水が村を襲いました", "チームはサッカーの試合で優勝しました", "洪水", "洪水で橋が流された"),
    "hi": ("भारी बारिश के बाद नदी में बाढ़ आ गई", "टीम ने फुटबॉल का मैच जीत लिया है", "बारिश", "बारिश से बाढ आई"),
    "ar": ("غمرت الفيضانات القرية بعد الأمطار الغزيرة", "فاز الفريق في مباراة كرة القدم", "الفيضانات", "والفيضان دمر الجسر"),
    "tr": ("ŞİDDETLİ YAĞMURDAN SONRA IRMAK TAŞTI", "Takım futbol maçını büyük farkla kazandı", "ırmak", "Irmaklar taşıyor"),
}  # fmt: skip


@pytest.mark.parametrize("language", TEXTS)
def test_a_language_is_detected_split_searched_and_learned(language, tmp_path):
    flood, football, word, new = TEXTS[language]
    assert detect_language([flood, football]) == language
    assert word in words_of(flood, language)
    corpus = corpus_of([(flood, "1"), (football, "2")], language)
    asked = {
        w for query in plan_queries(corpus, Settings(), None).queries["1"] for w in query.words
    }
    assert word in asked and not asked & stop_words(language)
    (tmp_path / "web.txt").write_text(f"{flood}\n{football}", encoding="utf-8")
    hits = open_source(str(tmp_path / "web.txt"), language).search(Search((word,), 10), ignore).hits
    assert [hit.text for hit in hits] == [flood]
    classifier = WebSelfTrainingClassifier(source="none", encoder="none").fit(
        [flood, football], [1, 2]
    )
    assert classifier.predict_proba([new])[0, 0] > 0.6


@pytest.mark.parametrize(
    "language, written, plain",
    [
        ("tr", "İSTANBUL ISPARTA", "istanbul ısparta"),
        ("en", "İstanbul ﬁre", "istanbul fire"),
        ("ar", "أَحْمَد كتــاب إسلام", "احمد كتاب اسلام"),
        ("hi", "ज़्यादा हँसी क्\u200dया", "ज्यादा हंसी क्या"),
        ("ja", "ｶﾀｶﾅ ＡＢＣ", "カタカナ abc"),
    ],
)
def test_spellings_of_one_word_fold_together(language, written, plain):
    assert words_of(written, language) == plain.split()


@given(st.text(st.characters(max_codepoint=127)))
def test_the_shortcut_for_ascii_cuts_as_any_text_is_cut(text):
    for cut in (words_of, terms_of):
        assert [*cut(text), "é"] == cut(f"{text} é")


def test_every_language_has_a_name_and_stop_words():
    assert set(LANGUAGES) == stopwordsiso.langs()


def test_names_of_species_do_not_make_a_list_latin():
    species = ["Quercus robur", "Vulpes vulpes", "Bellis perennis", "Passer domesticus"]
    prose = ["Agricola in agro laborat, et filia eius aquam ad villam portat, sed non cantat."]
    assert (detect_language(species), detect_language(prose)) == ("en", "la")


@pytest.mark.parametrize(
    "names, language",
    [
        ("banana mango papaya kiwi potato broccoli zucchini okra", "en"),
        ("manzana naranja plátano fresa zanahoria lechuga cebolla pimiento", "es"),
    ],
)
def test_a_few_names_are_english_unless_they_are_plainly_not(names, language):
    table = Table(name="a", columns=["text"], rows=[[name] for name in names.split()])
    corpus = corpus_from_table(table, Columns())
    assert corpus.language == language
    assert ("read as English" in corpus.notes[-1]) == (language == "en")
