"""Settings, read from `intently.toml` in the data folder."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from intently.errors import InputError

SETTINGS_FILE = "intently.toml"

Positive = Annotated[int, msgspec.Meta(gt=0)]
Origin = Annotated[str, msgspec.Meta(pattern=r"^(?i:https?)://[^/?#*\s]+/?\Z")]
GoalMethod = Literal["mixture", "pseudo-documents"]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    goal_method: GoalMethod = "mixture"
    encoder: str | None = None
    topic_fields: tuple[str, ...] = ()
    learn_minutes: Annotated[float, msgspec.Meta(ge=0, le=1e6)] = 10.0
    search_depth: Annotated[int, msgspec.Meta(gt=0, le=10_000)] = 100
    anonymous_weight: Annotated[float, msgspec.Meta(ge=0)] = 20.0
    max_results: Positive = 1000
    max_request_bytes: Positive = 16_000_000
    browser_requests_per_minute: Positive = 1200
    allowed_hosts: tuple[str, ...] = ()
    tracker_origins: tuple[Origin, ...] = ()
    sign_up: bool | None = None
    identity_header: Annotated[str, msgspec.Meta(pattern=r"^[\w-]+\Z")] | None = None
    trusted_proxies: tuple[str, ...] = ("127.0.0.1", "::1")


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
