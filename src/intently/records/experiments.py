"""Live experiments: a search's part in one, and what it has found."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from intently.records.measures import Verdict
from intently.settings import Experiment, Interleaving

Arm = Literal["interleaved", "intently", "engine"]
OURS, ENGINES, NO_TEAM = "i", "e", "-"


class Trial(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One search's part in an experiment."""

    setup: Experiment
    arm: Arm
    teams: Annotated[str, Meta(pattern=r"^[ie-]*\Z")] = ""  # who picked each place

    def __post_init__(self) -> None:
        if (self.arm == "interleaved") != isinstance(self.setup, Interleaving):
            raise ValueError(f"`arm` {self.arm!r} does not belong to this kind of experiment")

    @property
    def is_as_usual(self) -> bool:
        return self.arm == "intently"


class Effect(Struct, frozen=True):
    """Above 0 is in Intently's favour. The interval holds at every look at once, 95 times in 100."""

    value: float
    low: float
    high: float


class ExperimentReport(Struct, frozen=True):
    setup: Experiment | None
    is_running: bool
    verdict: Verdict
    searches: int = 0
    people: dict[str, int] = {}  # who count: by arm, or by the order that they preferred
    waiting: int = 0  # people whose days are not over
    effect: Effect | None = None
    more_people: int | None = None  # roughly, if the effect is as large as it now seems
