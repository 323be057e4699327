"""A token lets a browser report on one search, for that search's searcher, and do nothing else."""

import hmac
import time
from hashlib import blake2b

TOKEN_SECONDS = 86_400


class SearchTokens:
    """Signed with keyed BLAKE2, as itsdangerous took a thirtieth of a ranking request."""

    def __init__(self, secret: str) -> None:
        self._key = blake2b(secret.encode(), person=b"search").digest()

    def issue(self, search: str) -> str:
        return self._signed(f"{search}.{int(time.time()):x}")

    def search_of(self, token: str) -> str | None:
        claim = token.rpartition(".")[0]
        if not hmac.compare_digest(self._signed(claim).encode(), token.encode()):
            return None
        search, _, issued = claim.rpartition(".")
        return search if time.time() - int(issued, 16) <= TOKEN_SECONDS else None

    def _signed(self, claim: str) -> str:
        return f"{claim}.{blake2b(claim.encode(), key=self._key, digest_size=16).hexdigest()}"
