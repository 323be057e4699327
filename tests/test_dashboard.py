"""The dashboard's figures, who may see them, and the report file."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from intently import Intently
from intently.evaluation.answer import is_it_helping
from intently.records.measures import Verdict
from intently.service import digesting
from intently.service.accounts import Accounts
from intently.service.dashboard import dashboard
from intently.store.summing import ALL_TIME
from intently.web.app import create_app
from intently.web.charts import round_levels
from tests.stand_ins import SearXNG
from tests.support import START, run, sample_results, search_and_clicks
from tests.visiting import PASSWORD, visiting

DAY = 86_400_000
IDS = list("abcdefghijklmnop")
MARKUP = "=1+1 <img src=x>"


def board_of(intently):
    intently.learn()
    return dashboard(intently.installation, ALL_TIME)


def lifted(name, time=START, query="q", **about):
    """The engine had `e` fifth, and it was opened in first place."""
    return search_and_clicks(name, query, IDS, "e", time, order=list("epabcdfghijklmno"), **about)


@pytest.fixture
def admin(intently):
    Accounts(intently.installation).add("boss", PASSWORD, admin=True)
    with visiting(create_app(intently)) as guest:
        guest.log_in("boss")
        yield guest


def test_a_days_figures_are_those_worked_out_by_hand(intently):
    thumb = {
        "type": "rating",
        "id": "t",
        "time": START + 5,
        "search": "one",
        "result": "e",
        "value": 1,
    }
    empty, ignored = (
        search_and_clicks("none", "zzz", [], []),
        search_and_clicks("dull", "dull", IDS, []),
    )
    intently.record([*lifted("one", user="ann"), thumb, *empty, *ignored])
    board = board_of(intently)
    [day] = board.days
    assert (day.date, day.searches, day.people, day.with_a_click, day.thumbs_up) == (
        "2023-11-14",
        3,
        1,
        1,
        1,
    )
    assert (day.rank_distance, day.average_rank, day.engine_average_rank) == (4, 1, 5)
    assert (day.rank_scoring, day.engine_rank_scoring) == (100, 50)
    assert day.overlap == pytest.approx((11 / 12 + 1) / 2)
    assert [[row.query for row in rows] for rows in (board.no_results, board.no_clicks)] == [
        ["zzz"],
        ["dull"],
    ]


def test_figures_kept_up_step_by_step_equal_those_made_at_once(intently, tmp_path, monkeypatch):
    events = [
        e
        for n in range(150)
        for e in lifted(f"s{n}", START + n * 70_000, f"q{n % 7}", user=f"u{n % 2}")
    ]
    events += [e for n in range(5) for e in lifted(f"nameless{n}")]
    events += [
        {
            "type": "dwell",
            "id": f"d{n}",
            "time": START + n * 70_000 + 9000,
            "search": f"s{n}",
            "result": "e",
            "seconds": n,
        }
        for n in range(150)
    ]
    with Intently(tmp_path / "at once") as other:
        other.record(events)
        expected = board_of(other)
    monkeypatch.setattr(digesting, "SEARCHES_AT_ONCE", 2 * digesting.NEIGHBOURS + 1)
    for part in range(3):
        intently.record(events[part::3])
        board = board_of(intently)
    assert list(map(astuple, board.days)) == [pytest.approx(astuple(day)) for day in expected.days]
    assert board.poor_searches == expected.poor_searches


def test_a_poor_search_opens_on_what_was_shown_and_its_weakest_factors(intently):
    ratings = {f"F{n}": 5 for n in range(1, 8)} | {"F2": 1}
    survey = {"type": "survey", "id": "v", "time": START + 9000, "search": "s0", "ratings": ratings}
    intently.record([survey, *(e for n in range(3) for e in lifted(f"s{n}", user=f"u{n}"))])
    board = board_of(intently)
    first = board.poor_searches[0]
    assert (first.id, first.weakest_factors[0]) == ("s0", ("Links work", 1))
    assert [(result.title, result.is_clicked) for result in first.shown[:2]] == [
        ("e", True),
        ("p", False),
    ]
    assert board.poor_queries[0].weakest_factors == first.weakest_factors
    assert board.dependency["user"][0].of == "u0"


def test_ratings_without_a_search_count_as_surveys_and_not_as_searches(intently, tmp_path):
    (tmp_path / "ratings.csv").write_text("user,query,F1,F2,F3,F4,F5,F6,F7\nann,q,2,2,2,2,2,2,2\n")
    intently.import_files(tmp_path / "ratings.csv")
    intently.record(lifted("s"))
    board = board_of(intently)
    assert ([day.searches for day in board.days], board.no_clicks) == ([1], [])
    assert board.dependency["all"][0].surveys == 1


def test_a_goal_in_demand_that_the_engine_buries_is_named(intently):
    results = sorted(sample_results("jaguar"), key=lambda result: "console" in result["id"])
    wanted = [[r["id"] for r in results if meaning in r["id"]] for meaning in ("console", "cat")]
    for n in range(30):
        intently.record(
            search_and_clicks(
                f"s{n}", "jaguar", results, wanted[n % 3 == 0][n % 2 :][:3], user=f"u{n}"
            )
        )
    board = board_of(intently)
    assert [row.query for row in board.ambiguous] == ["jaguar"]
    worst = board.neglected[0]
    assert (worst.share_of_top_ten, worst.best_rank) == (0, 16)
    assert worst.demand == pytest.approx(2 / 3, abs=0.1)


def test_clicks_on_our_own_order_never_prove_that_it_helps(intently):
    intently.record([e for n in range(120) for e in lifted(f"s{n}")])
    board = board_of(intently)
    assert is_it_helping(board, None).word == "Too early to tell"
    assert "4.0 places higher" in is_it_helping(board, None).reasons[0]
    assert is_it_helping(board, Verdict("better", "")).word == "Probably"


def test_only_an_admin_sees_it(intently, admin):
    Accounts(intently.installation).add("ada", PASSWORD)
    paths = ("/dashboard", "/dashboard?table=days", "/dashboard/goals?q=x")
    assert {admin.client.get(path).status_code for path in paths} == {200}
    admin.log_in("ada")
    assert {admin.client.get(path).status_code for path in paths} == {403}
    admin.send("/logout")
    assert {admin.client.get(path).url.path for path in paths} == {"/login"}


def test_dates_narrow_it_and_its_csv_holds_no_formula(intently, admin):
    for n in range(3):
        intently.record(search_and_clicks(f"s{n}", MARKUP, [], [], START + n * DAY))
    intently.learn()
    text = admin.client.get("/dashboard?first=2023-11-15&table=no-results").text
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["query"], row["with_no_results"]) == ("'" + MARKUP, "2")
    assert not admin.open("/dashboard").css("main img")
    assert "no searches in these days" in admin.open("/dashboard", last="2001-01-01").text()
    for query in ("first=2024-02-02&last=2024-01-01", "first=soon", "table=other"):
        assert admin.client.get("/dashboard?" + query).status_code in (400, 404)


def test_a_download_holds_the_rows_that_the_page_leaves_out(intently, admin):
    ratings = {f"F{n}": 5 for n in range(1, 8)}
    for n in range(180):
        survey = {"type": "survey", "id": f"v{n}", "search": f"s{n}", "ratings": ratings}
        search = search_and_clicks(f"s{n}", f"q{n % 60}", IDS, [], user=f"u{n % 60}")
        intently.record([*search, survey])
    assert len(board_of(intently).no_clicks) == 50
    for table in ("least-satisfying", "no-clicks", "dependency-by-query", "dependency-by-user"):
        assert len(admin.client.get(f"/dashboard?table={table}").text.splitlines()) == 61


def test_a_query_that_changes_when_normalised_twice_does_not_stop_learning(intently):
    query = "\u00df\u0301"  # folds to "ss" and an accent, which then joins the last "s"
    intently.record([e for n in range(3) for e in lifted(f"s{n}", query=query)])
    assert board_of(intently).poor_queries[0].row.searches == 3


def test_imported_ratings_show_before_there_is_any_search(intently, admin, tmp_path):
    (tmp_path / "ratings.csv").write_text("user,query,F1,F2,F3,F4,F5,F6,F7\nann,q,2,2,2,2,2,2,2\n")
    intently.import_files(tmp_path / "ratings.csv")
    intently.learn()
    assert "Lowest dependency, by user" in admin.open("/dashboard").text()


def test_a_failing_source_shows_in_the_report(tmp_path):
    with (
        SearXNG() as searxng,
        Intently(tmp_path, sources=[searxng.source], source_seconds=0.5) as intently,
    ):
        for searxng.hanging in (False, False, False, True):
            intently.search("jaguar")
    assert run("report", tmp_path / "out.html", "--data", tmp_path).returncode == 0
    assert "<td>SearXNG</td><td>4</td><td>1 (25%)</td>" in (tmp_path / "out.html").read_text(
        "utf-8"
    )


@given(
    st.floats(-1e6, 1e6).map(lambda x: round(x, 4)), st.floats(0, 1e6).map(lambda x: round(x, 4))
)
def test_an_axis_takes_in_zero_and_every_value(low, width):
    levels = round_levels(low, low + width)
    assert 2 <= len(levels) <= 7
    assert levels[0] <= min(low, 0) + 1e-6
    assert levels[-1] >= max(low + width, 0) - 1e-6
