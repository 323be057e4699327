"""What a search's first page had that the log does not hold, kept for its other views."""

from msgspec import structs

from intently.bounded_cache import BoundedCache
from intently.records.replies import SearchReply

MOST_KEPT = 1000


class FirstViews:
    """The search itself changes the profile, so groups worked out again could trade places."""

    def __init__(self) -> None:
        self._replies: BoundedCache[str | None, SearchReply] = BoundedCache(MOST_KEPT)

    def keep(self, reply: SearchReply) -> SearchReply:
        self._replies.keep(reply.search, structs.replace(reply, results=[]))
        return reply

    def restore(self, again: SearchReply) -> SearchReply:
        if again.degraded:
            return again
        first = self._replies.get(again.search, again)
        return structs.replace(
            first, results=again.results, token=again.token, degraded=again.degraded
        )
