"""Reminders, and the daily check-in."""

from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    import typer


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.reminders.plugin import Reminders

    return [Reminders]


@hookimpl
def companiond_commands(app: "typer.Typer") -> None:
    from companiond_plugins.reminders import commands

    app.add_typer(commands.app, name="reminders")
