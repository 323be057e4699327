"""The paper's experiment: simulated users who rate at random."""

from random import Random

from intently.records.surveys import FACTORS, Dependency
from intently.satisfaction.dependency import dependency_of

USERS = 100


def random_users(seed: int) -> list[Dependency]:
    chance = Random(seed)
    return [dependency_of({f: chance.randint(1, 10) for f in FACTORS}) for _ in range(USERS)]
