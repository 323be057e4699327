"""A hash that, unlike `hash`, is the same in every process."""

from hashlib import blake2b


def stable_hash(text: str) -> int:
    """It fits an int64."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
