"""Accounts, logins, and what keeps one person from another."""

import ada_url
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intently import InputError, Intently
from intently.service.accounts import Accounts
from intently.web.app import create_app
from intently.web.redirects import local_path
from tests.support import run, search_and_clicks
from tests.visiting import PASSWORD, visiting


@pytest.fixture
def app(indexed):
    return create_app(indexed)


@pytest.fixture
def guest(app):
    with visiting(app) as opened:
        yield opened


@pytest.fixture
def other(app):
    with visiting(app) as opened:
        yield opened


def test_the_first_login_asks_for_interests_and_later_ones_do_not(guest):
    assert guest.register("Ada").headers["location"].startswith("/welcome")
    assert len(guest.open("/welcome").css(".choices label")) == 13
    guest.send("/welcome", skip="")
    guest.send("/logout")
    assert guest.name() is None
    assert guest.log_in(" ada ", back="/search?q=x").headers["location"] == "/search?q=x"
    assert guest.name() == "Ada"


def test_neither_password_nor_login_is_stored_as_it_is(guest, indexed):
    guest.register("ada")
    session = guest.client.cookies["intently"].partition(".")[0]
    stored = b"".join(f.read_bytes() for f in indexed.installation.folder.glob("intently.db*"))
    assert b"$argon2id$" in stored
    assert PASSWORD.encode() not in stored
    assert session.encode() not in stored


def test_a_cookie_from_before_a_login_or_a_logout_opens_nothing(guest, other):
    guest.open("/")
    before = guest.client.cookies["intently"]
    guest.register("ada")
    during = guest.client.cookies["intently"]
    guest.send("/logout")
    for cookie in (before, during):
        assert "ada" not in other.client.get("/", headers={"Cookie": f"intently={cookie}"}).text


def test_a_new_password_logs_other_browsers_out(guest, other):
    guest.register("ada")
    other.log_in("ada")
    assert (
        guest.send("/password", old="not the password", password="another one").status_code == 400
    )
    assert other.name() == "ada"
    guest.send("/password", old=PASSWORD, password="another one")
    assert (guest.name(), other.name()) == ("ada", None)
    assert other.log_in("ada").status_code == 400
    assert other.log_in("ada", "another one").status_code == 303


def test_a_visitor_cannot_take_the_name_of_an_account_or_of_a_user_in_the_log(
    guest, other, indexed
):
    indexed.record(search_and_clicks("s", "private", ["a"], ["a"], user="customer-7"))
    other.register("ada")
    for name in ("customer-7", "ADA", "ａｄａ"):
        assert "is taken" in guest.register(name).text
    assert guest.name() is None


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        ("", PASSWORD, "name"),
        ("a b", PASSWORD, "name"),
        ("ada", "short", "password"),
        ("ada", "x" * 1001, "password"),
    ],
)
def test_a_bad_name_or_password_is_explained(intently, name, password, cause):
    with pytest.raises(InputError, match=cause):
        Accounts(intently.installation).add(name, password)


def test_guessing_is_throttled_without_locking_the_owner_out(app, guest, monkeypatch):
    monkeypatch.setattr("intently.web.rate_limit.monotonic", lambda: 0)
    guest.register("ada")
    with visiting(app, "192.0.2.1") as guesser:
        assert [guesser.log_in("ada", "guess").status_code for _ in range(6)] == [400] * 5 + [429]
        assert int(guesser.log_in("ADA").headers["retry-after"]) > 0
    assert {guest.log_in("ada").status_code for _ in range(7)} == {303}


def test_every_form_needs_the_token_of_its_own_browser(app, guest, other):
    posted = {route.path for route in app.routes if "POST" in route.methods}
    paths = {path for path in posted if not path.startswith(("/v1/", "/track"))}
    assert {"/login", "/mark", "/profile"} < paths
    guest.register("ada")
    foreign = other.open("/login").css_first("[name=token]").attributes["value"]
    for path in paths:
        for fields in ({}, {"token": foreign}, {"token": "é"}):
            assert guest.client.post(path, data=fields).status_code == 403


def test_one_user_can_neither_read_nor_change_anothers_data(guest, other, indexed):
    guest.register("ada")
    search, ids = guest.search("jaguar")
    guest.send("/mark", search=search, mark=f"up {ids[-1]}")
    before = indexed.profile("ada")
    other.register("bob")

    assert other.search("jaguar", s=search)[0] != search
    assert other.client.get("/preview", params={"s": search, "id": ids[0]}).status_code == 404
    for action in ("unrate", "down", "bookmark"):
        assert other.send("/mark", search=search, mark=f"{action} {ids[-1]}").status_code == 404
    other.send("/profile", action="reset", user="ada")
    assert before.ratings[0].title not in other.open("/profile", user="ada").text()
    assert other.client.get("/v1/profiles/ada").status_code == 401
    guest.search("jaguar of my own")
    assert "jaguar of my own" in guest.client.get("/complete?q=jag").json()[1]
    assert "jaguar of my own" not in other.client.get("/complete?q=jag").json()[1]
    assert indexed.profile("ada").ratings == before.ratings


@pytest.mark.parametrize(
    "back",
    [
        "https://example.org",
        "//example.org",
        "/\\example.org",
        "/\t/example.org",
        "javascript:1",
        "/x\r\nA: b",
    ],
)
def test_no_form_leads_to_another_site(guest, back):
    guest.register("ada")
    replies = [
        guest.send("/welcome", back=back),
        guest.log_in("ada", back=back),
        guest.send("/mark", mark="raise example.org", back=back),
    ]
    assert [reply.headers["location"] for reply in replies] == ["/"] * 3


@given(st.text("/\\.:@a \t\n%?#", max_size=8))
def test_a_way_back_stays_on_this_site(back):
    assert ada_url.join_url("http://site.test/", local_path(back)).startswith("http://site.test/")


@pytest.mark.parametrize(
    ("address", "settings", "headers", "is_open"),
    [
        ("127.0.0.1", {}, {}, True),
        ("0.0.0.0", {}, {}, False),
        ("127.0.0.1", {"allowed_hosts": ["search.example"]}, {}, False),
        ("127.0.0.1", {}, {"x_forwarded_for": "192.0.2.1"}, False),
        ("127.0.0.1", {"sign_up": False}, {}, False),
        ("0.0.0.0", {"sign_up": True}, {}, True),
    ],
)
def test_sign_up_is_open_only_on_loopback_unless_set(tmp_path, address, settings, headers, is_open):
    with (
        Intently(tmp_path, **settings) as intently,
        visiting(create_app(intently, address), **headers) as guest,
    ):
        assert guest.register("ada").status_code == (303 if is_open else 403)


@pytest.mark.parametrize(
    ("settings", "peer", "name"),
    [
        ({}, "127.0.0.1", None),
        ({"identity_header": "Remote-User"}, "127.0.0.1", "ada"),
        ({"identity_header": "Remote-User"}, "192.0.2.1", None),
        (
            {"identity_header": "Remote-User", "trusted_proxies": ["192.0.2.0/24"]},
            "192.0.2.1",
            "ada",
        ),
    ],
)
def test_a_proxy_names_the_user_only_if_it_is_asked_to_and_trusted(tmp_path, settings, peer, name):
    with (
        Intently(tmp_path, **settings) as intently,
        visiting(create_app(intently), peer, remote_user="ada") as guest,
    ):
        assert guest.name() == name
        assert guest.log_in("ada", "").status_code == 400


def test_behind_a_tls_proxy_the_cookie_is_secure_and_the_description_says_https(app):
    with visiting(app, x_forwarded_proto="https") as guest:
        assert "secure" in guest.client.get("/").headers["set-cookie"].lower()
        assert (
            "https://127.0.0.1/search?q={searchTerms}" in guest.client.get("/opensearch.xml").text
        )


def test_what_a_visitor_did_joins_their_profile_at_login_and_leaves_with_them(guest, indexed):
    search, ids = guest.search("jaguar", view="flat")
    guest.send("/mark", search=search, mark=f"up {ids[-1]}")
    guest.register("ada")
    assert [rating.result for rating in indexed.profile("ada").ratings] == ids[-1:]
    assert guest.search("jaguar", view="flat")[1].index(ids[-1]) < 5
    guest.send("/logout")
    assert guest.search("jaguar", view="flat")[1] == ids


def test_the_command_manages_accounts(app, guest, indexed):
    def user(*arguments, **options):
        return run("user", *arguments, "--data", indexed.installation.folder, **options)

    assert user("add", "ada", "--admin", input=PASSWORD + "\r\n").returncode == 0
    assert user("list").stdout == "ada (admin)\n"
    guest.log_in("ada")
    assert guest.name() == "ada"
    user("demote", "ADA")
    assert user().stdout == "ada\n"
    user("remove", "ada")
    assert guest.name() is None
    assert "no account named 'ada'" in user("promote", "ada").stderr


def test_a_name_may_be_in_a_script_that_writes_vowels_as_marks(intently):
    accounts = Accounts(intently.installation)
    assert accounts.add("अनिल", PASSWORD) == accounts.verify("अनिल", PASSWORD)


def test_logging_in_leads_back_to_the_whole_address_of_an_admins_page(intently):
    with visiting(create_app(intently)) as guest:
        form = guest.open("/dashboard/goals", q="café au lait")
    back = form.css_first("main [name=back]").attributes["value"]
    assert back == "/dashboard/goals?q=caf%C3%A9+au+lait"
