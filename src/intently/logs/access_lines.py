"""The fields of a line in a web server's access log."""

import re
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import unquote

from intently.errors import InputError
from intently.logs.links import LONGEST_LINK
from intently.records.addresses import site_of

# Apache writes a quote as \", and nginx as \x22.
_QUOTED = r'"([^"]*+(?<!\\)|(?:[^"\\]|\\.)*+)"'  # the first way is several times quicker
LINE = re.compile(
    rf"([^\[]{{4,500}}+(?:\[[\da-fA-F:.]+\][^\[]*+)?)\[(\d\d?/\w+/\d{{4}}:\d\d:\d\d):([0-5]\d)(?:\.\d+)?"
    rf"( [+-]\d\d:?\d\d)\]\s+{_QUOTED}\s+(\d{{3}})\s+\S+(?:\s+{_QUOTED}\s+{_QUOTED}|(?!\s+\")(?=\s|$))"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|(.))")
_IP = re.compile(r"[\d.]+(?::\d+)?|.*:.*:.*")
_ROBOT = re.compile(
    r"(?<!cu)bot\b|bot[/_-]|crawl|spider|slurp|scrap|headless|lighthouse|preview|monitor|uptime|pingdom"
    r"|scan|probe|check|fetch|feed|archiver|externalhit|https?://|@|google(?:other|-)|-google"
    r"|^(?:-?$|curl|wget|python|java|go-http|libwww|apache-http|axios|node|ruby|php|postman|whatsapp)"
)


class Visitor(NamedTuple):
    session: str
    user: str | None
    address: str  # never stored
    site: str  # the virtual host, if the log has it


def percent_escaped(field: str) -> str:
    """A server's escapes, as a browser would have written them."""
    return _ESCAPE.sub(lambda found: "%" + (found[1] or found[2].encode().hex("%")), field)


@lru_cache(maxsize=4096)
def is_robot(agent: str) -> bool:
    return bool(_ROBOT.search(agent[:500].lower()))


@lru_cache(maxsize=4096)
def minute_of(minute: str, zone: str) -> int:
    """`10/Oct/2026:13:55` and ` -0700` as epoch milliseconds."""
    day, month, rest = minute.split("/")
    try:
        number = _MONTHS.index(month.lower()) + 1
        moment = datetime.fromisoformat(f"{rest[:4]}-{number:02}-{day:0>2}T{rest[5:]}{zone[1:]}")
    except ValueError:
        moment = None
    if moment is None or not 1990 < moment.year < 9999:
        raise InputError("the time is not a date such as [10/Oct/2026:13:55:36 -0700]")
    return int(moment.timestamp()) * 1000


def visitor_of(start: str, agent: str, key: bytes) -> Visitor:
    """From all that comes before the time: a virtual host or none, addresses, `-` and a user."""
    words = start.replace(", ", ",").split()
    if len(words) < 3:
        raise InputError("the line does not start with an address, `-` and a user or `-`")
    identity = words.index("-", 1) if "-" in words[1:-1] else len(words) - 2
    host, address = words[0] if identity > 1 else "", words[identity - 1].partition(",")[0]
    user = " ".join(words[identity + 1 :])[:LONGEST_LINK]
    site = "" if not host or _IP.fullmatch(host) else site_of(host)
    session = blake2b(f"{address} {agent}".encode(), key=key[:64], digest_size=12).hexdigest()
    if "\\" in user:
        user = unquote(percent_escaped(user))
    return Visitor(session, None if user in ("-", '""', address) else user, address, site)
