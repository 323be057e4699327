"""Several sources together: merging, ids, the deadline, images, settings and commands."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tantivy
from hypothesis import given
from hypothesis import strategies as st

from intently import Intently
from intently.errors import InputError, UnavailableError
from intently.records.identity import normal_url
from intently.sources.images import file_words
from tests.dialects import opened_sources
from tests.stand_ins import HANG, Raw, SearXNG, StandIn
from tests.support import free_port, run, serving, write_lines


def listing(*urls):
    return [{"url": url if "/" in url else f"https://{url}.example", "title": url} for url in urls]


def index(folder, *pages):
    with Intently(folder / "data") as intently:
        return intently.index(write_lines(folder / "pages.jsonl", pages))


def test_lists_are_fused_by_rank_and_capped(tmp_path):
    with (
        SearXNG(listing(*"abcd")) as one,
        SearXNG(listing(*"xcxy")) as two,
        opened_sources(tmp_path, one.source, two.source, max_results=4) as gather,
    ):
        results = gather().results
    assert [result.title for result in results] == list("caxb")
    assert results[0].fields == {"found_by": ["SearXNG", "SearXNG 2"]}


def test_two_links_to_a_page_are_one_result_with_one_id_on_every_tab(tmp_path):
    links = ["http://www.example.org/guide?utm_source=x#top", "https://example.org/guide/"]
    with (
        SearXNG(listing(links[0])) as one,
        SearXNG(listing(links[1])) as two,
        opened_sources(tmp_path, one.source, two.source | {"name": "Other"}) as gather,
    ):
        [merged], [alone] = gather().results, gather(source="oTHER").results
        with pytest.raises(InputError, match="SearXNG, Other"):
            gather(source="Bing")
    assert [merged.url, alone.url] == links
    assert merged.id == alone.id


def test_a_page_in_the_index_keeps_its_id_whoever_finds_it(tmp_path):
    index(tmp_path, {"id": "own", "url": "https://example.org/a/", "text": "otter"})
    with (
        SearXNG(listing("http://example.org/a")) as web,
        opened_sources(tmp_path, web.source) as gather,
    ):
        [both], [only_web] = gather("otter").results, gather("badger").results
    assert both.id == only_web.id == "own"
    assert both.fields["found_by"] == ["Index", "SearXNG"]


def test_equal_ids_in_two_engines_stay_apart(tmp_path):
    with StandIn(lambda asked: {"hits": [{"id": 1, "title": asked.path}]}) as engine:
        sources = [{"kind": "meilisearch", "url": f"{engine.url}/indexes/{uid}"} for uid in "ab"]
        with opened_sources(tmp_path, *sources) as gather:
            assert [result.id for result in gather().results] == [
                "Meilisearch:1",
                "Meilisearch 2:1",
            ]
        with opened_sources(tmp_path, sources[0]) as gather:
            assert [result.id for result in gather().results] == ["1"]


@pytest.mark.parametrize("other", ["/A", "/a?id=2", ":8080/a", "/a#/route", ".uk/a", "/a/b"])
def test_different_pages_stay_apart(other):
    assert normal_url(f"https://example.org{other}") != normal_url("https://example.org/a")


@given(st.text(st.characters(codec="utf-8"), max_size=30))
def test_a_normalised_url_ignores_scheme_and_www_and_is_never_an_error(rest):
    assert (
        normal_url(f"HTTP://www.Example.org:80/{rest}")
        == normal_url(f"https://example.org/{rest}")
        != ""
    )
    assert isinstance(normal_url(rest), str)


def test_hanging_sources_share_one_deadline_and_spare_the_others(tmp_path):
    with SearXNG() as good, SearXNG(hanging=True) as bad:
        sources = [bad.source | {"name": name} for name in "ABC"]
        with (
            opened_sources(tmp_path, *sources, good.source, source_seconds=1) as gather,
            ThreadPoolExecutor(4) as pool,
        ):
            started = time.monotonic()
            replies = list(pool.map(gather, ["jaguar"] * 4))
            assert time.monotonic() - started < 2
    assert replies[0].results and replies == replies[:1] * 4
    assert [failure.source for failure in replies[0].failures] == list("ABC")


@pytest.mark.parametrize("later", [HANG, Raw(status=500)])
def test_a_first_page_counts_when_later_ones_fail(tmp_path, later):
    with (
        SearXNG(listing(*"ab")) as web,
        opened_sources(tmp_path, web.source, source_seconds=0.7) as gather,
    ):
        web.answer = lambda asked: (
            web.usual_answer(asked) if asked.params["pageno"] == "1" else later
        )
        found = gather()
    assert len(found.results) == 2
    assert found.failures[0].error.startswith("sent its first results, then")


@pytest.mark.parametrize(
    "later",
    [Raw(status=400), Raw(status=404), {"results": [], "unresponsive_engines": [["a", "timeout"]]}],
)
def test_a_page_after_the_last_is_no_failure(tmp_path, later):
    with SearXNG(listing(*"ab")) as web, opened_sources(tmp_path, web.source) as gather:
        web.answer = lambda asked: (
            web.usual_answer(asked) if asked.params["pageno"] == "1" else later
        )
        found = gather()
    assert (len(found.results), found.failures) == (2, [])


def test_checking_a_correction_stays_within_the_searchs_deadline(tmp_path):
    def answer(asked):
        time.sleep(0.7)
        return HANG if asked.params["q"] == "jaguar" else {"results": []}

    with SearXNG([]) as web, Intently(tmp_path, sources=[web.source], source_seconds=2) as intently:
        intently.search("jagaur")  # loads the models
        web.answer, web.asked, started = answer, [], time.monotonic()
        reply = intently.search("jagaur")
        assert time.monotonic() - started < 2.5
    assert (reply.correction, reply.failures) == (None, [])
    assert {asked.params["q"] for asked in web.asked} == {"jagaur", "jaguar"}


def test_an_index_of_another_schema_says_what_to_do_and_spares_the_other_sources(tmp_path):
    (tmp_path / "index").mkdir()
    tantivy.Index(tantivy.SchemaBuilder().add_text_field("old").build(), str(tmp_path / "index"))
    with Intently(tmp_path) as intently, pytest.raises(UnavailableError, match="delete `index/`"):
        intently.search("jaguar")
    with (
        SearXNG(listing("jaguar")) as web,
        Intently(tmp_path, sources=[web.source]) as intently,
    ):
        reply = intently.search("jagaur")
    assert (len(reply.results), reply.correction) == (1, "jaguar")
    assert "delete `index/`" in reply.failures[0].error


def test_a_damaged_page_of_the_index_spares_the_other_sources(tmp_path):
    index(tmp_path, {"id": "own", "url": "https://a.example", "text": "otter"})
    for file in (tmp_path / "data" / "index").glob("*.store"):
        file.write_bytes(b"\xff" * 20 + file.read_bytes()[20:])
    with SearXNG(listing("a")) as web, opened_sources(tmp_path, web.source) as gather:
        found = gather("otter")
    assert [result.title for result in found.results] == ["a"]
    assert "delete `index/`" in found.failures[0].error


def test_a_header_replaces_the_usual_one_in_whatever_case_it_is_written(tmp_path):
    with SearXNG() as web:
        source = web.source | {"headers": {"user-agent": "Ours"}}
        with opened_sources(tmp_path, source) as gather:
            gather("jaguar")
    assert web.asked[0].headers.get_all("User-Agent") == ["Ours"]


def test_indexing_again_adds_what_an_earlier_version_left_out(tmp_path, monkeypatch):
    page = {"id": "a", "text": "otter", "image": "/river.png"}
    with monkeypatch.context() as earlier:
        earlier.setattr("intently.sources.embedded._notes", lambda page: [])
        index(tmp_path, page)
    assert index(tmp_path, page).total == 1
    with opened_sources(tmp_path) as gather:
        assert [result.id for result in gather("otter", images=True).results] == ["a"]


def test_an_option_does_not_repeat_a_source_of_the_file(tmp_path):
    with SearXNG() as web:
        table = f'[[sources]]\nkind = "searxng"\nurl = "{web.url}"\ndepth = 20'
        (tmp_path / "intently.toml").write_text(table)
        run("search", "jaguar", f"--source=searxng={web.url}", "--data", tmp_path)
    assert len(web.asked) == 1


def test_a_source_is_asked_again_after_its_pause(tmp_path):
    with SearXNG() as web, opened_sources(tmp_path, web.source) as gather:
        web.answer = lambda asked: Raw(status=503, headers={"Retry-After": "1"})
        assert gather("jaguar").failures
        web.answer = web.usual_answer
        time.sleep(1.05)
        assert gather("jaguar").results


def test_the_index_alone_loads_no_http_client(tmp_path):
    index(tmp_path, {"text": "otter"})
    code = f"""
import sys, intently
[found] = intently.Intently({str(tmp_path / "data")!r}).search("otter").results
assert found.fields is None and "httpx" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_index_finds_images_by_caption_and_file_name(tmp_path):
    page = "https://example.org/otters"
    index(tmp_path, {"id": "words", "text": "otter"})
    with Intently(tmp_path / "data") as intently:
        assert intently.installation.sources.names(images=True) == []
    index(
        tmp_path,
        {"url": page, "title": "An otter", "image": "/a.jpg", "thumbnail": "/small.jpg"},
        {"url": page, "image": "/img/Sea_otter-pup02.JPG"},
        {"id": "both", "text": "otter", "image": "/river.png"},
    )
    with opened_sources(tmp_path) as gather:
        assert {result.id for result in gather("otter").results} == {"words", "both"}
        assert gather("river").results == []
        images = {
            one.fields["thumbnail"]: one
            for one in gather("otters", images=True, source="index").results
        }
    assert set(images) == {"/small.jpg", "/img/Sea_otter-pup02.JPG", "/river.png"}
    assert images["/img/Sea_otter-pup02.JPG"].title == "Sea otter pup"


def test_images_on_one_page_have_short_ids_of_their_own_and_are_never_fetched(tmp_path):
    with SearXNG() as web, opened_sources(tmp_path, web.source) as gather:
        files = [
            f"{web.url}/images/black_cat.png",
            f"{web.url}/images/b.png",
            "data:image/png;base64," + "A" * 9000,
            None,
        ]
        web.images = [{"url": f"{web.url}/page", "title": "Cat", "img_src": file} for file in files]
        results = gather(images=True).results
    assert [result.fields["image"] for result in results] == files[:3]
    assert len({result.id for result in results if len(result.id) < 100}) == 3
    assert results[0].snippet == "black cat"
    assert {asked.path for asked in web.asked} == {"/search"}


@pytest.mark.parametrize(
    ("image", "words"),
    [
        ("//x.org/a/640px-Black_jaguarCub.jpg?w=2", "Black jaguar Cub"),
        ("https://x.org/IMG_2041.jpeg", ""),
        ("K%C3%B6lner%20Dom%20(2019).png", "Kölner Dom"),
    ],
)
def test_file_names_are_read_as_words(image, words):
    assert file_words(image) == words


def test_the_server_asks_the_sources_of_the_file_and_of_its_options(tmp_path):
    with SearXNG() as web, SearXNG(hanging=True) as slow:
        (tmp_path / "intently.toml").write_text(
            f'source_seconds = 1\n[[sources]]\nkind = "searxng"\nname = "Slow"\nurl = "{slow.url}"'
        )
        with serving(tmp_path, "--source", f"searxng={web.url}") as server:
            reply = server.api.get("/v1/search?q=jaguar").json()
            assert len(reply["goals"]) > 1
            assert reply["failures"] == [{"source": "Slow", "error": "timed out after 1 s"}]
            options = "source=searxng&images=true&language=de&region=at&safe=strict"
            reply = server.api.get(f"/v1/search?q=jaguar&{options}").json()
            assert reply["results"][0]["fields"]["thumbnail"] and not reply["failures"]
            for wrong in ("source=x", "language=a.b", "safe=very"):
                assert server.api.get(f"/v1/search?q=a&{wrong}").status_code == 400
    sent = {"language": "de-AT", "safesearch": "2", "categories": "images"}
    assert any(sent.items() <= asked.params.items() for asked in web.asked)


def test_the_command_prints_results_and_failures(tmp_path):
    with SearXNG() as web, StandIn(lambda asked: Raw(status=403)) as closed:
        good, bad = (f"--source=searxng={one.url}" for one in (web, closed))
        partly = run("search", "jaguar", good, bad, "--data", tmp_path)
        failed = run("search", "jaguar", bad, "--json", "--data", tmp_path)
    assert (partly.returncode, failed.returncode) == (0, 1)
    assert f"{web.url}/pages/jaguar" in partly.stdout
    assert "SearXNG 2: answered HTTP 403: add `json` to `search.formats`" in partly.stderr
    assert json.loads(failed.stdout)["search"] is None  # an outage is not recorded


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("http://me:hunter2@127.0.0.1", "The kinds are"),
        ("searxng", "needs a `url`"),
        ("solr=me:hunter2@127.0.0.1", "must start with http"),
        ("solr=http://me:hunter2@127.0.0.1:port", "bad host or port"),
        ("brave=http://127.0.0.1:9", "BRAVE_API_KEY"),
    ],
)
def test_a_mistaken_source_stops_the_server_from_starting(tmp_path, monkeypatch, option, message):
    monkeypatch.delenv("BRAVE_API_KEY", raising=False)
    done = run("serve", "--source", option, "--port", free_port(), "--data", tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr and "hunter2" not in done.stderr


def test_credentials_in_a_url_are_used_and_never_shown(tmp_path, caplog):
    caplog.set_level("DEBUG")
    with StandIn(lambda asked: {"query": {"search": [{"title": "A"}]}}) as wiki:
        url = wiki.url.replace("//", "//me:hunter2@") + "/api.php?token=hunter2"
        with Intently(tmp_path, sources=[{"kind": "mediawiki", "url": url}]) as intently:
            shown = [intently.search("a"), intently.installation.settings]
    assert wiki.asked[0].headers["Authorization"] == "Basic bWU6aHVudGVyMg=="
    assert wiki.asked[0].params["token"] == "hunter2"
    assert shown[0].results and "hunter2" not in f"{shown} {caplog.text}"


def test_the_manuals_sources_can_be_opened(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[1] / "docs" / "sources.md").read_text("utf-8")
    (tmp_path / "intently.toml").write_text("".join(re.findall(r"(?s)```toml(.*?)```", manual)))
    monkeypatch.setenv("SHOP_LOGIN", "me:word")
    monkeypatch.setenv("LIBRARY_TOKEN", "token")
    with Intently(tmp_path) as intently:
        assert intently.installation.sources.names() == ["Shop", "Library"]
        assert intently.installation.sources.names(images=True) == ["Shop"]
