"""The pages, in Chromium."""

import pytest
from playwright.sync_api import expect

from intently import Intently
from tests.support import SAMPLE_CORPUS, serving, write_lines

MARKUP = '<img src=x onerror="document.title=1"> & <i>quokka</i>'
AWKWARD_PAGES = [
    {"id": 'a"><i>', "title": "<i>quokka</i> &amp; co", "text": "quokka <img src=x>"},
    {"id": "script", "url": "javascript:alert(1)", "title": "quokka script", "text": "quokka"},
    {"id": "long", "url": "https://example.org/" + "x" * 300, "title": "quokka " + "w" * 200},
]
RESULT = "[data-intently-result]"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Intently(folder / "data") as intently, serving(folder / "data") as server:
        intently.index(SAMPLE_CORPUS, write_lines(folder / "pages.jsonl", AWKWARD_PAGES))
        server.intently = intently
        yield server


@pytest.fixture(autouse=True)
def complaints(page):
    """Script errors, failed loads and breaches of the content security policy."""
    seen = []
    page.on("console", lambda message: seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(error.message))
    yield seen
    assert seen == []


def search(page, site, query):
    page.goto(site.url)
    page.get_by_role("searchbox").fill(query)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def latest(site, kind):
    return [event for event in site.intently.export() if event.type == kind][-1]


def on_screen(page):
    return page.locator(f"{RESULT}:visible").evaluate_all(
        "r => r.map(e => e.dataset.intentlyResult)"
    )


def test_an_ambiguous_query_is_shown_in_labelled_groups(page, site):
    search(page, site, "jaguar")
    labels = [goal.label for goal in site.intently.search("jaguar", record=False).goals]
    assert len(labels) >= 2
    assert page.locator("nav bdi").all_inner_texts() == labels
    assert set(labels) <= set(page.locator("main h2").all_inner_texts())
    shown = latest(site, "shown")
    assert (shown.view, shown.results) == ("grouped", on_screen(page))


def test_a_low_result_that_you_click_is_on_top_next_time_and_only_for_you(page, site, browser):
    search(page, site, "mercury")
    before = on_screen(page)
    link = page.locator(f"{RESULT}:visible a").last
    title = link.inner_text()
    # In a new tab, so that this one stays to see the click acknowledged.
    with page.expect_response("**/track"), page.context.expect_page() as opened:
        link.click(button="middle")
    expect(opened.value.locator("h1")).to_have_text(title)

    search(page, site, "Mercury")
    assert on_screen(page)[0] == before[-1]
    expect(page.locator(RESULT).first).to_contain_text("You opened this before")
    with browser.new_context() as stranger:
        search(other := stranger.new_page(), site, "mercury")
        assert on_screen(other) == before


def test_a_click_that_leaves_the_page_is_recorded(page, site):
    search(page, site, "crane")
    last = on_screen(page)[-1]
    page.locator(f"{RESULT}:visible a").last.click()
    page.wait_for_url("**/page?id=*")
    for _ in range(200):
        if any(event.type == "click" and event.result == last for event in site.intently.export()):
            return
        page.wait_for_timeout(50)
    pytest.fail("the click never arrived")


def test_unfolding_a_group_records_what_is_now_on_screen(page, site):
    search(page, site, "java")
    before = on_screen(page)
    with page.expect_response("**/track"):
        page.locator("summary").first.click()
    assert latest(site, "shown").results == on_screen(page) != before


def test_a_group_offers_a_narrower_search(page, site):
    search(page, site, "jaguar")
    page.locator(".heading a").first.click()
    narrower = site.intently.search("jaguar", record=False).goals[0].query
    expect(page.get_by_role("searchbox")).to_have_value(narrower)
    expect(page.locator(RESULT).first).to_be_visible()


def test_markup_in_a_query_stays_text(page, site):
    search(page, site, MARKUP)
    expect(page.get_by_role("searchbox")).to_have_value(MARKUP)
    expect(page).to_have_title(f"{MARKUP} · Intently")
    expect(page.locator("main img, main i")).to_have_count(0)


def test_markup_in_ids_titles_and_snippets_stays_text(page, site):
    search(page, site, "quokka")
    found = {result.id: result for result in site.intently.search("quokka", record=False).results}
    marked = found['a"><i>']
    assert "<i>" in marked.title
    assert "<img src=x>" in marked.snippet
    assert set(on_screen(page)) == set(found)
    expect(page.get_by_text(marked.snippet)).to_be_visible()
    expect(page.locator("main img, main i")).to_have_count(0)

    page.get_by_role("link", name=marked.title).click()
    expect(page.locator("h1")).to_have_text(marked.title)
    expect(page.locator("main img, main i")).to_have_count(0)


def test_only_a_web_address_becomes_a_link_and_it_is_left_as_written(page, site):
    search(page, site, "quokka")
    links = page.locator(f"{RESULT} a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert set(links) == {"/page?id=script", "/page?id=a%22%3E%3Ci%3E", AWKWARD_PAGES[2]["url"]}


def test_finding_nothing_is_said(page, site):
    search(page, site, "zzyzx")
    expect(page.get_by_role("status")).to_contain_text("Nothing was found for zzyzx")


def test_a_wrong_address_gets_a_page_with_a_search_box(page, site, complaints):
    assert page.goto(site.url + "/absent").status == 404
    expect(page.get_by_role("alert")).to_have_text("Not Found")
    expect(page.get_by_role("searchbox")).to_be_visible()
    assert "status of 404" in complaints.pop()


@pytest.mark.parametrize(
    "path", ["/", "/search?q=mercury", "/search?q=quokka", "/search?q=" + "z" * 99, "/page?id=long"]
)
def test_nothing_overflows_a_phone(page, site, path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(site.url + path)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
