"""A browser without JavaScript, on an application in this process."""

from contextlib import contextmanager

from litestar.testing import TestClient
from selectolax.lexbor import LexborHTMLParser

PASSWORD = "a long password"


class Guest:
    def __init__(self, client):
        self.client = client

    def open(self, path, **params):
        return LexborHTMLParser(self.client.get(path, params=params or None).text)

    def send(self, path, **fields):
        token = self.open("/login").css_first("[name=token]").attributes["value"]
        return self.client.post(path, data={"token": token, **fields}, follow_redirects=False)

    def register(self, name, **fields):
        return self.send("/register", name=name, password=PASSWORD, **fields)

    def log_in(self, name, password=PASSWORD, **fields):
        return self.send("/login", name=name, password=password, **fields)

    def name(self):
        shown = self.open("/").css_first(".own bdi")
        return shown and shown.text()

    def search(self, query, **params):
        """The search's id, and the results on the page."""
        page = self.open("/search", q=query, **params)
        ids = [r.attributes["data-intently-result"] for r in page.css("[data-intently-result]")]
        return page.css_first("#marks [name=search]").attributes["value"], ids


@contextmanager
def visiting(app, peer="127.0.0.1", **headers):
    async def from_peer(scope, receive, send):
        await app(scope | {"client": (peer, 50_000)}, receive, send)

    client = TestClient(app, base_url="http://127.0.0.1")
    client.app = from_peer
    client.headers.update({name.replace("_", "-"): value for name, value in headers.items()})
    with client:
        yield Guest(client)
