"""What a browser holds but cannot forge: its identity, and the right to report on one search."""

from itsdangerous import BadData, URLSafeTimedSerializer
from msgspec import Struct, structs

VISITOR_SECONDS = 180 * 86_400
TICKET_SECONDS = 86_400


class Ticket(Struct, frozen=True):
    search: str
    user: str | None
    session: str | None


class Signatures:
    def __init__(self, secret: str) -> None:
        self._visitors = URLSafeTimedSerializer(secret, salt="visitor")
        self._tickets = URLSafeTimedSerializer(secret, salt="ticket")

    def cookie(self, session: str) -> str:
        return self._visitors.dumps(session)

    def session(self, cookie: str) -> str | None:
        try:
            return str(self._visitors.loads(cookie, VISITOR_SECONDS))
        except BadData:
            return None

    def token(self, ticket: Ticket) -> str:
        return self._tickets.dumps(structs.astuple(ticket))

    def ticket(self, token: str) -> Ticket | None:
        try:
            return Ticket(*self._tickets.loads(token, TICKET_SECONDS))
        except BadData:
            return None
