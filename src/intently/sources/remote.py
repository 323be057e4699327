"""One remote source: its pages under a deadline, and whatever goes wrong put into words."""

import asyncio
import os
import time
from math import ceil
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import structs

from intently.errors import InputError
from intently.records.replies import Failure
from intently.records.sources import Gathered, SearchOptions
from intently.settings import SourceSettings
from intently.sources.cleaning import plain, result_from
from intently.sources.engine import Answer, Ask, Request, SourceError
from intently.sources.engines.kinds import ENGINES
from intently.sources.network import Network, StatusError
from intently.text.snippets import QueryMatcher

MOST_HINTS, SHORTEST_SECRET = 10, 6
_PAST_THE_END = (400, 404)  # what many APIs answer for a page after their last
_ADVICE = {
    **dict.fromkeys([301, 302, 303, 307, 308], "a redirect is not followed, so check its `url`"),
    **dict.fromkeys([401, 403], "check the key"),
    404: "check its `url`",
    429: "too many requests",
}


class Remote:
    def __init__(self, source: SourceSettings, name: str, depth: int) -> None:
        self.name, self.engine = name, ENGINES[source.kind]
        self.has_images = not self.engine.holds_documents or "image" in source.fields
        self._source = structs.replace(source, key=self._key(source))
        self._depth = depth
        self._secrets = _secrets(self._source, name)
        self._paused_until = 0.0

    def _key(self, source: SourceSettings) -> str:
        variable = source.key_env or f"{self.name.upper().replace(' ', '_')}_API_KEY"
        # A name of the operator's choosing might pick up the key of something else.
        is_meant = source.key_env or self.name.startswith(self.engine.label)
        key = (source.key or (os.environ.get(variable, "") if is_meant else "")).strip()
        if not key and (source.key_env or self.engine.needs_key):
            # A key written here by mistake must not be printed.
            where = variable if is_meant and variable.isupper() else "named by `key_env`"
            raise InputError(f"{self.name} needs a key: set the environment variable {where}")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"the key of {self.name} may hold only printable ASCII characters")
        return key

    def ask(self, query: str, options: SearchOptions, seconds: float) -> Ask:
        usual = self._depth if options.images else min(self._depth, self.engine.usual_depth)
        return Ask(self._source, query, options, self._source.depth or usual, seconds)

    async def answers(self, network: Network, ask: Ask) -> list[Answer]:
        """All its pages at once. Those after the last are not waited for."""
        if (pause := self._paused_until - time.monotonic()) > 0:
            return [Answer([], trouble=f"asked for a pause, and is left alone for {ceil(pause)} s")]
        pages = [
            asyncio.create_task(self._page(network, one, ask)) for one in self.engine.requests(ask)
        ]
        answers: list[Answer] = []
        for page in pages:
            answer = await page
            if answer.hits or not (answer.is_last and answers):
                answers.append(answer)
            if answer.is_last or not (answer.hits or answer.trouble):
                break
        return answers

    async def _page(self, network: Network, request: Request, ask: Ask) -> Answer:
        try:
            async with asyncio.timeout(ask.seconds):
                return self.engine.parse(await network.json(request, self._source), ask)
        except TimeoutError:
            trouble = f"timed out after {ask.seconds:g} s"
        except StatusError as error:
            self._paused_until = max(self._paused_until, time.monotonic() + error.pause)
            advice = (_ADVICE | self.engine.advice).get(error.status)
            trouble = f"answered HTTP {error.status}" + (f": {advice}" if advice else "")
            return Answer([], trouble=trouble, is_last=error.status in _PAST_THE_END)
        except SourceError as error:
            trouble = str(error)
        except Exception:  # a reply can have any shape, and the error's text might quote a key
            trouble = f"sent a malformed reply: it is not the JSON of {self.engine.label}"
        return Answer([], trouble=trouble)

    def read(self, answers: list[Answer], ask: Ask, most: int) -> Gathered:
        matcher = QueryMatcher(ask.query)
        html = ("title", "text") if ask.source.html else self.engine.html
        hits = [hit for answer in answers for hit in answer.hits]
        results = [
            result_from(
                hit,
                matcher,
                html,
                images=ask.options.images,
                needs_link=not self.engine.holds_documents,
            )
            for hit in hits[:most]
        ]
        troubles = [answer.trouble for answer in answers if answer.trouble]
        if self.engine.holds_documents and hits and not (any(results) or ask.options.images):
            troubles.append("sent results with no id, link, title or text: check its `fields`")
        elif troubles and answers[0].hits and not answers[0].trouble:
            troubles[0] = f"sent its first results, then {troubles[0]}"
        return Gathered(
            list(filter(None, results)),
            [Failure(self.name, self._without_secrets(trouble)) for trouble in troubles[:1]],
            _hints([hint for answer in answers for hint in answer.corrections]),
            _hints([hint for answer in answers for hint in answer.suggestions]),
        )

    def _without_secrets(self, text: str) -> str:
        """An engine's own words about an error may quote the request."""
        for secret in self._secrets:
            text = text.replace(secret, "…")
        return plain(text)


def _hints(sent: list[object]) -> list[str]:
    return list(filter(None, map(plain, sent[:MOST_HINTS])))


def _secrets(source: SourceSettings, name: str) -> list[str]:
    try:
        url = urlsplit(source.url)
        url.port  # noqa: B018 (reading it checks it)
    except ValueError:
        raise InputError(f"the `url` of {name} has a bad host or port") from None
    values = [
        *source.params.values(),
        *source.headers.values(),
        *dict(parse_qsl(url.query)).values(),
    ]
    maybe = [
        word for value in values for word in str(value).split() if len(word) >= SHORTEST_SECRET
    ]
    known = [source.key, url.password or "", unquote(url.password or ""), url.query]
    return sorted(filter(None, [*known, *maybe]), key=len, reverse=True)
