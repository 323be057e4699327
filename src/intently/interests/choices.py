"""What a person has said about themselves. It outranks whatever was learned."""

from collections.abc import Iterable

from msgspec import Struct, field

from intently.records.addresses import site_of, sites_above
from intently.records.events import YEAR_10000_MS, Edit, SiteRule
from intently.topics.taxonomy import lineage, tidy_path


class Forgetting(Struct):
    """Which evidence no longer counts. When this changes, a profile is built anew."""

    reset_at: int = -1
    pauses: list[tuple[int, int]] = []
    removed_at: dict[str, int] = {}

    def ignores(self, time: int) -> bool:
        return time <= self.reset_at or any(start < time < end for start, end in self.pauses)

    def is_removed(self, path: str, time: int) -> bool:
        return any(time <= self.removed_at.get(above, -1) for above in lineage(path))


class Choices(Struct):
    values: dict[str, float] = {}
    affinities: dict[str, float] = {}
    sites: dict[str, SiteRule] = {}
    forgetting: Forgetting = field(default_factory=Forgetting)

    @classmethod
    def of(cls, edits: Iterable[Edit]) -> "Choices":
        choices = cls()
        for edit in sorted(edits, key=lambda edit: (edit.time, edit.id)):
            choices._apply(edit)
        return choices

    @property
    def paused(self) -> bool:
        return any(end == YEAR_10000_MS for _, end in self.forgetting.pauses[-1:])

    def value_for(self, path: str) -> float | None:
        """What was set on the topic, or on the nearest one above it."""
        return next((self.values[above] for above in lineage(path) if above in self.values), None)

    def rule_for(self, link: str) -> SiteRule | None:
        return next(filter(None, map(self.sites.get, sites_above(site_of(link)))), None)

    def _apply(self, edit: Edit) -> None:
        topic, site, pauses = (
            tidy_path(edit.topic or ""),
            site_of(edit.site or ""),
            self.forgetting.pauses,
        )
        match edit.action:
            case "set_topic" if edit.value is None:
                self.values.pop(topic, None)
            case "set_topic":
                self.values[topic] = edit.value or 0.0
            case "remove_topic":
                self.values = {
                    p: value for p, value in self.values.items() if topic not in lineage(p)
                }
                self.affinities.pop(topic, None)
                self.forgetting.removed_at[topic] = edit.at
            case "set_affinities":
                self.affinities |= {
                    tidy_path(p): value for p, value in (edit.affinities or {}).items()
                }
            case "set_site" if edit.rule:
                self.sites[site] = edit.rule
            case "set_site":
                self.sites.pop(site, None)
            case "pause" if not self.paused:
                pauses.append((edit.at, YEAR_10000_MS))
            case "resume" if self.paused:
                pauses[-1] = (pauses[-1][0], edit.at)
            case "reset":
                self.values, self.affinities, self.sites = {}, {}, {}
                self.forgetting = Forgetting(edit.at, pauses)
