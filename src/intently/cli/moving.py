"""The command that moves an installation to PostgreSQL."""

from intently.cli.options import DEFAULT_DATA, Data
from intently.cli.output import counted, say


def move_to_postgres(data: Data = DEFAULT_DATA) -> None:
    """Copy the folder's database into the empty one that INTENTLY_DATABASE_URL names."""
    from intently.service import moving
    from intently.service.installation import DATABASE_FILE

    rows = moving.move_to_postgres(data)
    events, accounts = counted(rows["events"], "event"), counted(rows["accounts"], "account")
    say(f"Copied {counted(sum(rows.values()), 'row')}, with {events} and {accounts}.")
    say(f"Once all is well, delete {data / DATABASE_FILE}: erasing no longer reaches it.")
