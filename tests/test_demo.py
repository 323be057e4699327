import pytest

from intently import InputError, Intently
from intently.service.demo import QUERIES, prepare_demo
from tests.support import exported, free_port, run, search_and_clicks, serving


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
    assert (tmp_path / "printed").read_text().count("jaguar\n83 searches") == 2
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
