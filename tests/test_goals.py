"""The default method: groups from text, sharpened by clicks."""

from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.grouping import ids_of, meanings, teach, titled
from tests.support import sample_results
from tests.texts import any_text

WORDS = ["amazon", "apple", "cell", "jaguar", "java", "mercury", "mouse", "python"]


def goals_of(intently, word, results=None, **options):
    return intently.rank(results or sample_results(word), query=word, record=False, **options).goals


def sessions_wanting(*wanted):
    """In each session, every one of its wanted results has an even chance of a click."""
    rng = Random(0)
    return [[key for key in keys if rng.random() < 0.5] for keys in wanted]


CARS, CATS, CONSOLES = (ids_of("jaguar", meaning) for meaning in ("car", "cat", "console"))


@pytest.mark.parametrize("word", WORDS)
def test_a_new_installation_groups_by_meaning_and_keeps_the_order(intently, word):
    results = sample_results(word)
    reply = intently.rank(results, query=word)
    assert sorted(meanings(reply.goals)) == sorted({r["id"].split("-")[1] for r in results})
    assert sorted(key for goal in reply.goals for key in goal.results) == sorted(
        r["id"] for r in results
    )
    assert [result.id for result in reply.results] == [r["id"] for r in results]
    shares = [goal.share for goal in reply.goals]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == approx(1, abs=0.001)


@pytest.mark.parametrize("word", ["photosynthesis", "sourdough"])
def test_one_meaning_gets_no_groups(intently, word):
    assert goals_of(intently, word) == []
    teach(intently, word, sessions_wanting(*[[r["id"] for r in sample_results(word)]] * 60))
    assert goals_of(intently, word) == []


def test_clicks_change_the_shares(intently):
    assert meanings(goals_of(intently, "jaguar")) == ["car", "cat", "console"]
    teach(intently, "jaguar", sessions_wanting(*[CONSOLES] * 70, *[CATS] * 30))
    goals = goals_of(intently, "jaguar")
    assert meanings(goals) == ["console", "cat", "car"]
    assert [goal.share for goal in goals] == approx([0.7, 0.3, 0], abs=0.03)


def test_clicks_merge_groups_that_the_same_people_want(intently):
    teach(intently, "jaguar", sessions_wanting(*[CARS + CONSOLES, CATS] * 100))
    assert sorted(meanings(goals_of(intently, "jaguar"))) == ["car+console", "cat"]


def test_clicks_split_a_loose_group_that_different_people_want(intently):
    for_sale = [
        "Used car dealer prices",
        "Dealer offers and prices",
        "Car prices and finance",
        "Dealer finance offers",
    ]
    repairs = [
        "Car engine repair",
        "Engine repair manual",
        "Engine parts manual",
        "Car repair parts",
    ]
    results = [
        {"id": f"jaguar-{meaning}-{n}", "title": title}
        for n, pair in enumerate(zip(for_sale, repairs, strict=True))
        for meaning, title in zip(["sale", "repair"], pair, strict=True)
    ] + [result for result in sample_results("jaguar") if result["id"] in CATS]
    assert sorted(meanings(goals_of(intently, "jaguar", results))) == ["cat", "repair+sale"]
    ids = [result["id"] for result in results]
    teach(intently, "jaguar", sessions_wanting(*[ids[:8:2], ids[1:8:2], CATS] * 60), results)
    assert sorted(meanings(goals_of(intently, "jaguar", results))) == ["cat", "repair", "sale"]


def test_single_clicks_do_not_break_up_a_meaning(intently):
    teach(intently, "jaguar", [[key] for key in (CARS + CATS + CONSOLES) * 10])
    goals = goals_of(intently, "jaguar")
    assert meanings(goals) == ["car", "cat", "console"]
    assert [len(goal.results) for goal in goals] == [8, 7, 5]


def test_learned_goals_apply_to_results_never_shown_before(intently):
    shown, unseen = sample_results("jaguar")[:9], sample_results("jaguar")[9:]
    teach(intently, "jaguar", sessions_wanting(*[CONSOLES[:3]] * 40, *[CATS[:3]] * 10), shown)
    goals = goals_of(intently, "jaguar", unseen)
    assert meanings(goals) == ["console", "cat", "car"]
    assert goals[0].share == approx(0.75, abs=0.08)


def test_learned_goals_apply_to_other_spellings_but_not_other_contexts(intently):
    teach(intently, "jaguar", sessions_wanting(*[CONSOLES] * 20))
    results = sample_results("jaguar")
    assert meanings(goals_of(intently, "  JAGUAR ", results))[0] == "console"
    assert meanings(goals_of(intently, "jaguar", context="images"))[0] == "car"


def test_a_query_with_punctuation_is_learned_like_any_other(intently):
    query, results = "R/C boats: 1/10 scale", sample_results("jaguar")
    teach(intently, query, sessions_wanting(*[CONSOLES] * 20), results)
    assert meanings(goals_of(intently, query, results))[0] == "console"


def test_one_person_alone_changes_no_goal(intently):
    before = goals_of(intently, "jaguar")
    teach(intently, "jaguar", sessions_wanting(*[CONSOLES] * 50), user="eager")
    assert goals_of(intently, "jaguar") == before


def test_there_are_ten_goals_at_most_and_no_result_is_in_two(intently):
    results = [result for word in WORDS for result in sample_results(word)]
    goals = goals_of(intently, "things", results)
    grouped = [key for goal in goals for key in goal.results]
    assert len(goals) == 10
    assert len(grouped) == len(set(grouped))


def test_a_thousand_results_are_grouped_by_meaning(intently):
    rng, words = Random(0), {}
    for result in sample_results("jaguar"):
        words.setdefault(result["id"].split("-")[1], []).extend(result["snippet"].split())
    results = [
        {"id": f"jaguar-{meaning}-{n}", "snippet": " ".join(rng.sample(words[meaning], 30))}
        for n, meaning in enumerate(["car", "car", "cat", "console"] * 250)
    ]
    goals = goals_of(intently, "jaguar", results)
    assert meanings(goals) == ["car", "cat", "console"]
    assert [len(goal.results) for goal in goals] == approx([500, 250, 250], abs=5)


def test_a_site_s_name_in_every_title_changes_nothing(intently):
    plain = sample_results("jaguar")
    results = [r | {"title": r["title"] + " - Northwind Field Guide"} for r in plain]
    goals = goals_of(intently, "jaguar", results)
    assert [goal.label for goal in goals] == ["Car", "Big cat", "Atari Jaguar"]
    teach(intently, "jaguar", sessions_wanting(*[CONSOLES] * 20, *[CATS] * 10), results)
    assert meanings(goals_of(intently, "jaguar", results)) == ["console", "cat", "car"]


def test_a_repeated_id_is_grouped_once(intently):
    goals = goals_of(intently, "jaguar", sample_results("jaguar") * 2)
    assert [len(goal.results) for goal in goals] == [8, 7, 5]


@pytest.mark.parametrize("query", [None, "", "?!", "the"])
def test_a_query_with_no_words_still_gets_groups(intently, query):
    results = [r for r in sample_results("jaguar") if r["id"] in CATS]
    results += sample_results("sourdough")
    assert sorted(meanings(goals_of(intently, query, results))) == ["bread", "cat"]


@pytest.mark.parametrize(
    "results",
    [
        pytest.param([], id="no results"),
        pytest.param(titled("Jaguar cars"), id="one result"),
        pytest.param(titled(*[""] * 8), id="no text"),
        pytest.param(titled(*["Jaguar", "jaguars", "The JAGUAR!"] * 4), id="only the query"),
        pytest.param(titled(*["...", "the", "🙂"] * 4), id="no subject"),
        pytest.param(titled(*["Jaguar cars"] * 12), id="all alike"),
    ],
)
def test_a_list_with_nothing_to_group_is_still_ranked(intently, results):
    reply = intently.rank(results, query="jaguar")
    assert reply.goals == []
    assert [result.id for result in reply.results] == [result["id"] for result in results]


def test_results_without_text_join_no_group(intently):
    goals = goals_of(intently, "jaguar", titled("", "", "") + sample_results("jaguar"))
    assert sorted(key for goal in goals for key in goal.results) == sorted(CARS + CATS + CONSOLES)


def test_a_title_sent_as_a_list_is_read_as_text(intently):
    results = titled(*[["Big cat", "rainforest"], ["Luxury car", "engine"]] * 3)
    goals = goals_of(intently, "jaguar", results)
    assert [goal.results for goal in goals] == [["0", "2", "4"], ["1", "3", "5"]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(any_text, st.lists(st.tuples(any_text, any_text), max_size=4))
def test_any_text_can_be_ranked(intently, query, texts):
    results = [{"id": str(n), "title": a, "snippet": b} for n, (a, b) in enumerate(texts * 2)]
    reply = intently.rank(results, query=query, record=False)
    assert len(reply.results) == len(results)
    assert len({goal.label.casefold() for goal in reply.goals}) == len(reply.goals)


def test_clicks_split_a_group_that_text_cannot_tell_apart(intently):
    teach(intently, "jaguar", sessions_wanting(*[CARS[::2], CARS[1::2], CATS] * 100))
    groups = [sorted(goal.results) for goal in goals_of(intently, "jaguar")]
    assert CARS[::2] in groups
    assert CARS[1::2] in groups
