"""`learn` redoes only what was touched, and ends as if it had redone everything."""

from random import Random
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently import Intently
from intently.records.shares import QueryShare
from intently.service.query_history import QueryHistory
from intently.service.standing import Standing
from intently.store import models
from intently.text.hashing import stable_hash
from intently.text.queries import query_key
from tests.learning_logs import joining_a_group, published, simulated
from tests.support import START, sample_results, search_and_clicks

WORDS, USERS = ("jaguar", "bass", "python"), ("ann", "bob", "cy", "di")
PAGES = {word: sample_results(word)[:6] for word in WORDS}


def document(page, time=START):
    return {"type": "document", "time": time, **page}


def rating(search, result, user, value=1):
    about = {"search": search, "result": result, "user": user, "value": value}
    return {"type": "rating", "id": f"{search}-rated", "time": START + 10**7, **about}


def mixed_log(random):
    """In any order: clicks come before their searches, documents late, and visitors log in."""
    events = [document(page) for pages in PAGES.values() for page in pages]
    events += [joining_a_group(random.choice(USERS), n % 3 / 2, START + n) for n in range(6)]
    for n in range(60):
        word, user = random.choice(WORDS), random.choice(USERS)
        ids = [page["id"] for page in PAGES[word]]
        who = random.choice([{"user": user}, {"session": user}, {"user": user, "session": user}])
        query, clicked = word + random.choice(["", "", " facts"]), random.sample(ids, n % 3)
        events += search_and_clicks(f"s{n}", query, ids, clicked, START + n * 20_000, **who)
        if n % 4 == 0:
            events.append(rating(f"s{n}", ids[n % 6], user, random.choice([1, -1])))
    random.shuffle(events)
    documents_first = random.random() < 0.5
    return sorted(events, key=lambda event: documents_first and event["type"] != "document")


@settings(max_examples=4)
@given(st.integers(0, 10**6))
def test_learning_in_steps_gives_what_learning_at_once_does(seed):
    random = Random(seed)
    events = mixed_log(random)
    with TemporaryDirectory() as folder, Intently(folder) as intently:
        start = 0
        for end in [*sorted(random.sample(range(60, len(events)), 5)), len(events) - 1, None]:
            assert not intently.record(events[start:end]).rejected
            if random.random() < 0.1:
                intently.forget(random.choice(USERS))
            summary, start = intently.learn(), end
        in_steps = published(intently)
        assert intently.learn(full=True) == summary
        assert published(intently) == in_steps


def test_the_ranker_too_is_the_same_in_steps(intently):
    events = simulated(900, 30)
    for some in (events[:-30], events[-30:]):
        intently.record(some)
        summary = intently.learn()
    in_steps = published(intently)
    assert summary.ranker.held_out
    assert (intently.learn(full=True), published(intently)) == (summary, in_steps)


@pytest.fixture
def redone(intently, monkeypatch):
    """Learns, and gives the queries that were read and the people who were visited."""
    for word in WORDS:
        ids = [page["id"] for page in PAGES[word]]
        intently.record(map(document, PAGES[word]))
        for user in USERS:
            intently.record(search_and_clicks(word + user, word, ids, ids[:1], user=user))
            intently.record([joining_a_group(user), rating(word + user, ids[0], user)])
    intently.learn()
    words, seen = {query_key(word): word for word in WORDS}, set()
    goals, catch_up = QueryHistory.goals, Standing.catch_up
    monkeypatch.setattr(
        QueryHistory, "goals", lambda h, *a: seen.add(h.episodes[0].search.query) or goals(h, *a)
    )
    monkeypatch.setattr(Standing, "catch_up", lambda s, m: seen.add(s.person[2:]) or catch_up(s, m))
    assert words.keys() <= published(intently).keys()

    def learn(installation=intently):
        seen.clear()
        installation.learn()
        return seen

    return learn


def test_only_what_a_late_click_touched_is_redone(intently, redone):
    before = published(intently)
    assert (redone(), published(intently)) == (set(), before)
    intently.record(
        {"type": "click", "search": "bassann", "result": PAGES["bass"][3]["id"], "id": "c"}
    )
    assert redone() == {"bass", "ann"}
    assert published(intently)[query_key("bass")] != before[query_key("bass")]


def test_a_new_document_redoes_the_queries_that_list_it(intently, redone):
    intently.record(document(PAGES["bass"][0] | {"title": "Fishing"}, START + 1))
    assert redone() == {"bass", *USERS}


@pytest.mark.parametrize("setting", [{"goal_method": "pseudo-documents"}, {"topic_fields": ["a"]}])
def test_other_settings_redo_everything(intently, redone, setting):
    with Intently(intently.installation.folder, **setting) as changed:
        assert redone(changed) == {*WORDS, *USERS}


def test_new_topics_redo_everything(intently, redone):
    intently.set_topics(directory=[{"url": "https://example.org/", "topic": "Science"}])
    assert redone() == {*WORDS, *USERS}


@pytest.mark.parametrize(
    "key", [query_key("bass"), "share:" + query_key("bass"), "learn:checkpoint"]
)
def test_a_damaged_row_is_not_handed_on(intently, redone, key):
    before = published(intently)
    with intently.installation.database.writing() as tx:
        table = models.models
        tx.run(table.update().where(table.c.key == key).values(body=b"{broken"))
    redone()
    assert published(intently) == before


def test_not_even_a_hash_of_an_erased_person_is_kept(intently, redone):
    def holds_ann():
        rows, mark = published(intently), stable_hash("u:ann")
        with intently.installation.database.reading() as tx:
            shares = models.starting(tx, models.current_generation(tx), "share:", QueryShare)
            steps = b"".join(share.suggestion[1].steps for _, share in shares)
        found = [mark.to_bytes(8, "little", signed=True) in steps, f"member:{mark}" in rows]
        return [*found, b"bassann" in b"".join(rows.values())]

    assert all(holds_ann())
    intently.forget("ann")
    assert not any(holds_ann())
