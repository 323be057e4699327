import pytest

from tests.people import CODE, JAVA, MINUTE, PROGRAMMING, PYTHON, event, searches, tell, topics
from tests.support import START

PAGE = "java-language-6"
ONLY_PAGE = [page for page in JAVA if page["id"] == PAGE]
CLICK = ("click", {})


def evidence_from(intently, user, signs):
    search = searches(intently, None, ONLY_PAGE, user=user)
    tell(intently, *(event(kind, search=search, result=PAGE, **more) for kind, more in signs))
    topic = topics(intently, user).get(PROGRAMMING)
    return topic.evidence_for if topic else 0


@pytest.mark.parametrize(
    ("signs", "clicks_worth"),
    [
        ([CLICK] * 5, 1),
        ([CLICK, ("dwell", {"seconds": 30})], 2),
        ([CLICK, ("dwell", {"seconds": 15})], 1),
        ([CLICK, ("dwell", {"seconds": 2})], 0.25),
        ([CLICK, ("dwell", {"seconds": 2}), ("bookmark", {})], 3),
        ([("bookmark", {})], 2),
        ([("conversion", {})], 2),
        ([("pointer", {"action": "hover"})] * 5, 0.1),
        ([("pointer", {"action": "select"}), ("pointer", {"action": "scroll"})], 0.75),
        ([], 0),
    ],
)
def test_each_kind_of_sign_has_its_weight_and_counts_once(intently, signs, clicks_worth):
    click = evidence_from(intently, "bob", [CLICK])
    assert evidence_from(intently, "ann", signs) / click == pytest.approx(clicks_worth, abs=0.02)


def test_a_query_alone_is_weak_evidence(intently):
    searches(intently, "programming compiler source code", [])
    computers = topics(intently)["Computers"]
    assert 0.5 < computers.probability < 0.6
    assert computers.evidence_for <= 0.2


def test_results_above_a_click_count_against_and_those_below_do_not(intently):
    searches(intently, None, ONLY_PAGE + JAVA[6:7], ["java-coffee-1"])
    searches(intently, None, JAVA[6:7] + ONLY_PAGE, ["java-coffee-1"], user="bob")
    skipped = topics(intently)[PROGRAMMING]
    assert skipped.probability < 0.5
    assert skipped.evidence_against == pytest.approx(0.15, abs=0.02)
    assert PROGRAMMING not in topics(intently, "bob")


def terms_after(intently, *steps):
    """Each step is the minute of a visit, and the title of its page."""
    search = searches(intently, "python", PYTHON, CODE[2:])
    for minute, title in steps:
        url = f"https://docs.example/{minute}"
        tell(intently, event("visit", START + minute * MINUTE, search=search, url=url, title=title))
    return search, known_terms(intently)


def known_terms(intently):
    found = [term for topic in topics(intently).values() for term in topic.terms]
    return {term.lower() for term in found + intently.profile("ann", time=START).other_terms}


MIDDLE, END = "Python programming compiler", "Python programming debugger"


def test_origin_and_destination_count_but_a_page_between_needs_a_sign_of_its_own(intently):
    search, terms = terms_after(intently, (1, MIDDLE), (2, END))
    assert {"python", "debugger"} <= terms
    assert "compiler" not in terms
    tell(intently, event("bookmark", search=search, result="https://docs.example/1"))
    assert "compiler" in known_terms(intently)


def test_inactivity_ends_a_trail(intently):
    _, terms = terms_after(intently, (1, MIDDLE), (45, END))
    assert "compiler" in terms
    assert "debugger" not in terms


def test_terms_that_have_nothing_to_do_with_the_trail_are_dropped(intently):
    _, terms = terms_after(intently, (1, f"{END} sofa"))
    assert "debugger" in terms
    assert "sofa" not in terms


def test_a_trail_that_wanders_off_teaches_nothing(intently):
    _, terms = terms_after(intently, (1, "Roast chicken with potatoes and gravy"))
    assert terms.isdisjoint({"roast", "chicken", "potatoes", "gravy"})
    assert "Home" not in topics(intently)
