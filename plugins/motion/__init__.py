"""Moves, and the small motions and lights that go with listening and talking."""

from typing import TYPE_CHECKING

from companiond.hooks import hookimpl

if TYPE_CHECKING:
    import typer

    from companiond.plugin import Plugin


@hookimpl
def companiond_plugins() -> "list[type[Plugin]]":
    from companiond_plugins.motion.plugin import Motion

    return [Motion]


@hookimpl
def companiond_commands(app: "typer.Typer") -> None:
    from companiond_plugins.motion import commands

    for command in (commands.perform, commands.moves, commands.halt):
        app.command()(command)
