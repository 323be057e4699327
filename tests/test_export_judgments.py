import csv
import json
from collections import Counter
from random import Random

import pytest
from scipy.stats import spearmanr

from tests.support import run, search_and_clicks


def record_crowd(intently, query, results, clicked, people=30, **about):
    for n in range(people):
        name = f"{query}{about}{n}"
        intently.record(search_and_clicks(name, query, results, clicked, **{"user": name, **about}))


def judgments(intently, folder, **options):
    intently.export_file(folder / "ratings.csv", format="quepid", **options)
    with (folder / "ratings.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["query", "docid", "rating"]
    return {(query, result): int(grade) for query, result, grade in rows}


def agreements(intently, folder, engine_noise):
    """With the true appeal: of the grades, and of click rates. A rank r is read 1/r of the time."""
    rng, appeal, clicks, events = Random(1), {}, Counter(), []
    for query in map(str, range(30)):
        appeal |= {(query, key): rng.random() for key in "abcdefghij"}
        order = sorted("abcdefghij", key=lambda key: rng.gauss(-appeal[query, key], engine_noise))
        for n in range(150):
            clicked = [
                key for r, key in enumerate(order, 1) if rng.random() < appeal[query, key] / r
            ]
            clicks.update((query, key) for key in clicked)
            events += search_and_clicks(f"{query}/{n}", query, order, clicked, user=f"u{n}")
    intently.record(events)
    grades = judgments(intently, folder)
    assert len(grades) > 250
    assert set(grades.values()) == {0, 1, 2, 3}
    truth = [appeal[key] for key in grades]
    return [spearmanr(truth, [found[key] for key in grades])[0] for found in (grades, clicks)]


def test_grades_agree_with_simulated_appeal_better_than_click_rates_do(intently, tmp_path):
    graded, raw = agreements(intently, tmp_path, engine_noise=2)
    assert graded > raw + 0.05


def test_a_good_engines_top_results_are_not_marked_down_for_their_place(intently, tmp_path):
    graded, _ = agreements(intently, tmp_path, engine_noise=0.25)
    assert graded > 0.75


def test_qrels_have_four_columns_and_a_file_of_queries(intently, tmp_path):
    record_crowd(intently, "R/C\tboats", ["top", "a b\u2003c"], ["a b\u2003c"])
    record_crowd(intently, "rare", ["a"], ["a"], people=2)
    done = run("export", "--format=qrels", "--output", tmp_path / "q", "--data", tmp_path / "data")
    assert "2 judgments for 1 query" in done.stderr
    assert "Left out: 1 query" in done.stderr
    query = json.loads((tmp_path / "q.queries.jsonl").read_text())
    assert query["text"] == "R/C boats"
    [best, worst] = map(str.split, (tmp_path / "q").read_text().splitlines())
    assert best[:3] == [query["_id"], "0", "a%20b%E2%80%83c"]
    assert (worst[2], int(worst[3]) < int(best[3])) == ("top", True)


def test_a_query_cannot_become_a_formula(intently, tmp_path):
    record_crowd(intently, "=1+1", ["@a"], ["@a"])
    assert list(judgments(intently, tmp_path)) == [("'=1+1", "'@a")]


def test_one_person_is_too_little_evidence_however_often_they_click(intently, tmp_path):
    record_crowd(intently, "jaguar", "ab", "b", user="ann")
    assert judgments(intently, tmp_path) == {}


def test_clicks_without_a_list_are_not_judged(intently, tmp_path):
    record_crowd(intently, "jaguar", [], "b", partial=True)
    assert judgments(intently, tmp_path) == {}


@pytest.mark.parametrize(("context", "result"), [(None, "page"), ("images", "photo")])
def test_contexts_are_judged_apart(intently, tmp_path, context, result):
    record_crowd(intently, "jaguar", ["page"], ["page"])
    record_crowd(intently, "jaguar", ["photo"], ["photo"], context="images")
    assert list(judgments(intently, tmp_path, context=context)) == [("jaguar", result)]
