"""Nothing searches by session or context, and an event's body holds both."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_column("events", "session")
    op.drop_column("events", "context")
