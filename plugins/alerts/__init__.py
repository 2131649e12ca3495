"""Gets word to a carer, and keeps trying until it has."""

from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    import typer


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.alerts.plugin import Alerts

    return [Alerts]


@hookimpl
def companiond_commands(app: "typer.Typer") -> None:
    from companiond_plugins.alerts import commands

    app.add_typer(commands.app, name="alerts")
