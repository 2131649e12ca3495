"""`run` and `chat`."""

from pathlib import Path
from typing import Annotated

import typer

from companiond.cli.models import require
from companiond.cli.options import (
    BodyOption,
    ConfigOption,
    JsonOption,
    SetOption,
    SimulateOption,
    load,
)


def run(
    config: ConfigOption = None,
    overrides: SetOption = None,
    body: BodyOption = None,
    simulate: SimulateOption = False,
    camera: Annotated[
        Path | None,
        typer.Option(
            metavar="VIDEO", exists=True, dir_okay=False, help="Loop a video as the camera."
        ),
    ] = None,
    events: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Append events, speech included, as JSON Lines."),
    ] = None,
) -> None:
    """Run the companion. Prints `ready` once it can hear and answer."""
    from companiond import session

    chosen = {"body": body, "simulate": simulate, "devices.camera": camera and camera.resolve()}
    setup = load(config, overrides, chosen)
    require(setup.assets(each for each in setup.enabled if each.built_in))
    session.until_signalled(session.serve(setup, events))


def chat(
    config: ConfigOption = None,
    overrides: SetOption = None,
    separate: Annotated[
        bool, typer.Option("--separate", help="One conversation to a line.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Talk by typing, one turn to a line."""
    from companiond import session

    setup = load(config, overrides)
    require(setup.assets(each for each in setup.enabled if each.built_in and not each.plugin.needs))
    all_answered = session.until_signalled(session.chat(setup, separate, as_json))
    raise typer.Exit(0 if all_answered else 1)
