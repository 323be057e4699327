import json
from itertools import product
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently.records.surveys import FACTORS, NEEDED
from intently.satisfaction.dependency import dependency_of
from tests.support import START, run, search_and_clicks

HEADER = "user,query,time," + ",".join(FACTORS)
TABLE = f"""{HEADER}
ann,Bhutan,2026-03-01 10:00,10,7,9,6,4,3,8,2,1,5
bob,bhutan,2026-03-02 10:00,1,1,1,1,1,1,1,,,
"""


def scored(*ratings):
    return dependency_of(dict(zip(FACTORS, ratings, strict=False)))


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("ratings", "expected"),
    [
        ([10, 7, 9, 6, 4, 3, 8, 2, 1, 5], (0.65, 0.65, "II", True)),
        ([10] * 10, (0.9, 0.7, "I", True)),
        ([10, 7, 9, 6, 1, 4, 8, 1, 1, 1], (0.7, 0.7, "II", True)),
        ([1, 8, 1, 1, 1, 8, 1, 1, 1, 1], (0.45, 0.45, "II", False)),
        ([1, 5, 8, 1, 5, 5, 1, 1, 1, 1], (0.45, 0.45, "III", False)),
        ([6] * 10, (0.2, 0.2, "III", False)),
        ([8, 8, 8, 8, 1, 1, 1], (0.7, 0.7, "I", True)),  # 525 of 950, once rescaled
    ],
)
def test_worked_cases(ratings, expected):
    score = scored(*ratings)
    assert (score.value, score.published, score.level, score.dependent) == expected


def test_a_better_rating_never_lowers_the_value_in_any_of_the_59049_patterns():
    scores = [scored(*pattern) for pattern in product((3, 4, 7), repeat=10)]
    steps = [3**n for n in range(10)]
    for n, score in enumerate(scores):
        worse = [scores[n - step] for step in steps if n // step % 3]
        assert score.value == max([score.published, *(other.value for other in worse)])
        assert all(score.level <= other.level for other in worse)
    assert len(scores) == 59_049
    assert sum(score.value != score.published for score in scores) == 8657


@given(
    st.fixed_dictionaries(
        dict.fromkeys(NEEDED, st.integers(1, 10)),
        optional=dict.fromkeys(("F8", "F9", "F10"), st.integers(1, 10)),
    )
)
def test_nor_does_it_in_a_shorter_survey(ratings):
    value = dependency_of(ratings).value
    assert all(dependency_of(ratings | {factor: 10}).value >= value for factor in ratings)


def test_the_command_scores_ratings_in_order_or_by_name():
    [score] = lines(
        run("dependency", *["10", "7", "9", "6", "4", "3", "8", "F10=5", "F9=1", "f8=2"], "--json")
    )
    assert (score["value"], score["capabilities"]["temporal"]) == (0.65, 10)
    assert "F7 (Results justified)" in run("dependency", "1,2,3,4,5,6").stderr


def test_a_table_is_scored_without_importing_and_bad_rows_are_named(tmp_path):
    (file := tmp_path / "r.csv").write_text(TABLE + "cy,x,2026-03-02,5,5,11,5,5,5,5,,,\n")
    done = run("dependency", file, "--by", "query", "--json", "--data", tmp_path / "data")
    assert [(r["of"], r["surveys"], r["value"]) for r in lines(done)] == [("bhutan", 2, 0.425)]
    assert done.returncode == 1
    assert "line 4" in done.stderr
    assert "F3 (Result display) is 11" in done.stderr
    assert not (tmp_path / "data").exists()


def test_an_imported_table_counts_once_by_user_query_and_day(intently, client, tmp_path):
    (file := tmp_path / "r.csv").write_text(TABLE)
    assert intently.import_files(file).accepted == {"search": 2, "survey": 2}
    assert intently.import_files(file).accepted == {}
    assert [(r.of, r.value) for r in intently.dependency("user")] == [("ann", 0.65), ("bob", 0.2)]
    assert [r["of"] for r in client.get("/v1/dependency").json()] == ["2026-03-01", "2026-03-02"]
    assert client.get("/v1/dependency?by=moon").status_code == 400
    assert "bhutan" in run("dependency", "--by", "query", "--data", tmp_path / "data").stdout


def test_a_table_may_name_the_factors_and_cite_searches(intently, tmp_path):
    intently.record(search_and_clicks("s1", "bhutan", ["a"], [], START, user="ann"))
    header = ";".join(["Search", *(FACTORS[factor] for factor in NEEDED)])
    (file := tmp_path / "r.csv").write_text(f"My survey\n\n{header}\ns1;9,0;9;9;9;9;9;9\n")
    assert intently.import_files(file).accepted == {"survey": 1}
    assert intently.search_detail("s1").dependency.mean_rating == 9


def test_equal_answers_of_unnamed_people_all_count(intently, tmp_path):
    (file := tmp_path / "r.csv").write_text(",".join(NEEDED) + "\n" + "5,5,5,5,5,5,5\n" * 3)
    intently.import_files(file)
    assert intently.dependency("all")[0].surveys == 3


def test_a_table_without_a_needed_factor_says_which(intently, tmp_path):
    (file := tmp_path / "r.csv").write_text("F1,F2,F3,F4,F5,F7\n5,5,5,5,5,5\n")
    assert "F6 (Relevance)" in intently.import_files(file).first_problems[0].error


def test_the_experiment_is_seeded_and_plots_each_simulated_user(tmp_path):
    first, again = (run("dependency", "--experiment", "--json", cwd=tmp_path) for _ in range(2))
    assert lines(first) == lines(again)
    plot = ElementTree.parse(tmp_path / "dependency.svg")
    assert len(plot.findall("{*}circle")) == len(lines(first)) == 100
    assert "simulated" in plot.find("{*}title").text
