import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from companiond.cli import build_app
from companiond.errors import CompanionError
from companiond.hal.simulated_view import Person, Room
from companiond_plugins.face_tracking import photos
from tests.conftest import companiond

PIXELS = Room([Person(0.3, 0, 1)]).view(0, 0, 1.2, 320, 240)
PHOTO = Image.fromarray(PIXELS[..., ::-1])


def png_claiming(side):
    PHOTO.save("huge.png")
    whole = Path("huge.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + whole[24:29]
    return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]


def test_each_input_gets_one_object_in_order_and_a_bad_one_fails_the_run():
    PHOTO.save("é face.JPG")
    Image.new("RGB", (1, 1)).save("dot.png")
    Path("notes.jpg").write_text("not a picture")
    done = companiond("faces", "--json", "notes.jpg", "é face.JPG", "absent.png", "dot.png")
    notes, face, absent, dot = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert notes["path"] == "notes.jpg" and "not a picture" in notes["error"]
    assert absent == {"path": "absent.png", "error": "absent.png: No such file or directory"}
    assert dot == {"path": "dot.png", "boxes": []}
    assert face["boxes"] == [pytest.approx([67, 101, 42, 42], abs=6)]


def test_plain_output_and_a_missing_model(tmp_path, monkeypatch):
    Image.new("RGB", (64, 48)).save("wall.png")
    done = CliRunner().invoke(build_app(), ["faces", "wall.png"])
    assert (done.exit_code, done.stdout) == (0, "wall.png: no face\n")
    monkeypatch.setenv("COMPANIOND_MODELS_DIR", str(tmp_path))
    with pytest.raises(CompanionError, match="companiond models fetch"):
        CliRunner().invoke(build_app(), ["faces", "wall.png"], catch_exceptions=False)


@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_a_photo_is_turned_as_its_exif_says(orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    PHOTO.transpose(Image.Transpose[stored]).save("phone.jpg", exif=exif, quality=95)
    assert np.abs(photos.read(Path("phone.jpg")).astype(int) - PIXELS).mean() < 2


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("CMYK", "jpg"), ("RGBA", "png"), ("P", "gif"), ("RGB", "webp"), ("RGB", "tif"), ("P", "bmp")],
)
def test_other_ways_of_saving_read_alike(mode, kind):
    PHOTO.convert(mode, palette=Image.Palette.ADAPTIVE).save(f"photo.{kind}")
    assert np.abs(photos.read(Path(f"photo.{kind}")).astype(int) - PIXELS).mean() < 3


def test_deep_grey_keeps_its_shades_and_transparency_is_white():
    Image.fromarray(np.array([[0, 32768, 65535]], np.uint16)).save("scan.png")
    assert photos.read(Path("scan.png"))[0, :, 0].tolist() == [0, 127, 255]
    Image.new("LA", (1, 1)).save("clear.png")
    assert photos.read(Path("clear.png")).tolist() == [[[255, 255, 255]]]


def test_what_cannot_be_read_is_named_with_the_cause(tmp_path):
    PHOTO.save("whole.jpg")
    cases = [
        (b"", "is empty"),
        (Path("whole.jpg").read_bytes()[:1500], "cut short or damaged"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n", "not a picture"),
        (png_claiming(11_000), "more than 120 megapixels"),
        (png_claiming(60_000), "more than 120 megapixels"),
    ]
    for content, cause in cases:
        Path("bad.jpg").write_bytes(content)
        with pytest.raises(CompanionError, match=f"bad.jpg .*{cause}"):
            photos.read(Path("bad.jpg"))
    with pytest.raises(CompanionError, match="Is a directory"):
        photos.read(tmp_path)
