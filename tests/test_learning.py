from collections import Counter

import pytest

from intently import InputError, Intently
from tests.support import START, order_of, sample_results, search_and_clicks

IDS = list("abcdefghij")


def crowd(choices, query="q", name="s", results=IDS, **about):
    """One search for each choice of clicks. Without a user, each counts as one person."""
    return [
        event
        for n, clicked in enumerate(choices)
        for event in search_and_clicks(f"{name}{n}", query, results, clicked, START + n, **about)
    ]


def learn_from(intently, events):
    assert intently.record(events).rejected == []
    return intently.learn()


def rank(intently, query="q", **options):
    return intently.rank([{"id": key} for key in IDS], query=query, **options)


USUAL = crowd(["a"] * 50 + ["b"] * 30 + ["c"] * 20, name="usual")


def test_a_new_installation_gives_groups_and_the_engines_order(intently):
    results = sample_results("jaguar")
    intently.learn()
    reply = intently.rank(results, query="jaguar")
    assert [found.id for found in reply.results] == [result["id"] for result in results]
    assert len(reply.goals) >= 2
    assert (reply.kind, reply.click_entropy) == (None, None)


def test_results_without_any_text_are_ranked_and_not_grouped(intently):
    reply = intently.rank([{"id": key, "title": "", "snippet": ""} for key in IDS], query="q")
    assert ([found.id for found in reply.results], reply.goals) == (IDS, [])


@pytest.mark.parametrize("query", ["jaguar", "R/C boats: 1/10 scale", "水星", None])
def test_what_the_crowd_prefers_moves_up_after_learning(intently, query):
    intently.record(crowd(["h"] * 30, query))
    assert order_of(intently, query, IDS) == IDS

    summary = intently.learn()
    assert (summary.searches, summary.queries) == (30, 1)
    results = rank(intently, query).results
    assert (results[0].id, results[0].original_rank, results[0].why[0].signal) == ("h", 8, "crowd")
    assert [r.score for r in results] == sorted((r.score for r in results), reverse=True)
    assert order_of(intently, "another query", IDS) == IDS


def test_clicks_that_position_explains_move_nothing(intently):
    learn_from(intently, USUAL)
    assert order_of(intently, "q", IDS) == IDS


def test_case_and_spacing_do_not_part_a_query_but_context_does(intently):
    learn_from(intently, crowd(["h"] * 30, "Big  Cat ", context="images"))
    assert order_of(intently, "big cat", IDS, context="images")[0] == "h"
    assert order_of(intently, "big cat", IDS) == IDS


def test_another_process_sees_what_was_learned(intently):
    assert order_of(intently, "q", IDS) == IDS
    with Intently(intently.installation.folder) as other:
        learn_from(other, crowd(["h"] * 30))
    assert order_of(intently, "q", IDS)[0] == "h"


def test_what_one_person_alone_clicks_reaches_no_one_else(intently):
    learn_from(intently, crowd(["j"] * 1000, user="fan"))
    assert order_of(intently, "q", IDS) == IDS


@pytest.mark.parametrize("choices", [["j"] * 1000, ["j" * 1000]], ids=["searches", "one search"])
def test_a_thousand_clicks_by_one_person_cannot_swing_the_crowd(intently, choices):
    learn_from(intently, USUAL + crowd(choices, user="fan"))
    assert order_of(intently, "q", IDS)[:3] == ["a", "b", "c"]


@pytest.mark.parametrize(("untrusted", "first"), [(True, "a"), (False, "j")])
def test_anonymous_browsers_cannot_outvote_the_crowd(intently, untrusted, first):
    browsers = [
        event | {"untrusted": untrusted}
        for n in range(1000)
        for event in search_and_clicks(f"b{n}", "q", IDS, "j", session=f"browser {n}")
    ]
    learn_from(intently, USUAL + browsers)
    assert order_of(intently, "q", IDS)[0] == first


def test_impressions_sent_as_well_as_the_list_count_once(intently):
    learn_from(intently, crowd(["h", "a"] * 10))
    before = rank(intently, record=False)
    shown = [
        {"type": "shown", "id": f"v{n}", "search": f"s{n // 2}", "results": IDS} for n in range(40)
    ]
    learn_from(intently, shown)
    assert rank(intently, record=False) == before


def test_a_result_that_was_never_on_screen_is_not_marked_down(intently):
    events = crowd(["j"] * 30)
    shown = [
        {"type": "shown", "id": f"v{n}", "search": f"s{n}", "results": ["a", "j"]}
        for n in range(30)
    ]
    learn_from(intently, events + shown)
    order = order_of(intently, "q", IDS)
    assert order.index("b") < order.index("a")


def test_a_repeated_query_puts_your_own_clicks_on_top_at_once_in_any_process(intently):
    search = rank(intently, "Big cat", user="ann").search
    with Intently(intently.installation.folder) as other:
        other.record({"type": "click", "id": "e", "search": search, "result": "i"})

    results = rank(intently, "big  CAT", user="ann").results
    assert "".join(result.id for result in results) == "iabcdefghj"
    assert results[0].why[0].signal == "repeat"
    for other in ({}, {"user": "bob"}, {"session": "ann"}, {"user": "ann", "context": "images"}):
        assert order_of(intently, "big cat", IDS, **other) == IDS
    assert order_of(intently, "another query", IDS, user="ann") == IDS


def test_your_own_clicks_come_before_the_crowds_and_the_most_clicked_first(intently):
    learn_from(intently, USUAL + crowd(["j", "e", "j"], user="ann"))
    assert order_of(intently, "q", IDS, user="ann")[:3] == ["j", "e", "a"]


@pytest.mark.parametrize(
    ("choices", "buyers", "kind", "entropy"),
    [
        (["a"] * 20, 0, "navigational", 0.0),
        (["ab", "cd"] * 10, 0, "informational", 2.0),
        (["a", "b"] * 10, 5, "transactional", 1.0),
    ],
)
def test_a_query_gets_its_kind_and_click_entropy(intently, choices, buyers, kind, entropy):
    bought = [
        {"type": "conversion", "id": f"buy{n}", "search": f"s{n}", "result": choices[n]}
        for n in range(buyers)
    ]
    learn_from(intently, crowd(choices) + bought)
    for answer in (rank(intently), intently.goals("q")):
        assert (answer.kind, answer.click_entropy) == (kind, entropy)


@pytest.mark.parametrize("method", ["mixture", "pseudo-documents"])
def test_the_most_wanted_goal_comes_first(tmp_path, method):
    results = sample_results("jaguar")
    cats, cars = ([r["id"] for r in results if kind in r["id"]] for kind in ("-cat-", "-car"))
    choices = [(cars if n % 4 == 0 else cats)[n % 3 :][:3] for n in range(60)]
    with Intently(tmp_path, goal_method=method) as intently:
        assert (
            learn_from(intently, crowd(choices, "jaguar", results=results)).queries_with_goals == 1
        )
        reply = intently.rank(results, query="JAGUAR")
        report = intently.goals("jaguar")

    assert reply.goals[0].results[0] in cats
    assert reply.goals[0].share == pytest.approx(0.75, abs=0.15)
    assert max(Counter(key for goal in reply.goals for key in goal.results).values()) == 1
    assert (report.searches, report.feedback_sessions) == (61, 60)
    assert report.scores.cap > report.scores.ap


def test_an_unknown_goal_method_is_refused(intently):
    with pytest.raises(InputError, match="`method` must be one of: mixture, pseudo-documents"):
        intently.goals("q", method="magic")
