"""A taxonomy is a dictionary from paths, such as `Arts/Music/Jazz`, to typical words."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from intently.errors import InputError
from intently.records.profiles import LabelledPage

MOST_TOPICS, MOST_LEVELS = 20_000, 6
_SEPARATOR = re.compile(r"\s*[/>]\s*")


def _shipped(name: str) -> dict[str, Any]:
    return tomllib.loads((files("intently.topics") / name).read_text("utf-8"))


@cache
def shipped_taxonomy() -> dict[str, str]:
    return _shipped("taxonomy.toml")


def shipped_pages() -> list[LabelledPage]:
    examples = _shipped("examples.toml")
    return [LabelledPage(path, snippet=text) for path in examples for text in examples[path]]


@lru_cache(maxsize=MOST_TOPICS)
def lineage(path: str) -> tuple[str, ...]:
    """The topic itself, then each one above it."""
    names = path.split("/")
    return tuple("/".join(names[:n]) for n in range(len(names), 0, -1)) if path else ()


@lru_cache(maxsize=MOST_TOPICS)
def parent(path: str) -> str:
    return path.rpartition("/")[0]


def tidy_path(written: str) -> str:
    """As directories and shops write paths: `Top/Arts/Visual_Arts`, `Shoes > Boots`."""
    names = [" ".join(name.replace("_", " ").split()) for name in _SEPARATOR.split(written)]
    names = list(filter(None, names))
    return "/".join((names[1:] if names[:1] == ["Top"] and names[1:] else names)[:MOST_LEVELS])


def checked(written: Mapping[str, str]) -> dict[str, str]:
    """Parents first, with those that were left out added."""
    if not 0 < len(written) <= MOST_TOPICS:
        raise InputError(f"a taxonomy holds from 1 to {MOST_TOPICS:,} topics")
    taxonomy: dict[str, str] = {}
    spelled: dict[str, str] = {}
    for name, words in written.items():
        names = _SEPARATOR.split(name.strip())
        if not all(map(tidy_path, names)) or len(names) > MOST_LEVELS:
            raise InputError(f"the topic {name!r} has an empty name, or over {MOST_LEVELS} levels")
        path = tidy_path(name)
        if taxonomy.get(path):
            raise InputError(f"the topic {path!r} is described twice")
        for above in reversed(lineage(path)):
            if spelled.setdefault(above.casefold(), above) != above:
                raise InputError(f"{above!r} and {spelled[above.casefold()]!r} differ only in case")
            taxonomy.setdefault(above, "")
        taxonomy[path] = words
    return taxonomy


def known_topic(written: str, paths: Iterable[str], field: str = "topic") -> str:
    by_case = {path.casefold(): path for path in paths}
    wanted = tidy_path(written).casefold()
    if wanted in by_case:
        return by_case[wanted]
    near = [key for key in by_case if key.endswith("/" + wanted)] or get_close_matches(
        wanted, by_case, 1
    )
    hint = f" Did you mean {by_case[near[0]]!r}?" if near else " `intently topics` lists them."
    raise InputError(f"`{field}`: there is no topic {written!r}.{hint}")
