"""When two searches count as the same query."""

import re
import unicodedata
from hashlib import blake2b

from intently.bounded_cache import remembering
from intently.text.tokens import UNSPACED

_NEEDLESS_SPACE = re.compile(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")


def normalise(query: str | None) -> str:
    if query and query.isascii():  # most are, and need far less
        return " ".join(query.lower().split())
    folded = unicodedata.normalize("NFKC", query or "").casefold()
    spaced = " ".join(unicodedata.normalize("NFKC", folded).split())  # folding can undo the first
    return _NEEDLESS_SPACE.sub("", spaced)


@remembering(4096)
def query_key(query: str | None, context: str | None = None) -> str:
    """Of fixed size, so that any query fits an index."""
    return blake2b(f"{normalise(query)}\n{context or ''}".encode(), digest_size=12).hexdigest()
