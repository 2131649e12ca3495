"""Turns the microphone's sound into the person's turns."""

import typer

from companiond.hooks import hookimpl


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.hearing.plugin import Hearing

    return [Hearing]


@hookimpl
def companiond_commands(app: typer.Typer) -> None:
    from companiond_plugins.hearing.command import transcribe

    app.command()(transcribe)
