import pytest
from playwright.sync_api import expect

from intently import InputError, Intently
from intently.service.demo import OPERATOR, QUERIES, prepare_demo
from intently.web.app import create_app
from tests.in_browser import press
from tests.support import exported, free_port, run, search_and_clicks, serving
from tests.visiting import visiting


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Intently(tmp_path_factory.mktemp("demo")) as intently:
        prepare_demo(intently)
        yield intently


def test_the_history_is_marked_as_simulated(demo):
    assert {event["id"].split("-")[0] for event in exported(demo)} == {"simulated"}


@pytest.mark.parametrize("query", QUERIES)
def test_every_suggested_word_has_several_goals(demo, query):
    assert len(demo.search(query, record=False).goals) >= 2


@pytest.mark.usefixtures("complaints")
def test_the_dashboard_has_every_chart_filled(demo, page):
    with serving(demo.installation.folder) as site:
        page.goto(site.url)
        press(page, "button", "See the operator’s dashboard")
        expect(page.locator("h1")).to_contain_text("Is it helping?")
        expect(page.locator(".answer")).to_contain_text("simulated")
        expect(page.locator(".empty")).to_have_count(0)
        expect(page.locator("svg")).to_have_count(8)
        page.locator(".poor summary").first.click()
        expect(page.locator(".poor[open] li").first).to_be_visible()

        press(page, "link", "Last 7 days")
        with page.expect_download() as saved:
            page.get_by_role("link", name="Daily figures as CSV").click()
        assert len(saved.value.path().read_text().splitlines()) == 1 + 7

        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.get_by_label("Explore the goals of").fill("Jaguar")
        press(page, "button", "Explore")
        expect(page.locator(".empty")).to_have_count(0)
        expect(page.locator("figure", has_text="CAP by K").locator("meter")).to_have_count(5)


@pytest.mark.usefixtures("complaints")
def test_the_report_file_loads_nothing_and_holds_the_goal_explorer(demo, page, tmp_path):
    assert (
        run("report", tmp_path / "report.html", "--data", demo.installation.folder).returncode == 0
    )
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("svg polyline").first).to_have_css("stroke", "rgb(59, 91, 219)")
    expect(page.get_by_text("CAP by K").first).to_be_visible()
    assert len(loaded) == 1


def test_the_operators_account_is_offered_on_this_machine_only(demo):
    with visiting(create_app(demo), x_forwarded_for="192.0.2.1") as guest:
        assert guest.send("/try", user=OPERATOR).status_code == 404
        assert not guest.open("/").css(f"[value={OPERATOR}]")


def test_it_runs_twice_in_a_folder_of_its_own_and_says_that_it_is_simulated(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTLY_DATA", str(tmp_path / "real"))
    folder = tmp_path / "intently-demo"
    with (tmp_path / "printed").open("w") as printed:
        with serving(None, command="demo", cwd=tmp_path, stdout=printed) as server:
            assert "search history is simulated" in server.api.get("/search?q=java").text
        with Intently(folder) as intently:
            history = exported(intently)
        with serving(folder, command="demo", stdout=printed), Intently(folder) as intently:
            assert exported(intently) == history
    assert (tmp_path / "printed").read_text().count("feedback sessions") == 2
    assert "its search history is simulated" in (tmp_path / "printed").read_text()
    assert not (tmp_path / "real").exists()


@pytest.mark.parametrize(
    "event",
    [*search_and_clicks("s", "q", "a", "a"), {"type": "document", "id": "d", "time": 1}],
    ids=["search", "click", "document"],
)
def test_a_folder_with_real_events_is_refused(intently, event):
    intently.record(event)
    with pytest.raises(InputError, match="holds real data"):
        prepare_demo(intently)
    assert exported(intently) == [event]


def test_a_folder_with_real_pages_is_refused(intently, tmp_path):
    (tmp_path / "note.txt").write_text("My own note")
    intently.index(tmp_path / "note.txt")
    done = run("demo", "--data", intently.installation.folder, "--port", free_port())
    assert done.returncode == 1
    assert "holds real data" in done.stderr


def test_a_shared_database_is_refused(postgres, intently):
    with pytest.raises(InputError, match="INTENTLY_DATABASE_URL"):
        prepare_demo(intently)
