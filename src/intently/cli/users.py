"""The command for accounts."""

import sys
from typing import Annotated, Literal

import typer

from intently.cli.options import DEFAULT_DATA, Data, opened
from intently.cli.output import say
from intently.errors import InputError


def user(
    action: Annotated[
        Literal["list", "add", "password", "promote", "demote", "remove"], typer.Argument()
    ] = "list",
    name: Annotated[str, typer.Argument(show_default=False)] = "",
    admin: Annotated[bool, typer.Option("--admin", help="With `add`: make an admin.")] = False,
    data: Data = DEFAULT_DATA,
) -> None:
    """Manage accounts and admins. A password is asked for, or read from a pipe."""
    from intently.service.accounts import Accounts

    if action != "list" and not name:
        raise InputError(f"`{action}` needs a name: intently user {action} NAME")
    with opened(data) as intently:
        accounts = Accounts(intently.installation)
        match action:
            case "list":
                lines = [a.name + " (admin)" * a.is_admin for a in accounts.everyone()]
                for line in lines or ["There are no accounts."]:
                    say(line)
            case "add":
                say(f"Added {accounts.add(name, _password(), admin=admin).name}.")
            case "password":
                accounts.set_password(name, _password())
                say(f"{name} has a new password, and is logged out everywhere.")
            case "promote" | "demote":
                accounts.change(name, is_admin=action == "promote")
                say(f"{name} is {'an' if action == 'promote' else 'no longer an'} admin.")
            case "remove":
                accounts.remove(name)
                say(f"Removed the account of {name}. Their events stay.")


def _password() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")
