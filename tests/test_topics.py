"""The shipped taxonomy and its classifier."""

import json

import pytest

from tests.support import SAMPLE_CORPUS, run, sample_results, topics_of

TOP_LEVEL = [
    "Arts",
    "Business",
    "Computers",
    "Games",
    "Health",
    "Home",
    "News",
    "Recreation",
    "Reference",
    "Science",
    "Shopping",
    "Society",
    "Sports",
]


def test_thirteen_topics_each_have_two_levels_below(intently):
    topics = intently.topics().topics
    assert [path for path in topics if "/" not in path] == TOP_LEVEL
    assert {path.split("/")[0] for path in topics if path.count("/") == 2} == set(TOP_LEVEL)
    assert max(path.count("/") for path in topics) == 2
    assert all(topics.values())


def test_python_http_and_the_command_list_the_same_topics(intently, client):
    topics, folder = intently.topics().topics, intently.installation.folder
    summary = {"topics": topics, "labelled_pages": 0, "directory_rows": 0}
    assert client.get("/v1/topics").json() == summary
    assert json.loads(run("topics", "--json", "--data", folder).stdout) == summary
    assert run("topics", "--data", folder).stdout.splitlines() == list(topics)


@pytest.mark.parametrize(
    ("title", "top"),
    [
        ("Jazz trumpeter releases a new album with her quartet", "Arts"),
        ("Debugging a compiler error in your source code", "Computers"),
        ("Symptoms and treatment of diabetes", "Health"),
        ("Easy recipe for roast chicken and potatoes", "Home"),
        ("Astronomers find a planet orbiting a distant star", "Science"),
        ("Striker scores twice in the football league final", "Sports"),
    ],
)
def test_a_plain_title_gets_its_topic(intently, title, top):
    assert topics_of(intently, title=title)[0].startswith(top + "/")


def test_the_meanings_of_one_word_get_different_topics(intently):
    results = intently.rank(sample_results("java"), query="java", record=False).results
    computing = {r.id for r in results if r.topics and r.topics[0].path.startswith("Computers")}
    assert computing == {r.id for r in results if "language" in r.id}
    assert all(0 < sum(topic.p for topic in r.topics) <= 1 for r in results if r.topics)


@pytest.mark.parametrize(
    "title", ["", "?! ...", "xqzt vbnmk wrtpl", "東京の天気予報", "Ağaç dikimi nasıl yapılır"]
)
def test_a_page_that_cannot_be_read_gets_no_topic(intently, title):
    assert topics_of(intently, title=title) == []


def test_topics_do_not_depend_on_the_query_or_the_other_results(intently):
    results = sample_results("jaguar")
    together = intently.rank(results, query="jaguar", record=False).results
    assert [t.path for t in together[3].topics] == topics_of(intently, **results[3])


@pytest.mark.parametrize("title", ["Civil War battles", "Los Angeles Lakers basketball"])
def test_one_word_of_another_language_does_not_make_a_text_foreign(intently, title):
    assert intently.rank([{"id": "1", "title": title}]).results[0].topics


def test_what_was_taught_is_kept_and_made_again_when_damaged(tmp_path):
    def topics_in_a_new_process():
        reply = json.loads(run("search", "jaguar", "--json", "--data", tmp_path).stdout)
        return {result["id"]: result["topics"] for result in reply["results"]}

    run("index", SAMPLE_CORPUS, "--data", tmp_path)
    first, file = topics_in_a_new_process(), tmp_path / "topics.npz"
    whole, written = file.read_bytes(), file.stat().st_mtime_ns
    assert any(first.values())
    assert (topics_in_a_new_process(), file.stat().st_mtime_ns) == (first, written)
    file.write_bytes(whole[:5000] + bytes(5000) + whole[10_000:])
    assert topics_in_a_new_process() == first
    assert file.read_bytes()[5000:10_000] == whole[5000:10_000]
