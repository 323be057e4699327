"""What a browser holds but cannot forge: its identity, and the right to report on one search."""

from itsdangerous import BadData, URLSafeTimedSerializer

VISITOR_SECONDS = 180 * 86_400


class Signatures:
    def __init__(self, secret: str) -> None:
        self._visitors = URLSafeTimedSerializer(secret, salt="visitor")

    def cookie(self, session: str) -> str:
        return self._visitors.dumps(session)

    def session(self, cookie: str) -> str | None:
        try:
            return str(self._visitors.loads(cookie, VISITOR_SECONDS))
        except BadData:
            return None
