"""The tables. A change here needs a revision in `migrations/versions`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

REVISION = "0007"

metadata = MetaData()
_Sequence = BigInteger().with_variant(Integer, "sqlite")

# Everything but documents. The columns before `body` are copies, there to be searched.
events = Table(
    "events",
    metadata,
    Column("seq", _Sequence, primary_key=True),
    Column("id", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("time", BigInteger, nullable=False),
    Column("person", Text),
    Column("search", Text),
    Column("query_key", Text),
    Column("body", LargeBinary, nullable=False),
    Index("events_id", "id", unique=True),
    Index("events_person", "person", "seq", sqlite_where=text("person IS NOT NULL")),
    Index("events_search", "search", sqlite_where=text("search IS NOT NULL")),
    Index("events_query", "query_key", "time", sqlite_where=text("query_key IS NOT NULL")),
    Index("events_edit", "person", sqlite_where=text("type = 'edit'")),
    sqlite_autoincrement=True,  # readers remember how far they got, so a number is never reused
)

# Results with text, each stored once.
texts = Table(
    "texts",
    metadata,
    Column("number", _Sequence, primary_key=True),
    Column("digest", LargeBinary, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Index("texts_digest", "digest", unique=True),
    sqlite_autoincrement=True,
)

# Every version of every document.
documents = Table(
    "documents",
    metadata,
    Column("seq", _Sequence, primary_key=True),
    Column("id", Text, nullable=False),
    Column("time", BigInteger, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Index("documents_id", "id"),
    sqlite_autoincrement=True,
)

# One run of `learn`. Readers see only the latest that is published.
generations = Table(
    "generations",
    metadata,
    Column("number", _Sequence, primary_key=True),
    Column("format", Integer, nullable=False),
    Column("started", BigInteger, nullable=False),
    Column("published", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

models = Table(
    "models",
    metadata,
    Column("generation", BigInteger, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

# Profiles of people with long histories, as far as `seen`. They only save time.
snapshots = Table(
    "snapshots",
    metadata,
    Column("person", Text, primary_key=True),
    Column("basis", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# The operator's taxonomy and labelled pages. The last row counts.
topic_setups = Table(
    "topic_setups",
    metadata,
    Column("seq", _Sequence, primary_key=True),
    Column("body", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

directory = Table(
    "directory",
    metadata,
    Column("address", Text, primary_key=True),
    Column("topic", Text, primary_key=True),
    sqlite_with_rowid=False,
)

secrets = Table(
    "secrets",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("key", Text, primary_key=True),  # the name in any letter case
    Column("name", Text, nullable=False),
    Column("password_hash", Text),
    Column("is_admin", Boolean, nullable=False),
    Column("is_welcomed", Boolean, nullable=False),
)

logins = Table(
    "logins",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("account", Text, nullable=False),
    Column("expires", BigInteger, nullable=False),
)

# The last time at which each user was seen in each session.
sightings = Table(
    "sightings",
    metadata,
    Column("session", Text, primary_key=True),
    Column("person", Text, primary_key=True),
    Column("time", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# The privacy budget that each run of `publish` spent.
releases = Table(
    "releases",
    metadata,
    Column("seq", _Sequence, primary_key=True),
    Column("time", BigInteger, nullable=False),
    Column("epsilon", Float, nullable=False),
    Column("delta", Float, nullable=False),
)

# Keyed hashes of erased people and event ids. A person's covers their events up to `time`.
tombstones = Table(
    "tombstones",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("time", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

# A row for each search, for the dashboard. See `records.dashboard.SearchFacts`.
facts = Table(
    "facts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("day", Integer, nullable=False),
    Column("person", Text),
    Column("query_key", Text, nullable=False),
    Column("query", Text, nullable=False),
    Column("context", Text, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("is_empty", "clicks", "ups", "downs")),
    Column("satisfaction", Float, nullable=False),
    Column("ratings", Text),
    *(
        Column(name, Float)
        for name in ("overlap", "rank", "engine_rank", "score", "engine_score", "best_score")
    ),
    Column("experiment", Text),
    Column("arm", Text),
    Column("outcome", Float),
    Index("facts_day", "day"),
    Index("facts_query", "query_key"),
)

# The last of each kind of report.
reports = Table(
    "reports",
    metadata,
    Column("name", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

source_days = Table(
    "source_days",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("asked", BigInteger, nullable=False),
    Column("failed", BigInteger, nullable=False),
    Column("last_error", Text, nullable=False),
)

studies = Table(
    "studies",
    metadata,
    Column("name", Text, primary_key=True),
    Column("first_day", Integer, nullable=False),
    Column("last_day", Integer, nullable=False),
    Column("consent", Text, nullable=False),
)

# Everyone who was invited to a study, with their answers. See `records.studies.Participant`.
participants = Table(
    "participants",
    metadata,
    Column("person", Text, primary_key=True),
    Column("study", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
