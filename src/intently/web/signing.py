"""What a browser holds but cannot forge: its session, and the token that its forms send back."""

from datetime import UTC, datetime, timedelta
from hmac import compare_digest

from itsdangerous import BadData, Signer, TimestampSigner

VISITOR_SECONDS = 180 * 86_400
RENEWED_AFTER = timedelta(days=7)


class Signatures:
    def __init__(self, secret: str) -> None:
        self._sessions = TimestampSigner(secret, salt="visitor")
        self._forms = Signer(secret, salt="form")

    def cookie(self, session: str) -> str:
        return self._sessions.sign(session).decode()

    def session(self, cookie: str) -> tuple[str | None, bool]:
        """The session, and whether its cookie should be set anew."""
        try:
            session, signed = self._sessions.unsign(cookie, VISITOR_SECONDS, True)
        except BadData:
            return None, True
        return session.decode(), datetime.now(UTC) - signed > RENEWED_AFTER

    def form_token(self, session: str) -> str:
        return self._forms.get_signature(session).decode()

    def is_form_token(self, token: str, session: str) -> bool:
        return compare_digest(token.encode(), self._forms.get_signature(session))
