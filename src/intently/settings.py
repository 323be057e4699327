"""Settings, read from `intently.toml` in the data folder."""

import re
from collections.abc import Sequence
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from intently.errors import InputError

SETTINGS_FILE = "intently.toml"

Positive = Annotated[int, msgspec.Meta(gt=0)]
Origin = Annotated[str, msgspec.Meta(pattern=r"^(?i:https?)://[^/?#*\s]+/?\Z")]
GoalMethod = Literal["mixture", "pseudo-documents"]
SourceKind = Literal[
    "index", "searxng", "wikipedia", "mediawiki", "brave",
    "opensearch", "elasticsearch", "meilisearch", "solr", "json",
]  # fmt: skip
Role = Literal["id", "url", "title", "text", "image", "thumbnail"]
SafeSearch = Literal["off", "moderate", "strict"]
Depth = Annotated[int, msgspec.Meta(gt=0, le=10_000)]
Parameter = str | int | float | bool


class SourceSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One `[[sources]]` table."""

    kind: SourceKind
    url: str = ""
    name: Annotated[str, msgspec.Meta(max_length=60)] = ""
    key: str = ""
    key_env: str = ""
    depth: Depth | None = None
    max_reply_bytes: Positive = 8_000_000
    params: dict[str, Parameter | list[Parameter]] = {}
    headers: dict[str, str] = {}
    body: dict[str, Any] = {}
    fields: dict[Role, str] = {}
    search_fields: tuple[str, ...] = ()
    html: bool = False
    results: str | None = None
    page_size: Positive = 20
    first_page: int = 1
    safe_values: dict[SafeSearch, Parameter] = {}

    def __post_init__(self) -> None:
        if not self.url and self.kind not in ("index", "wikipedia", "brave"):
            raise ValueError(f"{self.kind} needs a `url`, as in --source {self.kind}=URL")
        if self.url and not re.match(r"(?i)https?://[^/?#\s{}]+([/?]|\Z)", self.url):
            raise ValueError(f"the `url` of {self.kind} must start with http(s):// and a host")

    def __repr__(self) -> str:
        """Almost any other field may hold a key."""
        return f"SourceSettings(kind={self.kind!r}, name={self.name!r})"


class _Setup(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag=str.lower
):
    """A change to any field of a live experiment makes it another one."""

    name: Annotated[str, msgspec.Meta(max_length=60)] = ""
    days: Annotated[int, msgspec.Meta(ge=1, le=365)] = 7  # for which each person is watched
    visitors: bool = False  # whether sessions with no user take part


class Interleaving(_Setup, frozen=True):
    pass


class Holdout(_Setup, frozen=True):
    share: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.2


Experiment = Interleaving | Holdout


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    goal_method: GoalMethod = "mixture"
    encoder: str | None = None
    topic_fields: tuple[str, ...] = ()
    learn_minutes: Annotated[float, msgspec.Meta(ge=0, le=1e6)] = 10.0
    search_depth: Depth = 100
    sources: tuple[SourceSettings, ...] = ()
    source_seconds: Annotated[float, msgspec.Meta(gt=0, le=600)] = 3.0
    anonymous_weight: Annotated[float, msgspec.Meta(ge=0)] = 20.0
    experiment: Experiment | None = None
    survey_every: Annotated[int, msgspec.Meta(ge=0)] = 20
    retention_days: Positive | None = None
    max_results: Positive = 1000
    max_request_bytes: Positive = 16_000_000
    browser_requests_per_minute: Positive = 1200
    allowed_hosts: tuple[str, ...] = ()
    tracker_origins: tuple[Origin, ...] = ()
    sign_up: bool | None = None
    identity_header: Annotated[str, msgspec.Meta(pattern=r"^[\w-]+\Z")] | None = None
    trusted_proxies: tuple[str, ...] = ("127.0.0.1", "::1")
    path_prefix: str = ""
    log_requests: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", self.path_prefix, re.ASCII):
            raise ValueError('`path_prefix` must be like "/find", with no slash at its end')
        for proxy in self.trusted_proxies:
            try:
                ip_network(proxy, strict=False)
            except ValueError as error:
                raise ValueError(f"`trusted_proxies`: {error}") from None


def load_settings(folder: Path, overrides: dict[str, Any]) -> Settings:
    path = folder / SETTINGS_FILE
    try:
        written = msgspec.toml.decode(path.read_text("utf-8-sig")) if path.exists() else {}
        msgspec.convert(written, Settings)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    try:
        return msgspec.convert(written | overrides, Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"settings: {error}") from None


def with_sources(folder: Path, options: Sequence[str]) -> dict[str, Any]:
    """The overrides that add each `--source KIND[=URL]` to the sources in the file."""
    sources = list(load_settings(folder, {}).sources)
    for option in options:
        kind, _, url = option.partition("=")
        if kind.lower() not in (kinds := get_args(SourceKind)):
            raise InputError(f"--source takes KIND or KIND=URL. The kinds are {', '.join(kinds)}")
        try:
            source = msgspec.convert({"kind": kind.lower(), "url": url}, SourceSettings)
        except msgspec.ValidationError as error:
            raise InputError(f"--source: {error}") from None
        if all((one.kind, one.url) != (source.kind, source.url) for one in sources):
            sources.append(source)
    return {"sources": sources}
