"""When two searches count as the same query."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b

from intently.text.tokens import UNSPACED

_NEEDLESS_SPACE = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")


def normalise(query: str | None) -> str:
    spaced = " ".join(unicodedata.normalize("NFKC", query or "").casefold().split())
    return _NEEDLESS_SPACE.sub("", spaced)


@lru_cache(maxsize=4096)
def query_key(query: str | None, context: str | None = None) -> str:
    """Of fixed size, so that any query fits an index."""
    return blake2b(f"{normalise(query)}\n{context or ''}".encode(), digest_size=12).hexdigest()
