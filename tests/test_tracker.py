"""The tracker in Chromium, on the example site, which is a second origin."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from intently import Intently
from tests.support import API_KEY, SAMPLE_CORPUS, free_port, serving

EXAMPLE = Path(__file__).parents[1] / "examples" / "tiny_site.py"
RESULT = "[data-intently-result]"
CAT = '[data-intently-result="jaguar-cat"] a'
# A cookie moves the clock of every tab. Playwright's tabs are always visible, so hiding is staged.
STAGE = """
    const realNow = Date.now;
    const skipped = () => +(document.cookie.match(/skipped=(\\d+)/)?.[1] ?? 0);
    Date.now = () => realNow() + skipped() * 1000;
    window.skip = (seconds) => { document.cookie = `skipped=${skipped() + seconds}; path=/` };
    window.become = (value) => {
        Object.defineProperty(document, "visibilityState", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    };
"""


@contextmanager
def example(intently_url, port):
    environment = os.environ | {"INTENTLY_URL": intently_url, "INTENTLY_API_KEY": API_KEY}
    command = [sys.executable, EXAMPLE, "--port", str(port)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("data"), free_port()
    (folder / "intently.toml").write_text(f'tracker_origins = ["http://127.0.0.1:{port}"]')
    with Intently(folder) as intently:
        intently.index(SAMPLE_CORPUS)
    with Intently(folder) as intently, serving(folder) as server, example(server.url, port) as url:
        server.intently, server.example = intently, url
        yield server


class Visitor:
    def __init__(self, page, site):
        self.page, self.site, self.errors, self.sent = page, site, [], []
        page.context.add_init_script(STAGE)
        page.context.on("weberror", lambda error: self.errors.append(error.error))
        page.context.on("console", lambda message: self.errors.append(message.text))
        page.on("request", lambda r: r.url.endswith("/track") and self.sent.append(r.post_data))

    def search(self, query="jaguar"):
        self.page.goto(f"{self.site.example}/search?q={query}")
        token = self.page.get_attribute("ol", "data-intently-token")
        self.search_id = token.split(".")[0]

    def follow(self, selector="main a"):
        with self.page.expect_navigation():
            self.page.click(selector)

    def relink(self, address):
        self.page.eval_on_selector(CAT, "(link, address) => link.href = address", address)

    def stay(self, seconds):
        self.page.evaluate("seconds => skip(seconds)", seconds)

    def leave_tab(self, seconds):
        self.page.evaluate("s => { become('hidden'); skip(s); become('visible') }", seconds)

    def events(self, kind, least=0):
        """Those of the latest search, once there are enough. With no `least`, after a pause."""
        deadline = time.monotonic() + 10
        while True:
            self.page.wait_for_timeout(50 if least else 500)
            events = self.site.intently.search_detail(self.search_id).interactions
            if len(found := [event for event in events if event.type == kind]) >= least:
                return found
            assert time.monotonic() < deadline, events

    def paths(self, least=0):
        return [v.url.removeprefix(self.site.example) for v in self.events("visit", least)]

    def dwell(self, least=0):
        """Each report, to the ten seconds below: the test itself takes time."""
        reports = self.events("dwell", least)
        return [(d.result.rsplit("/")[-1], d.seconds // 10 * 10) for d in reports]


@pytest.fixture
def visitor(page, site):
    yield (someone := Visitor(page, site))
    assert someone.errors == []


def terms_of(topics):
    return {term for topic in topics for term in (*topic.terms, *terms_of(topic.children))}


def test_a_three_page_trail_has_dwell_and_shapes_the_profile(visitor, page, site):
    page.goto(f"{site.example}/login?name=ann")
    visitor.search()
    for link, seconds in [(CAT, 40), ("main a", 10), ("main a", 60)]:
        visitor.follow(link)
        visitor.stay(seconds)
    page.goto("about:blank")

    assert visitor.paths(3) == ["/jaguar-cat", "/rainforest", "/ocelot"]
    first, second, third = visitor.events("visit", 3)
    referrers = [f"{site.example}/search", first.url, second.url]
    assert [first.referrer, second.referrer, third.referrer] == referrers
    assert third.title == "The ocelot"
    assert "nocturnal predator" in third.excerpt
    assert visitor.dwell(3) == [("jaguar-cat", 40), ("rainforest", 10), ("ocelot", 60)]

    profile = site.intently.profile("ann")
    assert "birds" in terms_of(profile.topics)  # only the trail's last page has this word
    visitor.search()
    expect(page.locator(RESULT).first).to_contain_text("The jaguar, a big cat")


def test_dwell_counts_only_while_visible_and_adds_up_over_a_reload(visitor, page):
    visitor.search()
    visitor.follow(CAT)
    visitor.stay(20)
    visitor.leave_tab(600)
    visitor.stay(20)
    page.reload()
    visitor.stay(20)
    page.go_back()
    assert visitor.dwell(3) == [("jaguar-cat", 20), ("jaguar-cat", 40), ("jaguar-cat", 60)]
    assert visitor.paths() == ["/jaguar-cat"]


@pytest.mark.parametrize("how", ["keyboard", "middle", "control", "menu"])
def test_a_result_can_be_opened_in_any_way(visitor, page, site, how):
    visitor.search()
    if how == "keyboard":
        page.press(CAT, "Enter")
    elif how == "control":
        page.click(CAT, modifiers=["ControlOrMeta"])
    elif how == "middle":
        page.click(CAT, button="middle")
    else:
        page.dispatch_event(CAT, "contextmenu")
        assert visitor.events("click") == []
        page.context.new_page().goto(f"{site.example}/jaguar-cat", referer=page.url)
    assert visitor.paths(1) == ["/jaguar-cat"]
    assert [click.result for click in visitor.events("click")] == ["jaguar-cat"]


def test_a_trail_goes_on_in_a_new_tab_and_time_there_is_not_counted_twice(visitor, page):
    visitor.search()
    with page.context.expect_page() as opened:
        page.click(CAT, button="middle")
    visitor.paths(1)
    visitor.leave_tab(600)
    assert visitor.dwell() == []
    opened.value.click("main a")
    assert visitor.paths(2) == ["/jaguar-cat", "/rainforest"]


def test_an_ignored_link_is_no_click(visitor, page):
    visitor.search()
    page.eval_on_selector(CAT, "link => link.dataset.intentlyIgnore = ''")
    visitor.follow(CAT)
    assert visitor.events("click") == []


def test_a_redirected_result_is_still_that_result(visitor, page):
    moved = {"status": 302, "headers": {"Location": "/ocelot?from=short"}}
    page.route("**/short", lambda route: route.fulfill(**moved))
    visitor.search()
    visitor.relink("/short")
    visitor.follow(CAT)
    visitor.stay(40)
    visitor.follow()
    assert visitor.paths(1)[0] == "/jaguar-cat"
    assert visitor.dwell(1) == [("jaguar-cat", 40)]


@pytest.mark.parametrize("kept", [False, True], ids=["loaded again", "back-forward cache"])
def test_time_away_on_an_untracked_page_is_its_dwell(browser, site, kept):
    options = {"ignore_default_args": ["--disable-back-forward-cache"] if kept else []}
    with browser.browser_type.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser"), **options
    ) as own:
        visitor = Visitor(page := own.new_page(), site)
        visitor.search()
        page.evaluate("addEventListener('pageshow', () => document.cookie = 'restored=1')")
        visitor.relink(f"{site.url}/healthz")
        visitor.follow(CAT)
        page.evaluate("skip(50); setTimeout(() => history.back(), 100)")
        assert visitor.dwell(1) == [("jaguar-cat", 50)]
        assert ("restored" in {cookie["name"] for cookie in page.context.cookies()}) == kept


def test_time_in_another_tab_is_dwell_only_if_one_result_was_opened(visitor, page, site):
    visitor.search()
    page.eval_on_selector_all("ol a", "(all, to) => all.forEach(a => a.href = to)", site.url)
    page.click(CAT, button="middle")
    visitor.leave_tab(50)
    visitor.leave_tab(100)
    for link in page.locator("ol a").all()[:2]:
        link.click(button="middle")
    visitor.leave_tab(200)
    assert visitor.dwell() == [("jaguar-cat", 50)]


def test_results_on_screen_add_up_in_page_order(visitor, page):
    visitor.search("guitar+zzz")
    page.evaluate("""() => {
        const list = document.querySelector("ol");
        Object.assign(list.dataset, { intentlyView: "flat", intentlyPage: 2 });
        const item = (id) => `<li data-intently-result="${id}" style="height: 350px">${id}</li>`;
        list.innerHTML = [..."abcdefgh"].map(item).join("");
        list.children[1].hidden = true;
    }""")
    [shown] = visitor.events("shown", 1)
    assert (shown.results, shown.view, shown.page) == (["a", "c"], "flat", 2)
    page.evaluate("scrollTo(0, 1e6)")
    page.wait_for_timeout(600)
    page.evaluate("scrollTo(0, 0); document.querySelector('[hidden]').hidden = false")
    page.wait_for_timeout(600)
    visitor.leave_tab(0)
    assert visitor.events("shown")[-1].results == list("abcgh")
    assert len(visitor.sent) <= 3


def test_each_pointer_action_counts_once_for_a_page(visitor, page):
    visitor.search()
    page.hover('[data-intently-result="jaguar-guitar"]')  # in passing
    page.hover('[data-intently-result="jaguar-cubs"]')
    visitor.events("pointer", 1)
    visitor.follow(CAT)
    page.add_style_tag(content="body { height: 3000px }")
    for _ in range(2):
        page.dblclick("main p", position={"x": 10, "y": 10})
        page.drag_and_drop("main a", "h1")
        page.mouse.wheel(0, 20)
        page.wait_for_timeout(200)
    visitor.leave_tab(0)
    visitor.events("pointer", 4)
    on_page = [("jaguar-cat", action) for action in ("drag", "scroll", "select")]
    found = sorted((event.result, event.action) for event in visitor.events("pointer"))
    assert found == [*on_page, ("jaguar-cubs", "hover")]


def test_nothing_from_a_form_or_a_query_string_is_sent(visitor, page, site):
    visitor.search()
    visitor.follow(CAT)
    page.evaluate("""() => {
        history.pushState(null, "", "/notes?reset=SECRET#SECRET");
        document.querySelector("main").innerHTML = `<input value=SECRET><textarea>SECRET</textarea>
            <select><option>SECRET</select><div contenteditable><b>SECRET</b></div>
            <form><p>SECRET</p></form><p data-intently-private>SECRET<p hidden>SECRET
            <p>Plain text ${"🐆".repeat(400)}`;
    }""")
    assert visitor.events("visit", 2)[1].excerpt.startswith("Plain text 🐆")
    page.get_by_label("Name").fill("SECRET")
    visitor.follow("footer button")
    expect(page).to_have_title("Hello, SECRET")
    page.evaluate("location.href = '/ocelot'")
    assert visitor.paths(4) == ["/jaguar-cat", "/notes", "/login", "/ocelot"]
    assert "SECRET" not in repr(site.intently.search_detail(visitor.search_id))


def test_a_private_page_is_never_named_and_listed_parameters_are_kept(visitor, page, site):
    def view(path, is_private):
        page.evaluate(
            """([path, isPrivate]) => {
                history.pushState(null, "", path);
                document.body.toggleAttribute("data-intently-private", isPrivate);
            }""",
            [path, is_private],
        )
        page.wait_for_timeout(600)

    page.add_init_script("""new MutationObserver(() => {
        document.querySelector("script")?.setAttribute("data-intently-params", "id")
    }).observe(document, { childList: true, subtree: true })""")
    visitor.search()
    visitor.follow(CAT)
    view("/reset/SECRET", True)
    view("/item?id=7&key=SECRET", False)
    assert visitor.paths(2) == ["/jaguar-cat", "/item?id=7"]
    assert "SECRET" not in repr(site.intently.search_detail(visitor.search_id))


@pytest.mark.parametrize("end", ["new search", "idle", "elsewhere", "logout"])
def test_a_trail_ends(visitor, page, site, end):
    page.goto(f"{site.example}/login?name=bob")
    visitor.search()
    visitor.follow(CAT)
    visitor.paths(1)
    if end == "idle":
        visitor.stay(31 * 60)
    else:
        other = page.context.new_page()
        other.goto(
            f"{site.example}/{'search?q=guitar' if end == 'new search' else 'ocelot'}",
            referer=page.url if end == "logout" else None,
        )
        if end == "logout":
            other.click("text=Log out")
        page.wait_for_timeout(200)
    visitor.follow()
    assert "/rainforest" not in visitor.paths()
    assert any(result == "jaguar-cat" for result, _ in visitor.dwell()) == (end != "logout")


def test_blocked_storage_breaks_nothing_and_clicks_still_count(visitor, page):
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("denied") } })""")
    visitor.search()
    visitor.follow(CAT)
    expect(page.locator("h1")).to_have_text("The jaguar, a big cat")
    assert visitor.events("click", 1)[0].result == "jaguar-cat"


def test_with_global_privacy_control_nothing_is_stored_or_sent(visitor, page):
    page.add_init_script("navigator.globalPrivacyControl = true")
    visitor.search()
    visitor.follow(CAT)
    visitor.follow()
    assert visitor.events("click") == visitor.events("visit") == visitor.sent == []
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_intentlys_own_pages_need_no_listing(visitor, page, site):
    page.goto(f"{site.url}/search?q=jaguar")
    token = page.get_attribute("[data-intently-token]", "data-intently-token")
    visitor.search_id = token.split(".")[0]
    first = page.get_attribute(RESULT, "data-intently-result")
    visitor.follow(f"{RESULT} a[href^='/page']")
    visitor.stay(40)
    page.go_back()
    assert visitor.events("click", 1)[0].result == first
    assert visitor.dwell(1) == [(first, 40)]


def test_an_unlisted_origin_is_refused_and_its_console_says_why(page, site):
    with example(site.url, 0) as unlisted:
        page.goto(f"{unlisted}/search?q=jaguar")
        search = page.get_attribute("ol", "data-intently-token").split(".")[0]
        with page.expect_console_message(lambda message: "`tracker_origins`" in message.text):
            page.click(CAT, button="middle")
    assert site.intently.search_detail(search).interactions == []


def test_the_example_keeps_its_own_order_while_intently_is_down():
    with example(f"http://127.0.0.1:{free_port()}", 0) as url:
        html = httpx.get(f"{url}/search?q=jaguar", trust_env=False).text
    assert html.index("Jaguar saloon") < html.index("a big cat") < html.index("electric guitar")
    assert 'data-intently-token=""' in html
