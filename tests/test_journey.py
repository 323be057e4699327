"""A meta-search over the index and a stand-in for SearXNG, used from end to end in Chromium."""

import time

import pytest
from playwright.sync_api import expect

from intently import Intently
from tests.in_browser import RESULT, listed, press, recorded, search
from tests.stand_ins import SearXNG
from tests.support import serving, write_lines

DEADLINE = 1.5
OWN_PAGES = [
    {"id": "note", "title": "My jaguar notes", "text": "Seen at the zoo.\nIt slept all day."}
]

pytestmark = pytest.mark.usefixtures("complaints")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "intently.toml").write_text(f"source_seconds = {DEADLINE}")
    with Intently(folder) as intently, SearXNG() as searxng:
        intently.index(write_lines(folder / "pages.jsonl", OWN_PAGES))
        with serving(folder, "--source", f"searxng={searxng.url}") as server:
            server.intently, server.searxng = intently, searxng
            yield server


@pytest.fixture
def searxng(site):
    site.searxng.asked.clear()
    yield site.searxng
    site.searxng.hanging, site.searxng.results, site.searxng.images = False, None, None


def flat(page, site, query):
    search(page, site, query)
    press(page, "link", "Flat")
    return listed(page)


def test_the_whole_journey(page, site):
    page.goto(site.url)
    press(page, "link", "Log in")
    press(page, "link", "Make an account")
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill("a long password")
    press(page, "button", "Make my account")

    expect(page.get_by_role("checkbox")).to_have_count(13)
    page.get_by_role("checkbox", name="Computers").check()
    press(page, "button", "Start searching")
    before = flat(page, site, "python")
    assert "language" in before[0]

    press(page, "link", "Arts", page.get_by_label("Topics"))
    wanted, result = listed(page)[-1], page.locator(RESULT).last
    assert "comedy" in wanted
    result.get_by_role("link", name="Preview").click()
    expect(result.get_by_role("region")).to_contain_text("Python")
    expect(page.locator("iframe")).to_have_count(0)
    result.get_by_role("link", name="Load the live page here").click()
    expect(result.frame_locator("iframe[sandbox='']").locator("p")).to_have_text("A page.")

    thumb = result.get_by_role("button", name="Useful", exact=True)
    thumb.click()
    expect(thumb).to_have_attribute("aria-pressed", "true")
    result.get_by_role("button", name="Bookmark").click()
    recorded(site, "bookmark", user="ada", result=wanted)
    assert flat(page, site, "python").index(wanted) < before.index(wanted) - 5

    press(page, "link", "Profile of ada")
    expect(page.get_by_label("Bookmarks").get_by_role("link")).to_have_count(1)
    page.locator(".tree summary", has_text="Arts").first.click()
    expect(page.locator(".tree [open]")).to_contain_text("Evidence")
    press(page, "button", "Forget this branch")
    assert flat(page, site, "python") == before

    press(page, "button", "Log out")
    expect(page.get_by_role("link", name="Log in")).to_be_visible()


def test_the_profile_page_makes_every_edit(page, site):
    def badges():
        return page.locator("#tree .badge, #sites .badge").all_inner_texts()

    page.goto(site.url + "/profile")
    page.get_by_label("Topic to add").fill("arts/music")
    press(page, "button", "Add", page.locator("#tree"))
    page.get_by_role("textbox", name="Site").fill("https://www.Example.org/page")
    press(page, "button", "Add", page.locator("#sites"))
    assert badges() == ["set by you", "raise"]
    page.locator(".tree summary", has_text="Music").click()
    press(page, "button", "Learn it again")
    press(page, "button", "Remove example.org")
    assert badges() == []
    page.get_by_role("slider", name="Games").fill("90")
    press(page, "button", "Save")
    assert recorded(site, "edit", action="set_affinities").affinities == {"Games": 0.9}
    press(page, "button", "Pause learning")
    expect(page.get_by_role("status")).to_contain_text("paused")
    press(page, "button", "Resume learning")
    page.get_by_text("Start again").click()
    press(page, "button", "Reset my profile")
    expect(page.locator(".tree li, [role=status]")).to_have_count(0)


def test_each_source_has_a_tab_and_a_site_can_be_blocked(page, site):
    everything = flat(page, site, "jaguar")
    press(page, "link", "Index")
    assert listed(page) == ["note"]
    page.get_by_role("link", name="Preview").click()
    expect(page.get_by_role("region")).to_contain_text("It slept all day.")
    press(page, "link", "SearXNG")
    assert set(everything) - set(listed(page)) == {"note"}
    press(page, "link", "All")
    page.get_by_label("This site").first.click()
    press(page, "button", "Block 127.0.0.1")
    assert listed(page) == ["note"]


def test_a_page_emptied_by_blocking_says_so(page, site):
    search(page, site, "mercury")
    page.get_by_label("This site").first.click()
    press(page, "button", "Block 127.0.0.1")
    expect(page.locator("main")).to_contain_text("from a site that you blocked")


def test_an_address_may_hold_a_whole_language_tag(page, site, searxng):
    page.goto(site.url + "/search?q=bank&language=pt-br")
    assert {asked.params["language"] for asked in searxng.asked} == {"pt-BR"}


def test_later_pages_keep_the_order_whatever_changes_meanwhile(page, site, searxng):
    searxng.results = [{"url": f"{searxng.url}/{n}", "title": f"Page {n}"} for n in range(50)]
    seen = flat(page, site, "pages")
    page.get_by_role("button", name="Not useful").first.click()
    expect(page.get_by_text("Noted.")).to_be_visible()
    searxng.results.reverse()
    for _ in range(2):
        press(page, "link", "Next")
        seen += listed(page)
    assert [key.rpartition("/")[2] for key in seen] == list(map(str, range(50)))


def test_a_hanging_source_is_named_and_the_rest_arrives_by_the_deadline(page, site, searxng):
    search(page, site, "jaguar")
    searxng.hanging, start = True, time.monotonic()
    page.reload(wait_until="commit")
    assert DEADLINE <= time.monotonic() - start < DEADLINE + 1
    expect(page.locator(".notice")).to_contain_text("SearXNG")
    assert listed(page) == ["note"]
    press(page, "link", "Flat")
    expect(page.locator(".notice")).to_contain_text("SearXNG")
    search(page, site, "mercury")
    expect(page.locator("main")).to_contain_text("not every source answered")


def test_preferences_reach_the_sources(page, site, searxng):
    page.goto(site.url + "/preferences")
    page.get_by_label("Language").select_option("de")
    page.get_by_label("Region").fill("at")
    page.get_by_label("Safe search").select_option("strict")
    page.get_by_label("Open results in a new window").check()
    press(page, "button", "Save")
    search(page, site, "mercury")
    assert {(a.params["language"], a.params["safesearch"]) for a in searxng.asked} == {
        ("de-AT", "2")
    }
    expect(page.locator(".open").first).to_have_attribute("target", "_blank")


def test_pictures_are_grouped_and_learn_from_clicks_apart_from_links(page, site):
    links = flat(page, site, "jaguar")
    press(page, "link", "Grouped")
    press(page, "link", "Images")
    assert page.locator(".heading h2").count() >= 2
    expect(page.locator(f"{RESULT} img").first).to_have_js_property("complete", True)
    last = listed(page)[-1]
    page.locator(".open").last.click()
    recorded(site, "click", result=last)
    page.goto(site.url + "/search?q=jaguar&images=1")
    assert listed(page)[0] == last
    assert recorded(site, "search").context == "images"
    assert flat(page, site, "jaguar")[0] != last
    assert len(links) == len(listed(page))


def test_an_engines_markup_and_script_links_do_nothing(page, site, searxng):
    script = "javascript:document.title='ran'"
    text = {"title": "<img src=x onerror=alert(1)> odd", "content": "<script>alert(1)</script>"}
    searxng.results = [{"url": script, **text}, {"url": searxng.url + '/"><i>', **text}]
    searxng.images = [{"url": script, "img_src": script, **text}]
    for tab in ("", "&images=1"):
        page.goto(f"{site.url}/search?q=odd{tab}")
        assert not page.locator(
            "[href^=javascript], [src^=javascript], main :is(i, script, img)"
        ).count()


def test_a_browser_can_add_it_as_a_search_engine(page, site):
    page.goto(site.url)
    description = site.api.get(page.locator("link[rel=search]").get_attribute("href"))
    assert description.headers["content-type"].startswith("application/opensearchdescription+xml")
    assert f'template="{site.url}/search?q={{searchTerms}}"' in description.text
