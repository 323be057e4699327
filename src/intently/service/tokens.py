"""A token lets a browser report on one search, for that search's searcher, and do nothing else."""

from itsdangerous import BadData, TimestampSigner

TOKEN_SECONDS = 86_400


class SearchTokens:
    def __init__(self, secret: str) -> None:
        self._signer = TimestampSigner(secret, salt="search", key_derivation="concat")

    def issue(self, search: str) -> str:
        return self._signer.sign(search).decode()

    def search_of(self, token: str) -> str | None:
        try:
            return self._signer.unsign(token, TOKEN_SECONDS).decode()
        except BadData:
            return None
