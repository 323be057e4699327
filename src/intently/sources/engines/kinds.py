"""The engine behind each `kind`."""

from intently.sources.engines import (
    brave,
    json_api,
    mediawiki,
    meilisearch,
    opensearch,
    searxng,
    solr,
    wikipedia,
)

ENGINES = {
    "searxng": searxng.ENGINE,
    "wikipedia": wikipedia.ENGINE,
    "mediawiki": mediawiki.ENGINE,
    "brave": brave.ENGINE,
    "opensearch": opensearch.ENGINE,
    "elasticsearch": opensearch.ELASTICSEARCH,
    "meilisearch": meilisearch.ENGINE,
    "solr": solr.ENGINE,
    "json": json_api.ENGINE,
}
