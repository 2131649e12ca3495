"""`companiond faces`."""

from pathlib import Path
from typing import Annotated

import typer

from companiond.cli.models import require
from companiond.cli.options import ConfigOption, JsonOption, SetOption, load, print_json, warn
from companiond.errors import CompanionError


def faces(
    photo: Annotated[list[str], typer.Argument(help="JPEG, PNG, WebP or other picture files.")],
    config: ConfigOption = None,
    overrides: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the faces that the robot would find in each photo, as x, y, width and height."""
    from companiond_models.catalogue import FACE_DETECTOR
    from companiond_models.errors import ModelError
    from companiond_models.faces import FaceDetector
    from companiond_plugins.face_tracking import photos

    load(config, overrides)
    require([FACE_DETECTOR])
    try:
        detector = FaceDetector(FACE_DETECTOR.locate())
    except ModelError as error:
        raise CompanionError(str(error)) from error
    failed = False
    for path in photo:
        try:
            image = photos.read(Path(path))
        except CompanionError as error:
            failed = True
            if as_json:
                print_json({"path": path, "error": str(error)})
            else:
                warn(f"error: {error}")
            continue
        boxes = [list(face.box(image)) for face in detector.find(image)]
        if as_json:
            print_json({"path": path, "boxes": boxes})
        else:
            print(f"{path}: {' '.join(map(str, boxes)) or 'no face'}", flush=True)
    raise typer.Exit(int(failed))
