import pytest

from intently import Intently
from intently.records.events import Survey
from intently.records.surveys import NEEDED
from intently.service.recording import record_parsed
from intently.web.app import create_app
from tests.in_browser import listed, press, search
from tests.support import SAMPLE_CORPUS, search_and_clicks, serving, write_lines
from tests.visiting import visiting

FULL = dict.fromkeys(NEEDED, 8)


@pytest.mark.parametrize(
    ("ratings", "told"),
    [
        (FULL | {"F3": 11}, "F3 (Result display) is 11"),
        (FULL | {"F10": 0}, "F10 (Sites reliable) is 0"),
        (FULL | {"F2": 7.5}, "F2 (Links work) is 7.5"),
        (FULL | {"F11": 7}, "'F11' is not one of"),
        (dict.fromkeys(NEEDED[:6], 8), "no answer for F7 (Results justified)"),
    ],
)
def test_a_bad_survey_is_refused_by_its_factor(intently, client, tmp_path, ratings, told):
    event = {"type": "survey", "id": "e", "search": "s", "ratings": ratings}
    assert told in client.post("/v1/events", json=[event]).json()["rejected"][0]["error"]
    summary = intently.import_files(write_lines(tmp_path / "log.jsonl", [event]))
    assert told in summary.first_problems[0].error


@pytest.mark.parametrize("ratings", [{}, {"F1": 9}])
def test_a_stored_survey_that_is_incomplete_is_still_read(intently, ratings):
    intently.record(search_and_clicks("s", "q", ["a"], []))
    record_parsed(intently.installation, [[Survey(id="e", search="s", ratings=ratings)]])
    intently.learn()
    assert intently.search_detail("s").dependency.mean_rating == ratings.get("F1", 0)


def test_the_questions_fit_the_kind_of_query(intently, client):
    for n in range(12):
        for query in ("home", "buy"):
            intently.record(search_and_clicks(f"{query}{n}", query, "ab", "a", user=f"u{n}"))
        intently.record({"type": "conversion", "id": f"c{n}", "search": f"buy{n}", "result": "a"})
    intently.record(search_and_clicks("new", "new", "ab", ""))
    intently.learn()
    for name, more in (("home0", ["F8", "F9"]), ("buy0", ["F10"]), ("new", [])):
        questions = client.get("/v1/survey", params={"search": name}).json()["questions"]
        assert [question["factor"] for question in questions] == [*NEEDED, *more]
    assert client.get("/v1/searches/new").json()["dependency"] is None
    assert client.get("/v1/survey?search=none").status_code == 404


@pytest.mark.parametrize(("every", "least", "most"), [(0, 0, 0), (2, 5, 55)])
def test_the_survey_is_offered_now_and_then_until_declined(tmp_path, every, least, most):
    with Intently(tmp_path, survey_every=every) as intently:
        intently.index(SAMPLE_CORPUS)
        with visiting(create_app(intently)) as guest:

            def offers(searches):
                pages = (guest.open("/search", q="jaguar") for _ in range(searches))
                return sum(len(page.css("[aria-label=Survey]")) for page in pages)

            assert least <= offers(60) <= most
            guest.send("/survey/decline")
            assert offers(20) == 0


def test_only_the_searcher_can_answer_and_a_slip_keeps_their_answers(indexed):
    app = create_app(indexed)
    with visiting(app) as ann, visiting(app) as bob:
        own, _ = ann.search("jaguar")
        assert bob.client.get("/survey", params={"s": own}).status_code == 404
        assert bob.send("/survey", search=own, **FULL).status_code == 404
        slip = ann.send("/survey", search=own, **dict.fromkeys(NEEDED[1:], 8))
        assert (slip.status_code, slip.text.count(" checked")) == (400, 6)
        assert "F1 (Response time)" in slip.text
    assert indexed.search_detail(own).dependency is None


def test_a_searcher_answers_in_a_browser_without_javascript(browser, tmp_path):
    (tmp_path / "intently.toml").write_text("survey_every = 1")
    with (
        Intently(tmp_path) as intently,
        serving(tmp_path) as site,
        browser.new_context(java_script_enabled=False) as context,
    ):
        intently.index(SAMPLE_CORPUS)
        page = context.new_page()
        search(page, site, "jaguar")
        results = listed(page)
        page.screenshot(path=tmp_path / "offer.png")
        press(page, "link", "Answer a few questions")
        for question in page.get_by_role("group").all():
            question.get_by_label("9").check()
        page.screenshot(path=tmp_path / "survey.png", full_page=True)
        press(page, "button", "Send")
        press(page, "link", "Back to the results")
        assert listed(page) == results
        assert page.get_by_label("Survey").count() == 0
        [row] = intently.dependency("query")
        assert (row.of, row.value, row.mean_rating) == ("jaguar", 0.9, 9)
