"""Against real OpenSearch and Meilisearch, which `.ci/engines` starts."""

import json
import os
import time
from secrets import token_hex

import httpx
import pytest

from intently import Intently
from tests.support import SAMPLE_CORPUS, run, sample_results

PAGES = [json.loads(line) for line in SAMPLE_CORPUS.read_text("utf-8").splitlines()]
PAGES = [page | {"url": f"https://example.org/{page['id']}"} for page in PAGES]
PAGES += [{"id": f"bolt-{n}", "name": f"Zincbolt {n}", "price": n} for n in range(150)]
PAGES += [{"id": "photo", "name": "Zincbolt head", "photo": "https://example.org/hex_nut.jpg"}]


def address(variable):
    if variable not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run this under .ci/engines")
    return os.environ[variable]


@pytest.fixture(scope="module")
def opensearch():
    url = f"{address('TEST_OPENSEARCH')}/pages-{token_hex(4)}"
    lines = [line for page in PAGES for line in ({"index": {"_id": page["id"]}}, page)]
    with httpx.Client(trust_env=False, timeout=120) as http:
        reply = http.post(
            f"{url}/_bulk?refresh=true",
            content="".join(json.dumps(line) + "\n" for line in lines),
            headers={"Content-Type": "application/x-ndjson"},
        )
    assert not reply.json()["errors"]
    return {"kind": "opensearch", "url": url}


@pytest.fixture(scope="module")
def meilisearch():
    server, key = address("TEST_MEILISEARCH"), address("TEST_MEILISEARCH_KEY")
    url = f"{server}/indexes/pages-{token_hex(4)}"
    with httpx.Client(trust_env=False, headers={"Authorization": f"Bearer {key}"}) as http:
        task = http.post(f"{url}/documents?primaryKey=id", json=PAGES).json()["taskUid"]
        deadline = time.monotonic() + 60
        while (status := http.get(f"{server}/tasks/{task}").json()["status"]) != "succeeded":
            assert status != "failed" and time.monotonic() < deadline
            time.sleep(0.1)
    return {"kind": "meilisearch", "url": url, "key": key}


@pytest.fixture(params=["opensearch", "meilisearch"])
def source(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def search(tmp_path):
    def search(query, *sources, **options):
        with Intently(tmp_path, sources=sources, source_seconds=30) as intently:
            return intently.search(query, **options)

    return search


def test_its_documents_are_found_under_their_own_ids_and_grouped(source, search):
    reply = search("jaguar", source)
    assert reply.failures == []
    assert {result.id for result in reply.results} >= {r["id"] for r in sample_results("jaguar")}
    assert all(result.url.endswith(result.id) and result.snippet for result in reply.results)
    assert len(reply.goals) > 1


def test_it_is_asked_down_to_the_depth_and_its_fields_come_along(source, search):
    results = [r for r in search("zincbolt", source).results if r.id != "photo"]
    assert len(results) in (99, 100)
    assert all(result.title == f"Zincbolt {result.fields['price']}" for result in results)


def test_finding_nothing_is_no_failure(source, search):
    reply = search("qqqqzzzz", source)
    assert (reply.results, reply.failures) == ([], [])


@pytest.mark.parametrize("query", ['jaguar AND title:("', "jaguar R/C: 1/10 \\", "jaguar " * 280])
def test_no_query_is_an_error(source, search, query):
    reply = search(query, source)
    assert reply.results and not reply.failures


def test_a_missing_index_is_named(source, search):
    [failure] = search("jaguar", source | {"url": source["url"] + "-absent"}).failures
    assert "HTTP 404" in failure.error and "index" in failure.error


def test_images_are_found_through_a_mapping(source, search):
    mapped = source | {"fields": {"image": "photo"}}
    [image] = search("zincbolt head", mapped, images=True).results
    assert (image.id, image.title, image.snippet) == ("photo", "Zincbolt head", "hex nut")


def test_a_wrong_key_is_named_and_not_shown(meilisearch, search):
    [failure] = search("jaguar", meilisearch | {"key": "not-the-key"}).failures
    assert failure.error == "answered HTTP 403: check the key"


def test_both_are_merged_from_the_command_line(opensearch, meilisearch, tmp_path, monkeypatch):
    monkeypatch.setenv("MEILISEARCH_API_KEY", meilisearch["key"])
    (tmp_path / "intently.toml").write_text("source_seconds = 30")
    options = [f"--source={one['kind']}={one['url']}" for one in (opensearch, meilisearch)]
    results = json.loads(run("search", "jaguar", "--json", "--data", tmp_path, *options).stdout)[
        "results"
    ]
    assert len({result["url"] for result in results}) == len(results)
    assert results[0]["fields"]["found_by"] == ["OpenSearch", "Meilisearch"]
