"""Wikipedia: a MediaWiki for each language, and Commons for images."""

from urllib.parse import urlsplit

from msgspec import structs

from intently.sources.engine import Ask
from intently.sources.engines import mediawiki

COMMONS = "https://commons.wikimedia.org"
_EDITIONS = {"": "en", "nb": "no"}


def _at_edition(ask: Ask) -> Ask:
    language = ask.options.language
    url = ask.source.url or f"https://{_EDITIONS.get(language, language)}.wikipedia.org"
    if ask.options.images and urlsplit(url).netloc.endswith(".wikipedia.org"):
        url = COMMONS
    return structs.replace(ask, source=structs.replace(ask.source, url=url))


ENGINE = structs.replace(
    mediawiki.ENGINE,
    label="Wikipedia",
    requests=lambda ask: mediawiki.requests(_at_edition(ask)),
    parse=lambda reply, ask: mediawiki.parse(reply, _at_edition(ask)),
)
