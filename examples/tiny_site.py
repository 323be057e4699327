"""A tiny site with a search engine of its own, and Intently added. See docs/tracker.md."""

import argparse
import json
import os
import sys
import tomllib
from html import escape
from http.client import HTTPException
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from secrets import token_urlsafe
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit
from urllib.request import Request, urlopen

INTENTLY = os.environ.get("INTENTLY_URL", "http://127.0.0.1:8000")
KEY = os.environ.get("INTENTLY_API_KEY") or Path("intently-data/api-key").read_text().strip()
PAGES = tomllib.loads(Path(__file__).with_name("pages.toml").read_text("utf-8"))

Results = list[dict[str, str]]

LAYOUT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>body {{ font: 17px/1.5 system-ui; max-width: 40em; margin: 2em auto; padding: 0 1em }}</style>
<script src="{intently}/static/tracker.js" async></script>
<header>
  <form action="/search"><input type="search" name="q" aria-label="Search"> <button>Search</button></form>
</header>
<main><h1>{title}</h1>{body}</main>
<footer><hr>{account}<p>The pages are model-written samples.</footer>
"""
LOG_IN = (
    '<form action="/login"><input name="name" aria-label="Name"> <button>Log in</button></form>'
)
LOG_OUT = '<a href="/logout" data-intently-end>Log out</a>'


def own_engine(query: str, origin: str) -> Results:
    return [
        {"id": name, "url": f"{origin}/{name}", "title": page["title"], "snippet": page["text"]}
        for name, page in PAGES.items()
        if all(word in f"{page['title']} {page['text']}".lower() for word in query.lower().split())
    ]


def ranked(results: Results, **about: Any) -> tuple[Results, str]:
    """Intently's order and the tracker's token. If Intently is down, the order stays as it is."""
    body = json.dumps({"results": results, "group": False, **about}).encode()
    request = Request(f"{INTENTLY}/v1/rank", body, {"Authorization": f"Bearer {KEY}"})
    try:
        with urlopen(request, timeout=1) as response:
            reply = json.load(response)
    except (OSError, HTTPException, ValueError) as error:
        print(f"Intently did not rank: {error}", file=sys.stderr)
        return results, ""
    by_id = {result["id"]: result for result in results}
    return [by_id[result["id"]] for result in reply["results"]], reply["token"] or ""


def listing(results: Results, token: str) -> str:
    items = "".join(
        f'<li data-intently-result="{escape(result["id"])}">'
        f'<a href="{escape(result["url"])}">{escape(result["title"])}</a>'
        f"<p>{escape(result['snippet'])}</p></li>"
        for result in results
    )
    return f'<ol data-intently-token="{escape(token)}">{items or "Nothing was found."}</ol>'


class Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        address = urlsplit(self.path)
        name, asked = address.path[1:], dict(parse_qsl(address.query))
        cookies = {k: unquote(c.value) for k, c in SimpleCookie(self.headers["Cookie"]).items()}
        self.user, self.session = cookies.get("user"), cookies.get("session") or token_urlsafe()
        if name == "search":
            self.search(asked.get("q", ""))
        elif name in PAGES:
            page = PAGES[name]
            link = f'<a href="/{page["see"]}">{escape(PAGES[page["see"]]["title"])}</a>'
            self.reply(page["title"], f"<p>{escape(page['text'])}<p>See also: {link}")
        elif name in ("login", "logout"):  # a stand-in: your site has a real login
            self.user, self.session = asked.get("name"), token_urlsafe()
            self.reply(f"Hello, {self.user}" if self.user else "Goodbye", "")
        else:
            hint = '<p>Try <a href="/search?q=jaguar">jaguar</a>.'
            self.reply("No such page" if name else "A tiny site", hint, 404 if name else 200)

    def search(self, query: str) -> None:
        results = own_engine(query, f"http://{self.headers['Host']}")
        about: dict[str, Any] = {"user": self.user or None, "session": self.session}
        if self.headers["Sec-GPC"] == "1":
            about = {"record": False}
        self.reply(f"Results for {query}", listing(*ranked(results, query=query, **about)))

    def reply(self, title: str, body: str, status: int = 200) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        for name, value in {"user": self.user or "", "session": self.session}.items():
            self.send_header("Set-Cookie", f"{name}={quote(value)}; HttpOnly; SameSite=Lax")
        self.end_headers()
        account = LOG_OUT if self.user else LOG_IN
        html = LAYOUT.format(title=escape(title), body=body, account=account, intently=INTENTLY)
        self.wfile.write(html.encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8001)
    server = ThreadingHTTPServer(("127.0.0.1", parser.parse_args().port), Site)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
