"""Where a result leads when its link is not an ordinary web address."""

from contextlib import contextmanager

import pytest
from ada_url import URL
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from intently import Intently
from intently.web.app import create_app
from intently.web.prefix import under_prefix
from intently.web.presenting import link
from tests.in_browser import press, recorded, search
from tests.stand_ins import SearXNG
from tests.support import serving, write_lines
from tests.visiting import visiting

OPENED = ["magnet:?xt=urn:btih:c12fe1&dn=kettle", "FTP://files.example/kettle.iso", "mailto:a@b.c"]
REFUSED = ["javascript:alert(1)", " JavaScript:alert(1)", "data:text/html,x", "file:///kettle"]
RELATIVE = ["/shop/kettle", "kettle.html", "/\\elsewhere.example"]


def engine_with(urls):
    return SearXNG([{"url": url, "title": "Kettle", "content": "It boils."} for url in urls])


@contextmanager
def guest_of(folder, urls, prefix=""):
    with engine_with(urls) as engine, Intently(folder, sources=[engine.source]) as intently:
        app = create_app(intently)
        with visiting(under_prefix(app, prefix)) as guest, visiting(app) as guest.stranger:
            yield guest


def links_on(page, selector=".open"):
    return [found.attributes["href"] for found in page.css(selector)]


def test_downloads_and_mail_open_in_their_own_program(tmp_path):
    with guest_of(tmp_path, [*OPENED, "//shop.example/kettle"]) as guest:
        page = guest.open("/search", q="kettle", view="engine")
    assert links_on(page) == [*OPENED, "https://shop.example/kettle"]
    assert [cite.text() for cite in page.css("cite")] == [*OPENED, "shop.example/kettle"]


def test_any_other_link_leads_to_the_results_text_for_its_searcher_alone(tmp_path):
    with guest_of(tmp_path, urls := REFUSED + RELATIVE) as guest:
        links = links_on(guest.open("/search", q="kettle", view="engine"))
        for href, url in zip(links, urls, strict=True):
            assert href.startswith("/page?")
            shown = guest.open(href).css_first("main")
            assert "It boils." in shown.text()
            assert shown.css_first("code").text() == url
            assert not shown.css("a")
            assert guest.stranger.client.get(href).status_code == 404


def test_under_a_prefix_a_path_belongs_to_the_site_around(tmp_path):
    with guest_of(tmp_path, RELATIVE, "/find") as guest:
        links = links_on(guest.open("/find/search", q="kettle", view="engine"))
    assert [href.partition("?")[0] for href in links] == [RELATIVE[0], "/find/page", "/find/page"]


@given(
    st.sampled_from(["", "/", "//", " ", "\t", "ftp", "http", "java\nscript:", "data:"]),
    st.text("/\\:\t\n a.#?"),
)
def test_no_link_can_run_a_script(start, rest):
    href, base = link(start + rest, "id"), "https://search.example"
    if URL.can_parse(href, base):
        assert URL(href, base).protocol in ("http:", "https:", "ftp:")


def test_a_preview_shows_the_first_of_a_pages_pictures(intently, tmp_path):
    pictures = ["https://pictures.example/1.png", "https://pictures.example/2.png"]
    pages = [{"id": "k", "title": "Kettle", "text": "It boils.", "image": pictures}]
    intently.index(write_lines(tmp_path / "pages.jsonl", pages))
    with visiting(create_app(intently)) as guest:
        shown = guest.open("/preview", s=guest.search("kettle")[0], id="k")
    assert [found.attributes["src"] for found in shown.css("main img")] == pictures[:1]


@pytest.mark.usefixtures("complaints")
def test_a_relative_link_opens_from_the_results_and_from_a_bookmark(page, tmp_path):
    with (
        engine_with(RELATIVE[:1]) as engine,
        Intently(tmp_path) as intently,
        serving(tmp_path, "--source", f"searxng={engine.url}") as site,
    ):
        site.intently = intently
        search(page, site, "kettle")
        page.get_by_role("button", name="Bookmark").click()
        recorded(site, "bookmark")
        press(page, "link", "Kettle")
        expect(page.locator("main")).to_contain_text("It boils.")
        recorded(site, "click")
        page.goto(site.url + "/profile")
        press(page, "link", "Kettle")
        expect(page.locator("main")).to_contain_text("It boils.")
