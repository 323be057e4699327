"""User studies, with made-up participants."""

import csv
import io
import json
import time
from contextlib import ExitStack
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from scipy.stats import ttest_rel

from intently import Intently
from intently.evaluation.questionnaires import questions
from intently.evaluation.study_figures import USEFULNESS, alpha, comparisons
from intently.records.days import date_of
from intently.records.studies import PersonReport, Use
from intently.service import participation
from intently.service.accounts import Accounts
from intently.service.installation import now_ms
from intently.service.studies import Studies
from intently.service.study_report import study_report
from intently.web.app import create_app
from tests.in_browser import press, search
from tests.support import SAMPLE_CORPUS, run, search_and_clicks, serving
from tests.visiting import PASSWORD, visiting

DAY = 86_400_000
FIRST = 19_000  # the study runs for days 0 to 10 from here, so its middle is day 5
SECRET = "zymurgy went well"


def on(day):
    return date.fromisoformat(date_of(FIRST + day))


def filled(phase, **own):
    plain = {k: "4" if q.ends else next(iter(q.choices), "") for k, q in questions(phase).items()}
    return {"study": "spring", "phase": phase, **plain, **own}


class Trial:
    def __init__(self, intently, stack):
        self.intently, self.stack, self.day = intently, stack, 0
        self.app, self.studies = create_app(intently), Studies(intently.installation)
        self.studies.define("spring", on(0), on(10), [])

    def guest(self, name):
        guest = self.stack.enter_context(visiting(self.app))
        guest.register(name)
        return guest

    def invited(self, name):
        guest = self.guest(name)
        self.studies.invite("spring", [name.upper()])
        return guest

    def joined(self, name):
        guest = self.invited(name)
        guest.send("/study", study="spring", action="consent")
        return guest

    def searched(self, name, *days):
        """Each opens the engine's third result, which Intently put first."""
        for n, day in enumerate(days):
            about = {"user": name, "order": list("cab"), "time": (FIRST + day) * DAY + n}
            events = search_and_clicks(f"{name}{day}-{n}", "quixotic", "abc", "c", **about)
            assert not self.intently.record(events).rejected

    def report(self):
        return study_report(self.intently.installation, "spring")


@pytest.fixture
def trial(intently, monkeypatch):
    with ExitStack() as stack:
        made = Trial(intently, stack)
        monkeypatch.setattr(participation, "now_ms", lambda: (FIRST + made.day) * DAY + DAY // 2)
        for module in ("participation", "study_report"):
            monkeypatch.setattr(f"intently.service.{module}.today", lambda: FIRST + made.day)
        yield made


def notice(guest):
    return " ".join(found.text() for found in guest.open("/").css(".notice.study"))


def answer(guest, phase, **own):
    return guest.send("/study/questions", **filled(phase, **own))


def traces(folder, word):
    return [p.name for p in folder.rglob("*") if p.is_file() and word.encode() in p.read_bytes()]


def test_nothing_enters_a_study_without_consent(trial):
    silent, unwilling, outsider = trial.invited("ada"), trial.invited("ben"), trial.guest("cy")
    assert "invited" in notice(silent)
    unwilling.send("/study", study="spring", action="decline")
    assert notice(unwilling) == notice(outsider) == ""
    assert outsider.send("/study", study="spring", action="consent").status_code == 404
    assert answer(silent, "before").status_code == answer(unwilling, "before").status_code == 400
    silent.open("/profile")
    trial.searched("ada", 0, 1, 2)
    trial.day = 2
    report = trial.report()
    assert (report.people, sum(report.searches_by_day.values())) == ([], 0)
    assert report.standings == {"joined": 0, "invited": 1, "declined": 1}
    silent.send("/study", study="spring", action="consent")
    [person] = trial.report().people
    assert (person.use.searches, person.use.profile_views) == (1, 0)


def test_each_questionnaire_is_offered_on_its_days(trial):
    trial.day = -1
    ada, offered = trial.joined("ada"), {}
    for trial.day in (-1, 0, 4, 5, 9, 10, 24, 25):
        field = ada.open("/study/questions", study="spring").css_first("[name=phase]")
        offered.setdefault(field and field.attributes["value"], []).append(trial.day)
    assert offered == {None: [-1, 25], "before": [0, 4], "midway": [5, 9], "after": [10, 24]}


def test_a_questionnaire_is_answered_once_and_not_early(trial):
    ada = trial.joined("ada")
    assert "not open today" in answer(ada, "after").text
    assert answer(ada, "before", skill="2").status_code == 303
    assert "already" in answer(ada, "before", skill="7").text
    ada.send("/study", study="spring", action="consent")
    trial.studies.invite("spring", ["ada"])
    assert notice(ada) == ""
    assert trial.report().people[0].answers["before"]["skill"] == 2


@pytest.mark.parametrize("bad", [{"skill": ""}, {"skill": "8"}, {"usual_engine": "x" * 1001}])
def test_a_bad_answer_is_named_and_the_rest_are_kept(trial, bad):
    own = {"usual_engine": "</textarea><i>", "useful_speed": "6"} | bad
    reply = answer(trial.joined("ada"), "before", **own)
    assert (reply.status_code, reply.text.count('class="problem"')) == (400, 1)
    assert 'name="useful_speed" value="6" required checked' in reply.text
    assert own["usual_engine"].replace("<", "&lt;").replace(">", "&gt;") in reply.text
    assert trial.report().answered["before"] == 0


def test_those_whose_use_drops_are_reminded_and_listed(trial):
    use = {"steady": [0, 1, 2, 3, 4], "gone": [0], "fading": [0] * 20 + [2, 3]}
    guests = {name: trial.joined(name) for name in use}
    trial.invited("silent")
    assert trial.studies.dropped_off("spring") == []
    trial.day = 4
    for name, guest in guests.items():
        answer(guest, "before")
        trial.searched(name, *use[name])
    assert trial.studies.dropped_off("spring") == ["fading", "gone"]
    assert [name for name in use if "still running" in notice(guests[name])] == ["gone", "fading"]
    trial.day = 11
    assert trial.studies.dropped_off("spring") == []


def test_the_report_joins_answers_with_behaviour_and_finds_contradictions(trial):
    honest, boastful, rare = map(trial.joined, ("wilhelmina", "bartholomew", "rosalind"))
    honest.open("/profile")
    trial.searched("wilhelmina", -1, 0, 1, 2, 3, 4, 5, 11)
    trial.searched("rosalind", 1)
    when = {"time": FIRST * DAY + 9, "user": "wilhelmina"}
    thumb = {"type": "rating", "id": "r", "search": "wilhelmina0-1", "result": "c", "value": 1}
    edit = {"type": "edit", "id": "e", "action": "set_site", "site": "a.org", "rule": "pin"}
    trial.intently.record([thumb | when, edit | when])
    trial.day = 5
    answer(honest, "midway", used="most_days", good_incident="=1+1")
    answer(boastful, "midway", used="most_days")
    unseen = {"profile_clear": "skipped", "profile_correct": "skipped"}
    answer(rare, "midway", used="most_days", rated="no", **unseen)
    trial.day = 12
    boastful.open("/profile")  # too late to excuse the answer
    people = {person.use.searches: person for person in trial.report().people}
    assert people[6].use == Use(11, 6, 6, 6 / 11, 6, 1, 0, 2.0, 1, 1)
    assert people[6].contradictions == []
    assert people[1].contradictions == [
        "midway: reported searching on most days, but did on 1 of 6"
    ]
    assert people[0].contradictions == [
        "midway: judged their profile without having opened it",
        "midway: reported searching, but the log has no search",
        "midway: reported giving thumbs, but the log has none",
    ]

    assert honest.client.get("/studies?csv=1").status_code == 403
    Accounts(trial.intently.installation).change("rosalind", is_admin=True)
    table = rare.client.get("/studies?csv=1").text
    rows = {row["searches"]: row for row in csv.DictReader(io.StringIO(table))}
    assert (rows["6"]["midway_good_incident"], rows["6"]["midway_quality"]) == ("'=1+1", "4")
    command = ("study", "report", "spring", "--data", trial.intently.installation.folder)
    told, page = run(*command).stdout, rare.open("/studies").css_first("main").text()
    assert "too few people: 3 of the 5 needed" in told
    for output in (table, told, page, run(*command, "--json").stdout):
        assert people[6].pseudonym in output
        assert not any(word in output for word in ("wilhelmina", "rosalind", "quixotic"))


def people_with(**phases):
    nothing = Use(1, 0, 0, 0, 0, 0, 0, None, 0, 0)
    each = zip(*phases.values(), strict=True)
    answers = (
        {
            phase: dict(zip(USEFULNESS, row, strict=True))
            for phase, row in zip(phases, rows, strict=True)
        }
        for rows in each
    )
    return [PersonReport("p", nothing, own, []) for own in answers]


def test_alpha_is_as_worked_out_by_hand():
    # The items' variances are 2.5, 2.5 and 2.5. The totals 4, 5, 10, 12, 14 have variance 19.
    rows = [(1, 2, 1), (2, 1, 2), (3, 3, 4), (4, 5, 3), (5, 4, 5)]
    assert alpha(people_with(after=rows), "after").value == pytest.approx(1.5 * (1 - 7.5 / 19))
    assert alpha(people_with(after=rows[:4]), "after").value is None
    assert "undefined" in alpha(people_with(after=rows[:1] * 5), "after").note


ITEMS = st.tuples(*[st.integers(1, 7)] * 3)


@given(st.lists(st.tuples(ITEMS, ITEMS), min_size=5, max_size=20))
def test_alpha_and_the_paired_test_agree_with_numpy_and_scipy(pairs):
    before, after = np.array(pairs).transpose(1, 0, 2)
    people = people_with(before=before.tolist(), after=after.tolist())
    if np.ptp(after.sum(1)):
        cov = np.cov(after.T)
        between = cov[np.triu_indices(3, 1)].mean()
        expected = 3 * between / (cov.diagonal().mean() + 2 * between)
        assert alpha(people, "after").value == pytest.approx(expected, abs=1e-9)
    ours = comparisons(people)[0].difference
    if np.ptp((after - before).sum(1)):
        theirs = ttest_rel(after.mean(1), before.mean(1))
        expected = (theirs.pvalue, *theirs.confidence_interval())
        assert (ours.p, ours.low, ours.high) == pytest.approx(expected, abs=1e-9)
    else:
        assert ours is None


def test_forgetting_erases_participation_down_to_the_bytes(trial):
    answer(trial.joined("wilhelmina"), "before", usual_engine=SECRET)
    folder, words = trial.intently.installation.folder, [SECRET, "wilhelmina"]
    words.append(trial.report().people[0].pseudonym)
    answer(trial.joined("ben"), "before")
    assert all(traces(folder, word) for word in words)
    trial.intently.forget("wilhelmina")
    assert not any(traces(folder, word) for word in words)
    assert trial.report().answered["before"] == 1


def test_withdrawing_erases_the_answers_even_after_the_study(trial):
    ada, folder = trial.joined("ada"), trial.intently.installation.folder
    answer(ada, "before", usual_engine=SECRET)
    trial.day = 100
    ada.send("/study", study="spring", action="decline")
    assert trial.report().people == []
    deadline = time.monotonic() + 60
    while traces(folder, SECRET):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert ada.name() == "ada"


def test_a_download_holds_the_answers_and_still_imports(trial, tmp_path):
    ada = trial.joined("ada")
    trial.searched("ada", 0)
    answer(ada, "before", usual_engine=SECRET)
    (file := tmp_path / "mine.jsonl").write_bytes(ada.client.get("/download").content)
    assert SECRET in file.read_text()
    assert run("import", file, "--data", tmp_path / "other").returncode == 0
    with Intently(tmp_path / "other") as other:
        other.learn()
        assert [event.type for event in other.export("ada")].count("search") == 1
        other.forget("ada")
    assert traces(tmp_path / "other", SECRET) == []


def test_a_download_says_what_was_asked_and_that_it_was_no_visit(trial):
    answer(ada := trial.joined("ada"), "before", age="25_to_44", skill="6")
    standing, answers = map(json.loads, ada.client.get("/download").text.splitlines())
    assert all("not a page visit" in line["title"] for line in (standing, answers))
    assert "How old are you? 25 to 44\n" in answers["excerpt"]
    assert "with it? 6 (1: A beginner, 7: An expert)\n" in answers["excerpt"]


def test_a_download_invents_no_time_and_a_later_one_imports_beside_it(trial, tmp_path):
    ada = trial.invited("ada")
    assert "time" not in ada.client.get("/download").json()
    trial.intently.export_file(tmp_path / "ada.parquet", format="parquet", user="ada")
    with Intently(tmp_path / "other") as other:
        assert other.import_files(tmp_path / "ada.parquet").accepted == {"visit": 1}
        ada.send("/study", study="spring", action="consent")
        for _ in range(2):
            assert other.record(ada.client.get("/download").content).rejected == []
            ada.open("/profile")


def test_removing_an_account_erases_its_answers_down_to_the_bytes(trial):
    home = trial.intently.installation
    answer(trial.joined("ada"), "before", usual_engine=SECRET)
    Accounts(home).remove("ada")
    trial.intently.learn()
    assert traces(home.folder, SECRET) == []


def test_the_command_defines_lists_and_removes_and_names_mistakes(intently, tmp_path):
    def study(*arguments, **options):
        done = run("study", *arguments, "--data", intently.installation.folder, **options)
        return done.stdout + done.stderr

    Accounts(intently.installation).add("ada", PASSWORD)
    dates = ("--first", "2020-03-01", "--last", "2020-03-14")
    assert "no account named 'bob'" in study("define", "s", "ada", "bob", *dates)
    assert "lasts 3 to" in study("define", "s", "--first", "2020-03-14", "--last", "2020-03-01")
    assert "invited 0 accounts" in study("define", "s", *dates)
    assert "already" in study("define", "s", *dates)
    assert "1 new account" in study("add", "s", "ada", "ADA")
    assert study() == "s: 2020-03-01 to 2020-03-14; 0 joined, 1 invited, 0 declined\n"
    told = study("report", "s", "--json", "--csv", tmp_path / "s.csv")
    assert len(json.loads(told.splitlines()[0])["searches_by_day"]) == 14
    assert (tmp_path / "s.csv").read_text().startswith("pseudonym,days,")
    assert "own files" in study(
        "report", "s", "--csv", intently.installation.folder / "intently.db"
    )
    assert "Removed" in study("remove", "s", input="y\n")
    assert "no study named 's'" in study("dropped", "s")


def test_a_person_joins_and_answers_on_a_phone_without_javascript(intently, browser):
    home, today = intently.installation, now_ms() // DAY - FIRST
    intently.index(SAMPLE_CORPUS)
    Accounts(home).add("ada", PASSWORD)
    Accounts(home).change("ada", is_welcomed=True)
    Studies(home).define("spring", on(today - 9), on(today), ["ada"], "Ask <b>us</b> anything.")
    phone = {"viewport": {"width": 340, "height": 700}, "java_script_enabled": False}
    with serving(home.folder) as site, browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(site.url + "/study")
        page.get_by_label("Name").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "button", "Log in")
        expect(page.get_by_text("Ask <b>us</b> anything.")).to_be_visible()
        press(page, "button", "I agree to take part")
        search(page, site, "jaguar")
        press(page, "link", "Answer the questionnaire")
        assert page.evaluate("document.documentElement.scrollWidth") == 340
        page.get_by_label("a time when it let you down").fill("Too many cars")
        for question in questions("after").values():
            if question.ends or question.choices:
                label = (
                    f"7 : {question.ends[1]}" if question.ends else [*question.choices.values()][-1]
                )
                group = page.get_by_role("group", name=question.text)
                group.get_by_role("radio", name=label).check()
        press(page, "button", "Send my answers")
        expect(page.get_by_role("status")).to_contain_text("Your answers are saved")
        search(page, site, "jaguar")
        expect(page.locator(".notice.study")).to_have_count(0)
    [person] = study_report(home, "spring").people
    said = person.answers["after"]
    assert (said["control"], said["bad_incident"], person.use.searches) == (7, "Too many cars", 2)
