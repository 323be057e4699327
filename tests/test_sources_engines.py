"""What is particular to each engine."""

import pytest

from intently.records.sources import SearchOptions
from intently.settings import SourceSettings
from intently.sources.engine import Ask
from intently.sources.engines import wikipedia
from tests.dialects import opened_sources
from tests.stand_ins import StandIn


@pytest.fixture
def exchange(tmp_path):
    """Gives the first request that a source makes, and what it gathers from one reply."""

    def exchange(source, reply, query="cat", **options):
        with StandIn(lambda asked: reply) as engine:
            source = {"depth": 20, **source, "url": engine.url + source.get("url", "")}
            with opened_sources(tmp_path, source) as gather:
                found = gather(query, **options)
        return engine.asked[0], found

    return exchange


def test_searxng_gives_hints_and_names_its_silent_engines_only_if_it_found_nothing(exchange):
    reply = {
        "results": [
            {"url": None, "title": "x"},
            {"url": "https://a.example", "title": "<b> & vector<int>"},
        ],
        "corrections": ["cats"],
        "suggestions": ["cat food"],
        "unresponsive_engines": [["bing", "Suspended: CAPTCHA"]],
    }
    asked, found = exchange({"kind": "searxng", "url": "/sx/"}, reply, "!!g :fr <9 a:b <i>")
    assert (asked.path, asked.params["q"]) == ("/sx/search", "g fr 9 a:b <i>")
    assert [result.title for result in found.results] == ["<b> & vector<int>"]
    assert (found.corrections, found.suggestions) == (["cats"], ["cat food"])
    assert found.failures == []
    _, found = exchange({"kind": "searxng"}, reply | {"results": []})
    assert found.failures[0].error == "had no answer from bing (Suspended: CAPTCHA)"


def test_an_image_sent_without_a_scheme_can_be_shown(exchange):
    image = {"img_src": "//i.example/a.jpg", "thumbnail_src": "//i.example/b.jpg"}
    _, found = exchange({"kind": "searxng"}, {"results": [image]}, images=True)
    assert found.results[0].fields == {
        "image": "https://i.example/a.jpg",
        "thumbnail": "https://i.example/b.jpg",
    }


def test_searxng_is_told_to_give_up_on_its_engines_before_the_deadline(exchange):
    asked, _ = exchange({"kind": "searxng"}, {"results": []})
    assert asked.params["timeout_limit"] == "2.4"


@pytest.mark.parametrize(
    ("options", "host"),
    [
        ({}, "en.wikipedia.org"),
        ({"language": "de"}, "de.wikipedia.org"),
        ({"images": True}, "commons.wikimedia.org"),
    ],
)
def test_wikipedia_picks_its_edition(options, host):
    ask = Ask(SourceSettings("wikipedia"), "cat", SearchOptions(**options), 50, 3)
    assert [request.url for request in wikipedia.ENGINE.requests(ask)] == [
        f"https://{host}/w/api.php"
    ]


def test_mediawiki_links_follow_the_wikis_own_pattern(exchange):
    found = {
        "general": {"server": "//wiki.example", "articlepath": "/index.php?title=$1"},
        "searchinfo": {"suggestion": "cats"},
        "search": [{"title": "Q&A (C++)?", "snippet": "<span>a</span> &lt;b&gt; &amp;amp;"}],
    }
    _, found = exchange({"kind": "mediawiki"}, {"query": found})
    assert found.results[0].url == "http://wiki.example/index.php?title=Q%26A_(C%2B%2B)%3F"
    assert (found.results[0].snippet, found.corrections) == ("a <b> &amp;", ["cats"])


def test_mediawiki_errors_come_with_200(exchange):
    _, found = exchange(
        {"kind": "mediawiki"}, {"error": {"code": "readapidenied", "info": "Log in"}}
    )
    assert found.failures[0].error == "refused the search: Log in (readapidenied)"


def test_mediawiki_images_are_put_in_order_and_sounds_left_out(exchange):
    def file(index, name, mime):
        info = {
            "url": f"https://f.example/{name}",
            "descriptionurl": "https://w.example",
            "mime": mime,
        }
        return {"index": index, "title": f"File:{name}", "imageinfo": [info]}

    files = [
        file(3, "B.png", "image/png"),
        file(1, "C.ogg", "audio/ogg"),
        file(2, "A.jpg", "image/jpeg"),
    ]
    _, found = exchange({"kind": "wikipedia"}, {"query": {"pages": files}}, images=True)
    assert [result.title for result in found.results] == ["A", "B"]
    nothing = {"batchcomplete": True, "warnings": {"main": {"warnings": "Unrecognized parameter"}}}
    _, found = exchange({"kind": "wikipedia"}, nothing, images=True)
    assert (found.results, found.failures) == ([], [])


def test_brave_is_asked_within_its_limits_and_in_its_spelling(exchange, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "from-outside")
    reply = {"query": {"altered": "cats"}}
    asked, found = exchange({"kind": "brave"}, reply, "cat " * 99, language="ja", region="IS")
    assert asked.params == {
        "q": " ".join(["cat"] * 50),
        "search_lang": "jp",
        "count": "20",
        "offset": "0",
        "safesearch": "moderate",
    }
    assert (asked.headers["X-Subscription-Token"], found.corrections) == ("from-outside", ["cats"])


def test_brave_finds_images(exchange):
    image = {
        "url": "https://a.example",
        "properties": {"url": "https://a.example/1.png"},
        "thumbnail": {"src": "t"},
    }
    asked, found = exchange({"kind": "brave", "key": "k"}, {"results": [image]}, images=True)
    assert (asked.path, asked.params["safesearch"]) == ("/res/v1/images/search", "strict")
    assert found.results[0].fields == {"image": "https://a.example/1.png", "thumbnail": "t"}


@pytest.mark.parametrize("partial", [{"timed_out": True}, {"_shards": {"failed": 1}}])
def test_partial_results_are_shown_and_named(exchange, partial):
    document = {
        "title": ["one", 2],
        "price": 3,
        "vector": [0.1] * 300,
        "n": 2**70,
        "x": float("nan"),
    }
    reply = {"hits": {"hits": [{"_id": "a", "_source": document}]}, **partial}
    asked, found = exchange({"kind": "elasticsearch", "key": "abc"}, reply)
    assert asked.headers["Authorization"] == "ApiKey abc"
    assert [(r.id, r.title, r.fields) for r in found.results] == [("a", "one 2", {"price": 3})]
    assert "partial" in found.failures[0].error


def test_solr_is_sent_text_not_syntax(exchange):
    reply = {"response": {"docs": [{"id": 7, "title_t": "Cats", "_version_": 1}]}}
    source = {"kind": "solr", "params": {"fq": "public:true"}}
    asked, found = exchange(source, reply, "{!lucene}a:* OR ${b}")
    assert (asked.params["q"], asked.params["fq"]) == (
        r"\{\!lucene\}a\:\* or \$\{b\}",
        "public:true",
    )
    assert [(r.id, r.title, r.fields) for r in found.results] == [("7", "Cats", None)]


def test_any_api_is_described_by_its_settings(exchange):
    source = {
        "kind": "json",
        "url": "/find/{query}?v=2",
        "key": "abc",
        "headers": {"X-Key": "{key}"},
        "body": {"text": "{query}", "paging": {"n": "{count}", "p": "{page}"}, "safe": "{safe}"},
        "safe_values": {"moderate": 1},
        "results": "data.found",
        "html": True,
        "fields": {"title": "names.0.en", "url": "https://shop.example/p/{code}"},
    }
    reply = {"data": {"found": [{"code": "a b", "names": [{"en": "<p>Red</p><p>hat</p>"}]}]}}
    asked, found = exchange(source, reply, '"/{key}&')
    assert (asked.path, asked.params) == ("/find/%22%2F%7Bkey%7D%26", {"v": "2"})
    assert asked.body == {"text": '"/{key}&', "paging": {"n": 20, "p": 1}, "safe": 1}
    assert (asked.headers["X-Key"], asked.headers["Authorization"]) == ("abc", None)
    assert [(r.url, r.title) for r in found.results] == [
        ("https://shop.example/p/a%20b", "Red hat")
    ]


def test_documents_that_cannot_be_read_point_to_the_mapping(exchange):
    _, found = exchange({"kind": "json"}, [{"bezeichnung": "Hut"}])
    assert "`fields`" in found.failures[0].error
