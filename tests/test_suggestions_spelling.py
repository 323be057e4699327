"""Spelling corrections."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently import Intently
from intently.records.events import Result
from intently.records.replies import Failure
from intently.records.sources import Gathered
from tests.support import SAMPLE_CORPUS, search_and_clicks, write_lines

OWN_PAGES = [
    {"id": "kettle", "title": "Zorblax kettle", "text": "It boils water."},
    {"id": "long", "title": "Teapots", "text": "Teapots pour. " * 60 + "Made by Jaguor."},
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spelling")
    with Intently(folder / "data") as intently:
        intently.index(SAMPLE_CORPUS, write_lines(folder / "own.jsonl", OWN_PAGES))
        yield intently


def correction(intently, query, **options):
    return intently.search(query, record=False, group=False, **options).correction


def answer(monkeypatch, intently, replies):
    """Stands in for a remote engine, and returns the queries that it is asked."""
    asked = []

    def gather(query, options, spent=0):
        asked.append(query)
        return replies.get(query, Gathered([]))

    monkeypatch.setattr(intently.installation.sources, "gather", gather)
    return asked


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("jagaur", "jaguar"),
        ("Jagaur speed", "jaguar speed"),
        ('"jaguar engnie" -XJ6', '"jaguar engine" -XJ6'),
        ("pythn progamming", "python programming"),
        ("progremmign", "programming"),
        ("zorblx", "zorblax"),
        ("zorblx kettle", "zorblax kettle"),
    ],
)
def test_a_slip_is_corrected_and_the_rest_stays_as_typed(site, typed, meant):
    assert correction(site, typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        *("jaguar", "zorblax", "teapots jaguor", "umbrella"),  # on a page, or English
        *("Jagaur", "tom Jagaur", "JAGAUR"),
        *("jagaur2", "jagaur.com", "x-jagaur", "cat -jagaur", "jagaur_cat", "12345"),
        *("wie schnell ist ein jagaur", "jagaur très rapide", "ягуар"),
        "hipopotamus",  # no page has the right word either
    ],
)
def test_known_words_names_codes_and_other_languages_are_left_alone(site, typed):
    assert correction(site, typed) is None


def test_a_search_in_another_language_is_not_corrected(site):
    assert correction(site, "jagaur", language="de") is None


@given(
    word=st.sampled_from(["jaguar", "python", "mercury", "guitar"]),
    at=st.integers(0, 5),
    letters=st.text("aeinrst", max_size=2),
)
def test_a_correction_finds_something_and_needs_no_correcting(site, word, at, letters):
    offered = correction(site, word[:at] + letters + word[at + 1 :])
    reply = site.search(offered or word, record=False, group=False)
    assert reply.results
    assert reply.correction is None


def test_a_sources_own_correction_comes_first(indexed, monkeypatch):
    answer(monkeypatch, indexed, {"jagaur": Gathered([], corrections=["Jagaur", "jaeger"])})
    assert correction(indexed, "jagaur") == "jaeger"


def test_a_remote_engine_is_asked_again_only_after_an_empty_answer(intently, monkeypatch):
    cats = Gathered([Result("a", title="The jaguar")])
    replies = {"jaguar": cats, "jaguarr": cats, "elephnt": cats}
    asked = answer(monkeypatch, intently, replies | {"jagur": Gathered([], [Failure("A", "slow")])})
    typed = ["jaguarr", "elephnt", "jagur", "jagaur", "umbrela"]
    assert [correction(intently, q) for q in typed] == ["jaguar", None, None, "jaguar", None]
    assert [query for query in asked if query not in typed] == ["jaguar", "umbrella"]


def test_a_query_of_three_people_teaches_its_spelling_in_its_context(intently):
    for user in ("ann", "bob", "cy"):
        assert correction(intently, "qwxilo lamp") is None
        intently.record(search_and_clicks(user, "Qwixlo lamp", "ab", "", user=user))
        intently.learn()
    assert correction(intently, "qwxilo lamp") == "qwixlo lamp"
    assert correction(intently, "qwxilo lamp", context="shop") is None


def test_only_words_of_the_index_complete_a_query_for_it(site):
    assert set(site.complete("jag")) == {"jaguar", "jaguars"}
