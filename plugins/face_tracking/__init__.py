"""Follows a face with the head, looks around for one, and greets someone who arrives."""

import typer

from companiond.hooks import hookimpl


@hookimpl
def companiond_plugins() -> list[type]:
    from companiond_plugins.face_tracking.plugin import FaceTracking

    return [FaceTracking]


@hookimpl
def companiond_commands(app: typer.Typer) -> None:
    from companiond_plugins.face_tracking.command import faces

    app.command()(faces)
