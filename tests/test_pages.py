"""The pages, in Chromium."""

import pytest
from playwright.sync_api import expect

from intently import Intently
from tests.in_browser import RESULT, listed, press, recorded, search
from tests.support import SAMPLE_CORPUS, serving, write_lines

MARKUP = '<img src=x onerror="document.title=1"> & <i>quokka</i>'
AWKWARD_PAGES = [
    {"id": 'a"><i>', "title": "<i>quokka</i> &amp; co", "text": "quokka <img src=x>"},
    {"id": "script", "url": "javascript:alert(1)", "title": "quokka script", "text": "quokka"},
    {"id": "long", "url": "https://example.org/" + "x" * 300, "title": "quokka " + "w" * 200},
]
pytestmark = pytest.mark.usefixtures("complaints")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Intently(folder / "data") as intently, serving(folder / "data") as server:
        intently.index(SAMPLE_CORPUS, write_lines(folder / "pages.jsonl", AWKWARD_PAGES))
        server.intently = intently
        yield server


def test_an_ambiguous_query_is_shown_in_labelled_groups(page, site):
    search(page, site, "jaguar")
    labels = [goal.label for goal in site.intently.search("jaguar", record=False).goals]
    assert len(labels) >= 2
    assert page.locator("nav bdi").all_inner_texts() == labels
    assert set(labels) <= set(page.locator("main h2").all_inner_texts())
    assert recorded(site, "shown", view="served").results == listed(page)


def test_a_low_result_that_you_click_is_on_top_next_time_and_only_for_you(page, site, browser):
    search(page, site, "mercury")
    before = listed(page)
    link = page.locator(".open").last
    title = link.inner_text()
    # In a new tab, so that this one stays to see the click acknowledged.
    with page.expect_response("**/track"), page.context.expect_page() as opened:
        link.click(button="middle")
    expect(opened.value.locator("h1")).to_have_text(title)

    search(page, site, "Mercury")
    assert listed(page)[0] == before[-1]
    expect(page.locator(RESULT).first).to_contain_text("You opened this before")
    with browser.new_context() as stranger:
        search(other := stranger.new_page(), site, "mercury")
        assert listed(other) == before


def test_a_click_is_recorded_with_what_was_on_screen_and_a_thumb_is_asked_for_on_return(page, site):
    page.clock.install()
    search(page, site, "crane")
    before = listed(page)
    page.locator(".open").nth(1).click()
    page.wait_for_url("**/page?id=*")
    click = recorded(site, "click", result=before[1])
    seen = recorded(site, "shown", search=click.search, view="grouped").results
    assert 1 < len(seen) < len(before)
    assert seen == before[: len(seen)]

    page.clock.fast_forward(40_000)
    page.go_back()
    assert listed(page) == before
    opened = page.locator(RESULT).nth(1)
    expect(opened).to_contain_text("Was it useful?")
    opened.get_by_role("button", name="Useful", exact=True).click()
    expect(opened).not_to_contain_text("Was it useful?")
    assert recorded(site, "dwell", search=click.search).seconds >= 40


def test_goals_and_topics_narrow_the_same_search(page, site):
    search(page, site, "java")
    goal = site.intently.search("java", record=False).goals[0]
    searches = sum(event.type == "search" for event in site.intently.export())
    press(page, "link", f"more in {goal.label}")
    assert listed(page) == goal.results
    press(page, "link", "Show all")
    press(page, "link", "Computers", page.get_by_label("Topics"))
    paths = page.locator(".topic").all_inner_texts()
    assert paths
    assert all(path.startswith("Computers") for path in paths)
    assert sum(event.type == "search" for event in site.intently.export()) == searches


def test_marks_are_still_there_after_going_back(page, site):
    search(page, site, "bass")
    page.locator(".up").first.click()
    pressed = page.locator("[aria-pressed=true]")
    expect(pressed).to_have_count(1)
    press(page, "link", "Flat")
    page.locator(RESULT).first.locator(".bookmark").click()
    expect(pressed).to_have_count(2)
    page.go_back()
    expect(pressed).to_have_count(2)
    page.locator(".up").first.click()
    expect(pressed).to_have_count(1)


def test_a_group_folds_away_what_was_not_useful_even_if_nothing_takes_its_place(page, site):
    goal = site.intently.search("virus", record=False).goals[0]
    search(page, site, "virus")
    press(page, "link", f"more in {goal.label}")
    for n, thumb in enumerate(page.locator(".down").all(), 1):
        thumb.click()
        expect(page.locator("[aria-pressed=true]")).to_have_count(n)
    search(page, site, "virus")
    assert not set(goal.results) & set(listed(page))
    press(page, "link", f"more in {goal.label}")
    assert set(listed(page)) == set(goal.results)


def test_other_views_and_saving_preferences_keep_the_search(page, site):
    search(page, site, "apple")
    chips = page.locator(".chips a").all_inner_texts()
    press(page, "link", "Flat")
    assert page.locator(".chips a").all_inner_texts() == chips
    assert page.locator(".related a").count()
    press(page, "link", "Preferences")
    press(page, "button", "Save")
    assert page.url == site.url + "/search?q=apple&view=flat"


def test_a_phone_reaches_the_topics_and_is_told_what_shapes_the_list(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(site.url + "/search?q=java&interest=Science")
    page.get_by_role("link", name="Topics").click()
    expect(page.get_by_role("heading", name="Topics")).to_be_in_viewport()
    press(page, "link", "Computers", page.get_by_label("Topics"))
    expect(page.locator("main")).to_contain_text("results: Computers.")
    press(page, "link", "Rank for me")
    assert "interest" not in page.url


def test_anyone_can_rank_for_an_interest_and_return_to_the_engines_order(page, site):
    page.goto(site.url + "/search?q=mercury&view=flat")
    engines = listed(page)
    page.get_by_label("Re-rank for people interested in…").select_option("Arts")
    press(page, "button", "Re-rank")
    moved = page.locator(RESULT).filter(has_text="For people interested in Arts").first
    moved.get_by_text("Why this result").click()
    expect(moved.get_by_text("in the engine’s order")).to_be_visible()
    assert listed(page) != engines
    press(page, "link", "Engine’s order")
    assert listed(page) == engines


def test_a_misspelling_is_offered_its_correction(page, site):
    search(page, site, "jagaur")
    press(page, "link", "jaguar", page.locator(".correction"))
    expect(page.get_by_label("Related searches").get_by_role("link").first).to_contain_text(
        "jaguar"
    )


def test_the_keyboard_is_enough(page, site):
    search(page, site, "virus symptoms")
    search(page, site, "bank")
    page.keyboard.press("/")
    page.keyboard.type("vir")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_have_text("virus symptoms")
    page.keyboard.press("ArrowDown")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    for key in "jjk":
        page.keyboard.press(key)
    title = page.locator(".open").first.inner_text()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(title)


def test_searching_rating_and_previewing_need_no_javascript(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        search(page := context.new_page(), site, "cell")
        press(page, "link", "Flat")
        before = listed(page)
        with page.expect_navigation():
            page.get_by_role("button", name="Useful", exact=True).nth(9).click()
        assert listed(page).index(before[9]) < 3
        press(page, "link", "Preview")
        expect(page.get_by_label("Preview")).to_contain_text("cell")


@pytest.mark.parametrize(
    "path", ["/", "/search?q=quokka", "/profile", "/welcome", "/login", "/preferences"]
)
def test_every_control_has_a_name(page, site, path):
    page.goto(site.url + path)
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = {"link", "button", "combobox", "textbox", "checkbox", "slider", "spinbutton", "meter"}
    names = [node["name"]["value"] for node in nodes if node.get("role", {}).get("value") in roles]
    assert len(names) > 4
    assert all(names)


def test_dark_mode_follows_the_system(page, site):
    page.emulate_media(color_scheme="dark")
    page.goto(site.url + "/search?q=bass")
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 29)")


def test_a_group_offers_a_narrower_search(page, site):
    search(page, site, "jaguar")
    page.locator(".heading a").first.click()
    narrower = site.intently.search("jaguar", record=False).goals[0].query
    expect(page.get_by_label("Search", exact=True)).to_have_value(narrower)
    expect(page.locator(RESULT).first).to_be_visible()


def test_markup_in_a_query_stays_text(page, site):
    search(page, site, MARKUP)
    expect(page.get_by_label("Search", exact=True)).to_have_value(MARKUP)
    expect(page).to_have_title(f"{MARKUP} · Intently")
    expect(page.locator("main img, main i")).to_have_count(0)


def test_markup_in_ids_titles_and_snippets_stays_text(page, site):
    search(page, site, "quokka")
    found = {result.id: result for result in site.intently.search("quokka", record=False).results}
    marked = found['a"><i>']
    assert "<i>" in marked.title
    assert "<img src=x>" in marked.snippet
    assert set(listed(page)) == set(found)
    expect(page.get_by_text(marked.snippet)).to_be_visible()
    expect(page.locator("main img, main i")).to_have_count(0)

    page.get_by_role("link", name=marked.title).click()
    expect(page.locator("h1")).to_have_text(marked.title)
    expect(page.locator("main img, main i")).to_have_count(0)


def test_a_script_never_becomes_a_link_and_a_web_address_is_left_as_written(page, site):
    search(page, site, "quokka")
    links = page.locator(".open, .window").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    )
    assert set(links) == {"/page?id=script", "/page?id=a%22%3E%3Ci%3E", AWKWARD_PAGES[2]["url"]}


def test_finding_nothing_is_said(page, site):
    search(page, site, "zzyzx")
    expect(page.locator("main")).to_contain_text("Nothing was found for zzyzx")


def test_a_wrong_address_gets_a_page_with_a_search_box(page, site, complaints):
    assert page.goto(site.url + "/absent").status == 404
    expect(page.get_by_role("alert")).to_have_text("Not Found")
    expect(page.get_by_label("Search", exact=True)).to_be_visible()
    assert "status of 404" in complaints.pop()


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/search?q=mercury",
        "/search?q=quokka",
        "/search?q=" + "z" * 99,
        "/page?id=long",
        "/profile",
        "/welcome",
        "/register",
        "/preferences",
    ],
)
def test_nothing_overflows_a_phone(page, site, path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(site.url + "/search?q=python")
    page.goto(site.url + path)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
