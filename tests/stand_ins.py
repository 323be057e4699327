"""Stand-ins for search engines, on loopback. Their replies follow each engine's documented shape."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support import sample_results

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3" style="background:tan"/>'


@dataclass
class Asked:
    path: str
    params: dict
    headers: dict
    body: dict | None


@dataclass
class Raw:
    """A reply as it goes on the wire. With `drip`, a byte is sent every so many seconds."""

    body: bytes = b""
    status: int = 200
    headers: dict | None = None
    drip: float = 0


HANG = object()


class StandIn:
    """Use it in `with`. `answer(asked)` gives JSON, a `Raw` or `HANG`; `asked` lists the requests."""

    def __init__(self, answer=None, *, hanging=False):
        self.answer, self.hanging, self.asked = answer or self.usual_answer, hanging, []
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        own, url = self.server.stand_in, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        own.asked.append(asked := Asked(url.path, dict(parse_qsl(url.query)), self.headers, body))
        reply = HANG if own.hanging else own.answer(asked)
        if reply is HANG:
            own._closing.wait(60)
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Raw) else Raw(json.dumps(reply).encode())
        self.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": len(reply.body)}
        for name, value in (usual | (reply.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [bytes([byte]) for byte in reply.body] if reply.drip else [reply.body]:
            self.wfile.write(piece)
            if own._closing.wait(reply.drip):
                break

    do_POST = do_GET


class SearXNG(StandIn):
    """Finds the sample pages on the query, or else `results` and `images`, which are in its own shape.

    Set `hanging` at any time. `extra` joins each reply: `corrections`, `unresponsive_engines`.
    """

    def __init__(self, results=None, images=None, *, hanging=False, **extra):
        super().__init__(hanging=hanging)
        self.results, self.images, self.extra = results, images, extra
        self.source = {"kind": "searxng", "url": self.url}

    def usual_answer(self, asked):
        if asked.path.startswith("/images/"):
            return Raw(PICTURE, headers={"Content-Type": "image/svg+xml"})
        if asked.path != "/search":
            return Raw(b"<title>A page</title><p>A page.", headers={"Content-Type": "text/html"})
        wants_images = asked.params.get("categories") == "images"
        found = self.images if wants_images else self.results
        if found is None:
            found = [self._sample(page, wants_images) for page in sample_results(asked.params["q"])]
        size, page = 200 if wants_images else 20, int(asked.params["pageno"])
        return {"results": found[(page - 1) * size : page * size], **self.extra}

    def _sample(self, page, is_image):
        result = {"url": f"{self.url}/pages/{page['id']}", "title": page["title"]}
        image = f"{self.url}/images/{page['id']}.svg"
        own = {"img_src": image, "thumbnail_src": f"{image}?small"}
        return result | (own if is_image else {"content": page["snippet"]})
