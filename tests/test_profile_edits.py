import json

import pytest

from intently import InputError, Intently
from intently.errors import NotFoundError
from tests.people import (
    CODE,
    DAY,
    ENGINE_ORDER,
    JAVA,
    MINUTE,
    PROGRAMMING,
    PYTHON,
    SOON,
    edits,
    event,
    ids,
    java,
    meanings,
    reads_code,
    reads_travel,
    reasons,
    searches,
    tell,
    topics,
)
from tests.support import START, exported, run, write_lines


def test_a_set_value_outranks_clicks_and_unsetting_it_brings_them_back(intently):
    reads_code(intently)
    searches(intently, "java", JAVA, ["java-language-1"])
    learned = java(intently)
    edits(intently, "set_topic", topic="computers", value=0)
    assert meanings(java(intently))[-8:] == ["language"] * 8
    topic = topics(intently)[PROGRAMMING]
    assert (topic.probability, topic.is_set) == (0, True)
    edits(intently, "set_topic", topic="Computers")
    assert java(intently) == learned


def test_a_topic_inherits_from_the_nearest_one_above_it(intently):
    edits(intently, "set_topic", topic="Computers", value=0.1)
    edits(intently, "set_topic", topic=PROGRAMMING, value=0.9)
    reads_code(intently)
    found = topics(intently)
    assert found["Computers"].probability == 0.1
    assert found[f"{PROGRAMMING}/Programming Languages"].probability == 0.9


def test_affinities_count_at_once_and_can_be_changed(intently):
    edits(intently, "set_affinities", affinities={"computers": 0.9, "Arts": 0.4})
    assert meanings(java(intently))[0] == "language"
    edits(intently, "set_affinities", affinities={"Computers": 0.1})
    assert intently.profile("ann").affinities == {"Arts": 0.4, "Computers": 0.1}
    assert meanings(java(intently))[-1] == "language"


def test_a_removed_branch_returns_from_new_clicks_but_not_from_old_ones(intently):
    reads_code(intently)
    reads_travel(intently)
    java(intently)
    edits(intently, "remove_topic", topic="Computers")
    reads_code(intently, START - MINUTE)
    intently.learn()
    assert "Computers" not in topics(intently)
    assert "Recreation" in topics(intently)
    assert "language" not in meanings(java(intently))[:10]
    assert ids(java(intently, query="python", results=PYTHON[::-1]))[0] not in CODE
    reads_code(intently, START + 2 * MINUTE)
    assert PROGRAMMING in topics(intently)


def test_sites_can_be_raised_lowered_pinned_blocked_and_let_be(intently):
    def with_rule(site, **rule):
        edits(intently, "set_site", site=site, **rule)
        return java(intently)

    raised = with_rule("https://WWW.coffee.example/menu", rule="raise")
    assert meanings(raised)[0] == "coffee"
    assert reasons(raised, "java-coffee-1") == ["You raised coffee.example"]
    assert ids(with_rule("coffee.example")) == ENGINE_ORDER
    reads_code(intently)
    assert meanings(with_rule("coffee.example", rule="pin"))[:6] == ["coffee"] * 5 + ["language"]
    assert "coffee" not in meanings(with_rule("coffee.example", rule="block"))
    assert meanings(with_rule("island.example", rule="lower"))[-6:] == ["island"] * 6
    assert intently.profile("ann").sites == {"coffee.example": "block", "island.example": "lower"}


def reads_java_for_days(intently):
    for day in range(10):
        search = searches(intently, "jvm", JAVA[11:], ENGINE_ORDER[11:15], START - day * DAY)
    assert ids(java(intently))[0] == "java-language-1"
    return search


@pytest.mark.parametrize(
    ("action", "fields", "first"),
    [
        ("set_site", {"site": "language.example", "rule": "lower"}, "island"),
        ("set_site", {"site": "coffee.example", "rule": "raise"}, "coffee"),
        ("set_topic", {"topic": "Home/Cooking", "value": 1}, "coffee"),
        ("set_topic", {"topic": "Computers", "value": 0.5}, "island"),
    ],
)
def test_an_edit_outranks_even_a_strong_interest(intently, action, fields, first):
    reads_java_for_days(intently)
    edits(intently, action, **fields)
    assert meanings(java(intently))[:2] == [first] * 2


def test_a_thumb_down_outranks_even_a_strong_interest(intently):
    search = reads_java_for_days(intently)
    searches(intently, "java", JAVA, ["java-language-1"])
    tell(intently, event("rating", search=search, result="java-language-1", value=-1))
    reply = java(intently)
    assert (meanings(reply)[0], ids(reply)[-1]) == ("language", "java-language-1")
    assert reasons(reply, "java-language-1") == ["You gave this a thumb down"]


def test_nothing_is_learned_during_a_pause(intently):
    edits(intently, "pause", START - MINUTE)
    reads_code(intently)
    assert intently.profile("ann").paused
    edits(intently, "resume")
    assert not intently.profile("ann").paused
    assert (topics(intently), ids(java(intently))) == ({}, ENGINE_ORDER)
    reads_code(intently, START + 2 * MINUTE)
    assert meanings(java(intently))[0] == "language"


def test_a_reset_starts_again_from_nothing(intently):
    intently.rate("ann", reads_code(intently), CODE[0], 1)
    edits(intently, "set_site", site="island.example", rule="block")
    edits(intently, "set_affinities", affinities={"Home": 1})
    java(intently)
    assert intently.edit_profile("ann", {"action": "reset"}) == intently.profile("nobody")
    assert ids(java(intently)) == ENGINE_ORDER


def test_edits_in_one_call_apply_in_their_order(intently):
    steps = [{"action": "set_topic", "topic": "Arts", "value": n / 20} for n in range(20)]
    [topic] = intently.edit_profile("ann", {"action": "reset"}, *steps).topics
    assert topic.probability == 0.95


def test_edits_survive_learning_export_and_import(intently, tmp_path):
    edits(intently, "reset", START - MINUTE)
    reads_code(intently)
    reads_travel(intently)
    edits(intently, "remove_topic", topic="Computers")
    edits(intently, "set_topic", topic="Home/Cooking", value=1)
    edits(intently, "set_affinities", affinities={"Arts": 0})
    edits(intently, "set_site", site="language.example", rule="block")
    edits(intently, "pause")
    before = intently.profile("ann", time=SOON)
    with Intently(tmp_path / "copy") as copy:
        copy.import_files(write_lines(tmp_path / "log.jsonl", exported(intently)))
        for one in (intently, copy):
            one.learn()
            assert one.profile("ann", time=SOON) == before
            assert meanings(java(one))[0] == "coffee"
            assert "language" not in meanings(java(one))
        assert ids(java(copy)) == ids(java(intently))


def test_a_thumb_can_be_changed_and_taken_back_from_another_search(intently):
    first, second = (searches(intently, None, JAVA) for _ in range(2))
    intently.rate("ann", first, "java-language-6", 1)
    reply = java(intently)
    assert meanings(reply)[:2] == ["language"] * 2
    assert "You gave this a thumb up" in reasons(reply, "java-language-6")
    assert topics(intently)[PROGRAMMING].probability > 0.75

    intently.rate("ann", second, "java-language-6", -1)
    assert ids(java(intently))[-1] == "java-language-6"
    assert [(r.search, r.value) for r in intently.profile("ann").ratings] == [(second, -1)]

    intently.rate("ann", first, "java-language-6", 0)
    assert intently.profile("ann") == intently.profile("nobody")
    assert ids(java(intently)) == ENGINE_ORDER


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"action": "explode"}, "action"),
        ({"action": "set_topic", "value": 1}, "needs `topic`"),
        ({"action": "set_topic", "topic": "Arts", "value": 2}, "value"),
        ({"action": "set_topic", "topic": "Arts", "value": "high"}, "value"),
        ({"action": "set_topic", "topic": "Arts", "value": float("nan")}, "value"),
        ({"action": "set_topic", "topic": "/"}, "no topic '/'"),
        ({"action": "remove_topic", "topic": "Programming"}, f"Did you mean '{PROGRAMMING}'"),
        ({"action": "set_affinities", "affinities": {PROGRAMMING: 1}}, "`affinities`"),
        ({"action": "set_site", "site": "not a host", "rule": "pin"}, "not a host name"),
        ({"action": "set_site", "site": "a.example", "rule": "hide"}, "rule"),
        ({"action": "pause", "topic": "Arts"}, "`topic` has no meaning"),
    ],
)
def test_a_malformed_edit_names_the_cause_and_changes_nothing(intently, edit, cause):
    with pytest.raises(InputError, match=cause):
        intently.edit_profile("ann", {"action": "pause"}, edit)
    assert intently.record({"type": "edit", "id": "e", "user": "ann", **edit}).accepted == 0
    assert exported(intently) == []


def test_a_malformed_rating_names_the_cause_and_changes_nothing(intently):
    search = searches(intently, "java", JAVA)
    with pytest.raises(InputError, match="value"):
        intently.rate("ann", search, "java-island-1", 5)
    with pytest.raises(InputError, match="'other' is not in that search"):
        intently.rate("ann", search, "other", 1)
    with pytest.raises(NotFoundError, match="no search with the id 'lost'"):
        intently.rate("ann", "lost", "java-island-1", 1)
    assert len(exported(intently)) == 1


def test_a_profile_is_read_and_edited_over_http(intently, client):
    reads_code(intently, user="team/ann")
    address = "/v1/profiles/team%2Fann"
    assert client.get(address, params={"time": SOON}).json()["topics"][0]["path"] == "Computers"
    refused = client.post(address, json=[{"action": "pause"}, {"action": "remove_topic"}])
    assert refused.status_code == 400
    assert "needs `topic`" in refused.text
    edited = client.post(address, json=[{"action": "set_site", "site": "a.example", "rule": "pin"}])
    assert (edited.json()["sites"], edited.json()["paused"]) == ({"a.example": "pin"}, False)


def test_a_profile_is_read_edited_and_rated_from_the_command_line(intently):
    search, data = reads_code(intently), ("--data", intently.installation.folder)
    assert run("rate", "ann", search, CODE[0], "up", *data).stdout == "Recorded.\n"
    shown = run("profile", "ann", "--set", "arts=0", "--site", "a.example=pin", "--pause", *data)
    lines = [" ".join(line.split()) for line in shown.stdout.splitlines()]
    assert lines[0] == "ann (learning is paused)"
    assert {"0% Arts set", "Sites: a.example (pin)"} <= set(lines)
    assert "Thumbs: Learning Python as a complete beginner (up)" in lines

    refused = run("profile", "ann", "--reset", "--set", "Arts=lots", *data)
    assert refused.returncode != 0
    assert "'lots' is not a number from 0 to 1" in refused.stderr
    view = json.loads(run("profile", "ann", "--set", "Arts=", "--resume", "--json", *data).stdout)
    assert (view["paused"], view["sites"]) == (False, {"a.example": "pin"})
    assert not any(topic["is_set"] for topic in view["topics"])
