"""Serving under a path prefix, in Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from intently import Intently
from intently.service.accounts import Accounts
from tests.in_browser import press, recorded
from tests.support import SAMPLE_CORPUS, search_and_clicks, serving
from tests.visiting import PASSWORD

ADDRESSES = """[...document.querySelectorAll("[href], [src], form[action]")]
    .map(e => e.getAttribute("href") ?? e.getAttribute("src") ?? e.getAttribute("action"))
    .map(address => new URL(address, location).href)"""


@pytest.mark.usefixtures("complaints")
def test_no_link_form_redirect_cookie_or_request_leaves_the_prefix(page, tmp_path):
    (tmp_path / "intently.toml").write_text('path_prefix = "/find"\nsurvey_every = 1')
    seen = set()
    page.on("request", lambda request: seen.add(request.url))
    with Intently(tmp_path) as intently, serving(tmp_path) as site:
        site.intently, home = intently, site.url + "/find"
        intently.index(SAMPLE_CORPUS, SAMPLE_CORPUS.with_name("images.jsonl"))
        intently.record(search_and_clicks("s", "nothing", [], []))
        intently.learn()
        Accounts(intently.installation).add("boss", PASSWORD, admin=True)

        page.goto(home + "/dashboard")
        page.get_by_label("Name").fill("boss")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "button", "Log in")
        press(page, "button", "Skip this")
        assert page.url == home + "/dashboard"
        assert {cookie["path"] for cookie in page.context.cookies()} == {"/find"}

        page.goto(home + "/search?q=jaguar")
        page.get_by_role("button", name="Useful", exact=True).first.click()
        press(page, "link", "Update the order")
        page.get_by_label("Search", exact=True).fill("jag")
        expect(page.get_by_role("listbox")).to_be_visible()
        page.keyboard.press("Escape")
        page.locator(".open").first.click()
        recorded(site, "click")

        waiting = [
            f"{home}/search?q={q}" for q in ("jaguar&images=1", "jagaur", "the&view=flat", "java")
        ]
        visited = set()
        while waiting:
            page.goto(waiting.pop())
            seen.update(page.evaluate(ADDRESSES))
            for link in page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"):
                if (path := urlsplit(link).path) not in visited and not path.endswith("/download"):
                    visited.add(path)
                    waiting.append(link)
        assert {"/find/profile", "/find/history", "/find/survey", "/find/preview"} <= visited
        assert [
            url for url in seen if url.startswith("http") and not url.startswith(home + "/")
        ] == []
        assert f"{home}/search?q=" in site.api.get("/find/opensearch.xml").text
        for path in ("/find/openapi.json", "/openapi.json"):
            assert site.api.get(path).json()["servers"] == [{"url": "/find"}]
