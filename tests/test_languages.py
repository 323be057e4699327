"""Lists in other languages than English. All of them are model-written."""

import msgspec
import pytest

from intently.records.events import Result
from intently.text.describe import describe
from intently.text.result_set import ResultSet
from tests.foreign_lists import LISTS, foreign_results
from tests.grouping import teach
from tests.support import sample_results

FITTING_LABELS = {
    "Chinese": ({"苹果公司", "手机"}, {"水果", "维生素"}),
    "Japanese": ({"パソコン"}, {"遺伝子", "実験動物"}),
    "Russian": ({"Грядки", "Урожай", "Репчатый лук"}, {"Стрельба из лука"}),
    "German": ({"König", "Park", "Führungen"}, {"Tür", "Schlüssel", "Zylinder"}),
    "Turkish": ({"Cilt bakımı"}, {"Matematik", "Sayı"}),
    "Hungarian": ({"Számítógép"}, {"Rágcsáló", "Kis rágcsáló"}),
}
MEANINGS = [[f"{meaning}{n}" for n in range(5)] for meaning in "ab"]


def vector_trust(query, results):
    return ResultSet(query, describe(msgspec.convert(results, list[Result]))).vector_trust


def test_the_word_vectors_are_trusted_in_english():
    assert vector_trust("jaguar", sample_results("jaguar")) == 1


@pytest.mark.parametrize("language", LISTS)
def test_the_word_vectors_are_not_trusted_in_other_languages(language):
    assert vector_trust(*foreign_results(language)) < 0.05


@pytest.mark.parametrize("language", LISTS)
def test_meanings_are_grouped_and_named(intently, language):
    query, results = foreign_results(language)
    goals = intently.rank(results, query=query).goals
    assert [goal.results for goal in goals] == MEANINGS
    for goal, fitting in zip(goals, FITTING_LABELS[language], strict=True):
        assert goal.label in fitting


@pytest.mark.parametrize("language", LISTS)
def test_one_meaning_gets_no_groups(intently, language):
    query, results = foreign_results(language)
    assert intently.rank(results[::2], query=query).goals == []


@pytest.mark.parametrize("language", LISTS)
def test_clicks_put_the_wanted_meaning_first(intently, language):
    query, results = foreign_results(language)
    teach(intently, query, [["b0", "b2"], ["b1", "b3"], ["b2", "b4"]] * 5, results)
    goals = intently.rank(results, query=query).goals
    assert [sorted(goal.results) for goal in goals] == MEANINGS[::-1]


@pytest.mark.parametrize(
    ("language", "words", "fragments"),
    [
        ("Chinese", {"苹果公司", "维生素", "营养价值"}, {"果公", "生素", "养价值"}),
        ("Japanese", {"パソコン", "ボタン", "遺伝子"}, {"コン", "タン", "験動物"}),
    ],
)
def test_keywords_without_spaces_are_whole_words(intently, language, words, fragments):
    query, results = foreign_results(language)
    found = {word for goal in intently.rank(results, query=query).goals for word in goal.keywords}
    assert words <= found
    assert not fragments & found
