import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec import to_builtins

from intently import Intently
from intently.store import snapshots
from tests.people import (
    CODE,
    DAY,
    ENGINE_ORDER,
    JAVA,
    MINUTE,
    PROGRAMMING,
    PYTHON,
    SOON,
    TRAVEL,
    edits,
    event,
    ids,
    java,
    reads_code,
    reads_travel,
    searches,
    tell,
    topics,
)
from tests.support import START, exported, search_and_clicks


def test_clicks_grow_a_tree_of_topics_with_their_terms(intently):
    reads_code(intently)
    found = topics(intently)
    topic = found[PROGRAMMING]
    assert topic in found["Computers"].children
    assert topic.probability > found["Computers"].probability > 0.5
    assert (topic.horizon, topic.frequency, topic.is_set) == ("short-term", 1, False)
    assert topic.last_used == START // DAY * DAY
    assert "python" in map(str.lower, topic.terms)
    assert topics(intently, "bob") == {}


@pytest.mark.parametrize(
    ("days", "horizon", "kept_for"),
    [([0, 0, 0], "short-term", 14), ([0, 20, 40], "short-term", 14), ([0, 5, 9], "long-term", 180)],
)
def test_an_interest_is_promoted_and_forgotten_on_event_time(intently, days, horizon, kept_for):
    for day in days:
        reads_code(intently, START + day * DAY)
    last_day = START + (days[-1] + kept_for) * DAY
    assert topics(intently, time=last_day)[PROGRAMMING].horizon == horizon
    assert ids(java(intently, time=last_day)) != ENGINE_ORDER
    assert PROGRAMMING not in topics(intently, time=last_day + DAY)
    assert ids(java(intently, time=last_day + DAY)) == ENGINE_ORDER


def state_of(intently, time):
    """The profile and a ranking, as one flat list."""

    def flat(value):
        if isinstance(value, dict | list | tuple):
            parts = value.items() if isinstance(value, dict) else value
            return [leaf for part in parts for leaf in flat(part)]
        return [value]

    ranking = [(r.id, r.relevance) for r in java(intently, time=time, group=False).results]
    return flat([to_builtins(intently.profile("ann", time=time)), ranking])


def assert_equals_the_rebuilt(live, folder, time=SOON):
    with Intently(folder) as rebuilt:
        tell(rebuilt, *exported(live))
        assert state_of(live, time) == pytest.approx(state_of(rebuilt, time), abs=0.0011)


def document(page, time=START):
    return {"type": "document", "time": time, **page}


HISTORY = [
    *search_and_clicks(
        "code", "python program", PYTHON[:7], [CODE[0], "python-language-3"], user="ann"
    ),
    *search_and_clicks(
        "trip", "holiday", ["trip-0", "trip-1"], ["trip-1"], START + DAY, user="ann"
    ),
    *search_and_clicks(
        "java", "java", JAVA[4:13], ["java-language-2"], START + 2 * DAY, user="ann"
    ),
    *map(document, TRAVEL[:2]),
    document(TRAVEL[2] | {"id": "trip-1"}, START + MINUTE),
    event("dwell", START + MINUTE, search="code", result=CODE[0], seconds=2),
    event("visit", START + MINUTE, search="code", url="https://a.example", title="Python debugger"),
    event("visit", SOON, search="code", url="https://b.example", title="Python compilers"),
    event("bookmark", START + DAY, search="trip", result="trip-0", user="ann"),
    event("shown", START + 2 * DAY, search="java", results=["java-coffee-2", "java-language-2"]),
    event("rating", START + 2 * DAY, search="java", result="java-coffee-1", value=1),
    event("rating", START + 2 * DAY + 1, search="java", result="java-coffee-1", value=-1),
    event("click", START + 2 * DAY, search="java", result="java-coffee-3", user="bob"),
]
EDITS = [
    event("edit", time, user="ann", **fields)
    for time, fields in [
        (START + 2 * MINUTE, {"action": "reset"}),
        (START + DAY, {"action": "remove_topic", "topic": "Computers"}),
        (START + DAY, {"action": "pause"}),
        (START + DAY + MINUTE, {"action": "resume"}),
        (START + DAY, {"action": "set_topic", "topic": "Recreation", "value": 0.2}),
        (START + DAY, {"action": "set_affinities", "affinities": {"Home": 0.8}}),
    ]
]


@settings(max_examples=25, phases=[Phase.generate])
@given(st.sets(st.sampled_from(range(len(EDITS))), max_size=3), st.randoms(use_true_random=True))
def test_the_live_profile_equals_the_one_rebuilt_from_the_log_in_any_order(edited, random):
    events, clock = HISTORY + [EDITS[n] for n in sorted(edited)], START + 2 * DAY + 10 * MINUTE
    random.shuffle(events)
    with tempfile.TemporaryDirectory() as folder, Intently(Path(folder, "live")) as live:
        for one in events:
            tell(live, one)
            java(live, time=clock, group=False)
        assert_equals_the_rebuilt(live, Path(folder, "rebuilt"), clock)


def test_evidence_that_was_replaced_leaves_no_spelling_behind(intently, tmp_path):
    pages = [
        {"id": "a", "title": "Compiler for programming source code"},
        {"id": "b", "title": "Compilers for programming source code"},
    ]
    first, second = (searches(intently, None, [page]) for page in pages)
    tell(intently, event("rating", search=first, result="a", value=1))
    topics(intently)
    tell(intently, event("rating", search=first, result="a", value=0))
    tell(intently, event("click", search=second, result="b"))
    assert_equals_the_rebuilt(intently, tmp_path / "rebuilt")


def test_a_late_document_can_show_that_a_visit_was_to_a_result(intently, tmp_path):
    search = searches(intently, None, ["trip-0"])
    tell(intently, event("visit", search=search, url="https://a.example/1"))
    topics(intently)
    tell(intently, document(TRAVEL[0] | {"url": "https://a.example/1"}))
    assert "Recreation" in topics(intently)
    assert_equals_the_rebuilt(intently, tmp_path / "rebuilt")


def test_a_snapshot_gives_the_same_profile_and_ranking_and_takes_new_events(intently, tmp_path):
    for n in range(26):
        search = (reads_code if n % 3 else reads_travel)(intently, START - n * DAY)
    tell(intently, event("rating", search=search, result=CODE[0], value=1))
    edits(intently, "set_site", site="coffee.example", rule="lower")
    intently.learn()
    before = state_of(intently, SOON)
    with Intently(intently.installation.folder) as reopened:
        with reopened.installation.database.reading() as tx:
            basis = reopened.installation.understanding.topics(tx, 0).basis
            assert snapshots.load(tx, "u:ann", basis).events == 106
        assert state_of(reopened, SOON) == pytest.approx(before, abs=0.0011)
        tell(reopened, event("bookmark", search=search, result=CODE[1]))
        with Intently(tmp_path / "rebuilt") as rebuilt:
            tell(rebuilt, *exported(reopened))
            assert topics(reopened) == topics(rebuilt)
