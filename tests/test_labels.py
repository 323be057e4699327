"""What groups are called."""

import pytest

from tests.grouping import ids_of, teach, titled
from tests.support import sample_results

WORDS = ["amazon", "bank", "bass", "cell", "crane", "java", "mercury", "python", "virus"]


def labels(intently, query, results):
    return [goal.label for goal in intently.rank(results, query=query).goals]


def assert_own_phrases(goals, results):
    text = {r["id"]: f"{r['title']}\n{r['snippet']}".lower() for r in results}
    assert goals
    for goal in goals:
        for phrase in [goal.label, *goal.keywords]:
            assert any(phrase.lower() in text[key] for key in goal.results), phrase


def test_a_goal_has_a_label_keywords_and_a_refined_query(intently):
    _, cat, console = intently.rank(sample_results("jaguar"), query="jaguar").goals
    assert (cat.label, cat.query) == ("Big cat", "jaguar big cat")
    assert (console.label, console.query) == ("Atari Jaguar", "atari jaguar")
    assert {"cat", "prey", "habitat"} <= set(cat.keywords)


@pytest.mark.parametrize("word", WORDS)
def test_labels_are_real_phrases_never_the_query_and_never_twice(intently, word):
    goals = intently.rank(sample_results(word), query=word).goals
    assert_own_phrases(goals, sample_results(word))
    names = [goal.label.lower() for goal in goals]
    assert len({word, word + "s", *names}) == len(names) + 2


def test_learned_goals_are_named_only_from_the_results_of_the_reply(intently):
    teach(intently, "jaguar", [ids_of("jaguar", "console"), ids_of("jaguar", "cat")] * 10)
    results = [r for r in sample_results("jaguar") if "Atari" not in r["title"] + r["snippet"]]
    results += [{"id": key, "title": "Game console", "snippet": ""} for key in "xyz"]
    assert_own_phrases(intently.rank(results, query="jaguar").goals, results)


def test_no_group_is_named_after_a_two_word_query(intently):
    jobs = ["jazz pianist", "goalkeeper", "jazz pianist live", "Carter, goalkeeper"] * 2
    results = titled(*(f"Ada Carter: {job}" for job in jobs))
    assert labels(intently, "Ada Carter", results) == ["Jazz pianist", "Goalkeeper"]


@pytest.mark.parametrize(
    "name", ["Rubik's Cube", "Bausch & Lomb", "New York", "Bank of England", "iPhone"]
)
def test_a_name_is_whole_and_spelled_as_written(intently, name):
    named = [f"{name}: {word}" for word in ("history", "prices", "guide", "facts")]
    assert name in labels(intently, "things", titled(*named, *["Garden snails"] * 3))


def test_an_engine_s_markup_is_not_in_a_label(intently):
    results = titled(*["<b>Fish</b> &amp; chips", "<em>Garden</em> snails"] * 3)
    assert labels(intently, "food", results) == ["Fish & chips", "Garden snails"]
