"""Someone who can log in. Their name is their `user` in events."""

from msgspec import Struct


class Account(Struct, frozen=True):
    name: str
    is_admin: bool = False
    is_welcomed: bool = False  # they have chosen their interests, or declined to
