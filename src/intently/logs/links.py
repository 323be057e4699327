"""What may be kept of a page that somebody opened."""

import re
from unicodedata import normalize

from ada_url import URL

LONGEST_LINK, LONGEST_TITLE = 2048, 500
NOT_WEB = "not a web address"

_SECRET_NAME = re.compile(
    r"token|secret|passw|session|sessid|signature|credential|saml|api_?key|nonce|[cx]srf|^x-amz-"
    r"|(?:^|[_.-])(?:o?auth|authorization|code|key|sig|sid|pass|pwd?|pin|otp|jwt|ticket|state|hash"
    r"|e?mail)$",
    re.IGNORECASE,
)
# A long run with a digit in it, an email address, or another link with parameters of its own.
_SECRET_VALUE = re.compile(r"(?=[^\W_]{0,40}\d)[^\W_]{20}|@|%40|\?|%3F|%253F", re.ASCII | re.I)
_SECRET_PATH = re.compile(
    r";\w*sess\w*=.*|((?:reset|verif|confirm|token|magic|invit|activat|unsubscribe)[\w-]{0,30}/)"
    r"(?:[^/]{0,30}/)?(?=[^/]*\d)[^/]{16}.*",
    re.IGNORECASE,
)
_UNREAD_COUNT = re.compile(r"^\(\d{1,3}\+?\) ")
_ADDRESS = re.compile(r"://|\?\w+=")


def safe_target(target: str) -> str:
    """A path and its parameters, without what looks like a key to an account."""
    path, _, parameters = target[:LONGEST_LINK].partition("?")
    if len(path) > 20 or ";" in path:
        path = _SECRET_PATH.sub(lambda secret: secret[1] or "", path)
    if not parameters:
        return path
    kept = [
        parameter
        for parameter in parameters.split("&")
        if parameter
        and not _SECRET_NAME.search(parameter.partition("=")[0])
        and not _SECRET_VALUE.search(parameter)
    ]
    return f"{path}?{'&'.join(kept)}" if kept else path


def safe_link(url: URL) -> str:
    """Also without credentials, and without a fragment unless that is an app's page."""
    route = url.hash if url.hash.startswith(("#/", "#!/")) and "=" not in url.hash else ""
    return (url.origin + safe_target(url.pathname + url.search + route))[:LONGEST_LINK]


def safe_title(title: str) -> str:
    """A page with no title is often given its address as one, secrets and all."""
    title = _UNREAD_COUNT.sub("", " ".join(normalize("NFC", title).split()))[:LONGEST_TITLE]
    return "" if _ADDRESS.search(title) else title
