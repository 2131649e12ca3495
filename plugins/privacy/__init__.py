"""Going to sleep, secrets, transcripts, and the owner's commands over what is stored."""

from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    import typer

    from companiond.plugin import Plugin


@hookimpl
def companiond_plugins() -> "list[type[Plugin]]":
    from companiond_plugins.privacy.credentials import Secrets
    from companiond_plugins.privacy.sleep import SleepPlugin
    from companiond_plugins.privacy.transcripts import Transcripts

    return [SleepPlugin, Secrets, Transcripts]


@hookimpl
def companiond_commands(app: "typer.Typer") -> None:
    from companiond_plugins.privacy import commands

    app.command()(commands.sleep)
    app.command()(commands.wake)
    app.add_typer(commands.data, name="data")
