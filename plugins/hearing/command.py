"""`companiond transcribe`."""

from pathlib import Path
from typing import Annotated

import typer

from companiond.cli.models import require
from companiond.cli.options import ConfigOption, JsonOption, SetOption, load, print_json, warn
from companiond.errors import CompanionError


def transcribe(
    audio: Annotated[list[str], typer.Argument(help="WAV, FLAC, MP3 or Ogg files.")],
    config: ConfigOption = None,
    overrides: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what the robot would hear in each recording."""
    from companiond.daemon import thread_budget
    from companiond_models import catalogue
    from companiond_models.errors import ModelError
    from companiond_models.recogniser import Recogniser
    from companiond_plugins.hearing import recordings

    setup = load(config, overrides)
    model = catalogue.recogniser(setup.config.models.set, setup.settings("hearing").model)
    require([model])
    try:
        recogniser = Recogniser(model.locate(), thread_budget(setup.config))
    except ModelError as error:
        raise CompanionError(str(error)) from error
    failed = False
    for path in audio:
        try:
            result = {"text": recordings.transcribe(recogniser, recordings.read(Path(path)))}
        except CompanionError as error:
            failed, result = True, {"error": str(error)}
        if as_json:
            print_json({"path": path, **result})
        elif "error" in result:
            warn(f"error: {result['error']}")
        else:
            print(f"{path}: {result['text']}" if len(audio) > 1 else result["text"], flush=True)
    raise typer.Exit(int(failed))
