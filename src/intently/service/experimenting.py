"""Gives a search its part in the running experiment."""

from hashlib import shake_256

import msgspec

from intently.evaluation.interleaving import team_draft
from intently.interests.decay import DAY_MS
from intently.ranking.order import Ordering
from intently.records.events import person_key
from intently.records.experiments import NO_TEAM, Trial
from intently.records.replies import RankRequest
from intently.service.installation import now_ms
from intently.settings import Experiment, Holdout


class Experimenter:
    def __init__(self, setup: Experiment, secret: str) -> None:
        self._setup, self._secret = setup, secret

    def enrol(self, request: RankRequest, ordering: Ordering) -> tuple[Ordering, Trial | None]:
        setup = self._setup
        person = person_key(request.user, request.session if setup.visitors else None)
        if not (person and request.record and request.personalize) or request.as_group:
            return ordering, None
        ours = ordering.order.tolist()
        pinned = [row for row in ours if ordering.pinned[row]]  # they lead in every arm
        rest = ours[len(pinned) :]
        if isinstance(setup, Holdout):
            if int.from_bytes(self._lots(8, person)) >= setup.share * 2**64:
                return ordering, Trial(setup, "intently")
            return ordering.imposed(sorted(pinned) + sorted(rest)), Trial(setup, "engine")
        # The same coins all day, so that a reload does not shuffle the list.
        day = (now_ms() if request.time is None else request.time) // DAY_MS
        lots = self._lots(len(rest), person, request.query, day)
        rows, teams = team_draft(rest, sorted(rest), (lot < 128 for lot in lots))
        trial = Trial(setup, "interleaved", NO_TEAM * len(pinned) + teams)
        return ordering.imposed(pinned + rows), trial

    def _lots(self, count: int, *about: object) -> bytes:
        """Random bytes that are the same in every process, and new for each experiment."""
        return shake_256(msgspec.json.encode([self._secret, self._setup, *about])).digest(count)
