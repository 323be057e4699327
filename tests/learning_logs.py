"""Logs to learn from, and what was published."""

from datetime import date

import msgspec

from intently.service.simulating import simulated_log
from intently.store import models
from tests.support import START


def simulated(searches, users, seed=0):
    log = simulated_log(searches, users, 3, date(2026, 1, 1), seed)
    return msgspec.json.decode(msgspec.json.encode(list(log)))


def joining_a_group(user, affinity=0.8, time=START):
    edit = {"type": "edit", "id": f"{user}-{time}", "time": time, "user": user}
    return edit | {"action": "set_affinities", "affinities": {"Science": affinity}}


def published(intently):
    """Every stored model and partial result, byte for byte."""
    with intently.installation.database.reading() as tx:
        pages = models.all_encoded(tx, models.current_generation(tx))
        return {key: bytes(body) for rows in pages for key, body in rows}
