"""A session's anonymous events join the user who logs in."""

from itertools import permutations

import pytest

from tests.support import START, order_of, search_and_clicks

IDS = list("abcde")
ANONYMOUS = search_and_clicks("s1", "q", IDS, ["e"], session="x")


def login(user, time=START + 5000):
    return {
        "type": "edit",
        "id": user,
        "time": time,
        "user": user,
        "session": "x",
        "action": "log_in",
    }


def first(intently, user, **options):
    return order_of(intently, "q", IDS, user=user, **options)[0]


@pytest.mark.parametrize("events", list(permutations([*ANONYMOUS, login("ada")])))
def test_the_order_of_arrival_does_not_matter(intently, events):
    for event in events:
        first(intently, "ada")  # so that the profile has to catch up
        assert intently.record(event).accepted == 1
    assert first(intently, "ada") == "e"
    assert intently.record(events).duplicates == 3


def test_the_first_search_with_both_already_knows_the_session(intently):
    intently.record(ANONYMOUS)
    reply = intently.rank([{"id": key} for key in IDS], query="q", user="ada", session="x")
    assert reply.results[0].id == "e"


def test_on_a_shared_computer_each_user_takes_what_led_up_to_their_login(intently):
    later = search_and_clicks("s2", "q", IDS, ["d"], START + 9000, session="x")
    intently.record([*ANONYMOUS, login("ada"), *later])
    assert order_of(intently, "q", IDS, user="ada")[:2] == ["e", "a"]
    intently.record(login("bob", START + 20_000))
    assert order_of(intently, "q", IDS, user="bob")[:2] == ["d", "a"]


def test_a_visitors_reset_holds_for_their_own_clicks_and_spares_the_users(intently):
    own = search_and_clicks("s0", "q", IDS, ["c"], START - 9000, user="ada")
    reset = {"type": "edit", "id": "r", "time": START + 2000, "session": "x", "action": "reset"}
    block = reset | {
        "id": "b",
        "time": START + 3000,
        "action": "set_site",
        "site": "x.org",
        "rule": "block",
    }
    intently.record([*own, *ANONYMOUS, reset, block, login("ada")])
    assert order_of(intently, "q", IDS, user="ada")[:2] == ["c", "a"]
    assert intently.profile("ada").sites == {"x.org": "block"}


def test_a_bookmark_can_be_taken_back(intently):
    [search] = search_and_clicks(
        "s", "q", [{"id": "a", "title": "Jazz piano chords"}], [], user="ada"
    )
    mark = {"type": "bookmark", "id": "b", "time": START + 1, "search": "s", "result": "a"}
    intently.record(search)
    before = intently.profile("ada", time=START)
    intently.record(mark)
    assert [kept.title for kept in intently.profile("ada", time=START).bookmarks] == [
        "Jazz piano chords"
    ]
    intently.record(mark | {"id": "c", "time": START + 2, "value": 0})
    assert intently.profile("ada", time=START) == before
