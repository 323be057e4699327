import os
import shutil

import pytest
from hypothesis import settings
from litestar.testing import TestClient
from playwright.sync_api import sync_playwright

from intently import Intently
from intently.web.app import create_app
from tests.cluster import PROGRAMS, running_cluster
from tests.support import API_KEY, SAMPLE_CORPUS

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
os.environ.pop("INTENTLY_DATABASE_URL", None)  # no test may reach a developer's own database


@pytest.fixture(autouse=True)
def api_key(monkeypatch):
    monkeypatch.setenv("INTENTLY_API_KEY", API_KEY)
    monkeypatch.delenv("INTENTLY_DATA", raising=False)


@pytest.fixture(autouse=True)
def no_hidden_bugs(request, monkeypatch):
    """Ranking falls back to the engine's order on any error, which could pass for a sound reply."""

    def raise_again(error):
        raise error

    if "faults" not in request.module.__name__ and "postgres" not in request.fixturenames:
        monkeypatch.setattr("intently.service.ranker.why_unranked", raise_again)


@pytest.fixture(scope="session")
def cluster():
    if PROGRAMS is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with running_cluster() as running:
        yield running


@pytest.fixture
def postgres(cluster, monkeypatch):
    """Whatever the test opens or starts from here on uses one new PostgreSQL database."""
    monkeypatch.setenv("INTENTLY_DATABASE_URL", url := cluster.new_database())
    return url


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """An empty data folder, as copying one is far quicker than running every migration."""
    Intently(folder := tmp_path_factory.mktemp("migrated")).close()
    return folder


@pytest.fixture
def intently(tmp_path, migrated):
    if "INTENTLY_DATABASE_URL" not in os.environ:
        shutil.copytree(migrated, tmp_path / "data")
    with Intently(tmp_path / "data") as opened:
        yield opened


@pytest.fixture
def indexed(intently):
    intently.index(SAMPLE_CORPUS)
    return intently


@pytest.fixture
def client(intently):
    """The application in this process, called with the API key."""
    with TestClient(create_app(intently), base_url="http://127.0.0.1") as opened:
        opened.headers["Authorization"] = f"Bearer {API_KEY}"
        yield opened


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1100, "height": 800}) as context:
        context.set_default_timeout(10_000)
        yield context.new_page()


@pytest.fixture
def complaints(page):
    """Script errors, failed loads and breaches of the content security policy fail the test."""
    seen = []
    page.on("console", lambda message: seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(error.message))
    yield seen
    assert seen == []
