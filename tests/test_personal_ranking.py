import pytest

from intently import InputError
from tests.people import (
    CODE,
    DAY,
    ENGINE_ORDER,
    JAVA,
    MINUTE,
    PYTHON,
    SOON,
    edits,
    event,
    ids,
    java,
    meanings,
    reads_code,
    reads_travel,
    reasons,
    searches,
    tell,
    topics,
)
from tests.support import SAMPLE_CORPUS, START, order_of, search_and_clicks


def test_three_clicks_lift_the_language_on_the_next_search_for_that_user_only(intently):
    search = intently.rank(PYTHON, query="python", user="ann").search
    tell(intently, *({"type": "click", "id": key, "search": search, "result": key} for key in CODE))

    reply = intently.rank(JAVA, query="java", user="ann")
    assert meanings(reply)[:3] == ["language"] * 3
    assert "language" in reply.goals[0].results[0]
    for other in ({"user": "bob"}, {"session": "ann"}, {}):
        assert ids(intently.rank(JAVA, query="java", **other)) == ENGINE_ORDER


def test_a_search_of_the_index_is_personal_too(intently):
    intently.index(SAMPLE_CORPUS)
    reads_code(intently)
    reads_travel(intently, user="tom")
    for user, meaning in (("ann", "language"), ("tom", "island")):
        assert meanings(intently.search("java", user=user, time=SOON))[:2] == [meaning] * 2


@pytest.mark.parametrize("time", [SOON, START + 5 * DAY], ids=["at once", "days later"])
def test_a_programmer_and_a_traveller_each_get_their_meaning_and_still_see_others(intently, time):
    reads_code(intently)
    reads_travel(intently, user="tom")
    for user, meaning, listed in (("ann", "language", JAVA), ("tom", "island", JAVA[::-1])):
        found = meanings(java(intently, user, time, results=listed))
        assert found[:2] == [meaning] * 2
        assert found[:10].count(meaning) <= 8


def test_a_change_of_interest_shows_within_one_session(intently):
    for day in range(10):
        reads_code(intently, START + day * DAY)
    today = START + 10 * DAY
    assert meanings(java(intently, time=today))[0] == "language"
    reads_travel(intently, today)
    assert meanings(java(intently, time=today + MINUTE))[0] == "island"
    assert meanings(java(intently, time=today + DAY))[0] == "language"


def test_a_request_can_switch_personalisation_off_but_a_block_holds(intently):
    reads_code(intently)
    searches(intently, "java", JAVA, ["java-coffee-3"])
    edits(intently, "set_site", site="language.example", rule="pin")
    reply = java(intently, personalize=False)
    assert ids(reply) == ENGINE_ORDER
    assert not any(result.why for result in reply.results)
    edits(intently, "set_site", site="island.example", rule="block")
    assert ids(java(intently, personalize=False)) == ENGINE_ORDER[6:]


def test_navigational_queries_are_left_alone(intently):
    for n in range(20):
        searches(intently, "java", JAVA, ENGINE_ORDER[:1], user=f"u{n}")
    intently.learn()
    reads_code(intently)
    assert java(intently).kind == "navigational"
    assert java(intently).results == java(intently, "nobody").results
    assert ids(java(intently, query="www.java.com")) == ENGINE_ORDER


def test_an_unknown_user_on_an_unknown_query_gets_exactly_the_engines_order(intently):
    for n in range(10):
        reads_code(intently, user=f"u{n}")
        edits(intently, "set_affinities", user=f"u{n}", affinities={"Computers": 1})
    intently.learn()
    reply = java(intently, "nobody")
    assert ids(reply) == ENGINE_ORDER
    assert not any(result.why for result in reply.results)


def test_a_thousand_clicks_by_one_user_move_the_crowd_no_more_than_three_would(intently):
    listed = list("abcdefghij")
    for query, fans in (("few", ["x", "y", "z"]), ("many", ["fan"] * 1000)):
        people = [(f"u{n}", "abc"[n % 3]) for n in range(12)] + [(fan, "j") for fan in fans]
        intently.record(
            told
            for n, (user, key) in enumerate(people)
            for told in search_and_clicks(f"{query}{n}", query, listed, key, START - n, user=user)
        )
    intently.learn()
    few, many = (order_of(intently, query, listed).index("j") for query in ("few", "many"))
    assert 3 <= few <= many


def test_each_result_has_its_original_rank_a_probability_and_a_score_that_never_rises(intently):
    reads_code(intently)
    searches(intently, "java", JAVA, ["java-island-5"])
    edits(intently, "set_site", site="coffee.example", rule="pin")
    results = java(intently).results
    assert [ENGINE_ORDER[r.original_rank - 1] for r in results] == [r.id for r in results]
    assert all(0 <= r.relevance <= 1 for r in results)
    assert [r.score for r in results] == sorted((r.score for r in results), reverse=True)
    assert [r.why[0].signal for r in results[:6]] == ["pin"] * 5 + ["repeat"]


def test_why_tells_this_session_from_a_lasting_interest(intently):
    reads_code(intently)
    assert java(intently).results[0].why[0].signal == "session"
    later = java(intently, time=START + DAY)
    assert later.results[0].why[0].text == "Fits your interest in Programming"
    assert "session" not in {why.signal for result in later.results for why in result.why}


def test_why_names_the_topic_that_the_person_named(intently):
    edits(intently, "set_affinities", affinities={"Computers": 1})
    edits(intently, "set_topic", user="bob", topic="Recreation", value=1)
    assert java(intently).results[0].why[0].text == "You said that you are interested in Computers"
    reply = java(intently, "bob")
    assert {why.text for r in reply.results for why in r.why if why.signal == "stated"} == {
        "You said that you are interested in Recreation"
    }


def test_anyone_can_rank_as_a_group(intently):
    reply = java(intently, None, as_group="computers")
    assert meanings(reply)[:3] == ["language"] * 3
    assert reply.results[0].why[0].text == "For people interested in Computers"
    with pytest.raises(InputError, match=r"`as_group`.*Did you mean 'Computers'"):
        java(intently, as_group="Computer")


def test_a_group_learns_from_its_members_thumbs(intently):
    for user in ("a", "b", "c", "d", "e", "f"):
        edits(intently, "set_affinities", user=user, affinities={"Sports": 1})
        intently.rate(user, searches(intently, "python", PYTHON, user=user), CODE[2], 1)
    edits(intently, "set_affinities", affinities={"Sports": 1})
    assert ids(java(intently)) == ids(java(intently, None, as_group="Sports")) == ENGINE_ORDER

    intently.learn()
    assert meanings(java(intently, None, as_group="Sports"))[0] == "language"
    reply = java(intently)
    assert ids(reply).index("java-language-1") < 5
    assert reasons(reply, "java-language-1") == ["People who share your interests liked this topic"]
    assert ids(java(intently, "outsider")) == ENGINE_ORDER


def test_empty_lists_single_results_and_duplicate_ids_are_ranked(intently):
    reads_code(intently)
    assert java(intently, results=[]).results == []
    assert ids(java(intently, results=JAVA[:1])) == ENGINE_ORDER[:1]
    twice = java(intently, results=JAVA + JAVA)
    assert sorted(result.original_rank for result in twice.results) == list(range(1, 39))
    assert meanings(twice)[0] == "language"


def test_every_result_can_be_blocked(intently):
    reads_code(intently)
    edits(intently, "set_site", site="example", rule="block")
    reply = intently.rank(JAVA, query="java", user="ann", time=SOON)
    assert (reply.results, reply.goals) == ([], [])
    assert intently.learn().searches == 2


@pytest.mark.parametrize(
    ("clicked", "asked", "first"),
    [
        (0, 0, "language"),
        (START, 0, "language"),
        (START, START - DAY, "language"),
        (0, START, "island"),
        (START, 250_000_000_000_000, "island"),
    ],
)
def test_odd_times_give_a_sound_order(intently, clicked, asked, first):
    reads_code(intently, clicked)
    reply = java(intently, time=asked)
    assert meanings(reply)[0] == first
    assert all(0 <= result.relevance <= 1 for result in reply.results)
    assert bool(topics(intently, time=asked)) == (first == "language")


def test_events_from_the_far_future_do_not_wipe_a_profile(intently):
    reads_code(intently)
    before = java(intently)
    reads_travel(intently, 200_000_000_000_000)
    tell(intently, event("edit", 200_000_000_000_000, user="ann", action="reset"))
    assert java(intently) == before
