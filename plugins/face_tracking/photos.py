"""Read a photo as a viewer would show it, or say why not."""

import warnings
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image, ImageOps, UnidentifiedImageError

from companiond.errors import CompanionError, describe

MAX_MEGAPIXELS = 120
# Named, because for some other formats Pillow would start an outside program.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")


def read(path: Path) -> npt.NDArray[np.uint8]:
    """Upright, and in BGR order."""
    too_large = CompanionError(f"{path} has more than {MAX_MEGAPIXELS} megapixels. Shrink it.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as photo:
            if photo.width * photo.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            photo.load()
            ImageOps.exif_transpose(photo, in_place=True)
            pixels = _plain(photo).tobytes("raw", "BGR")
            return np.frombuffer(pixels, np.uint8).reshape(photo.height, photo.width, 3)
    except CompanionError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        if path.is_file() and not path.stat().st_size:
            raise CompanionError(f"{path} is empty") from error
        raise CompanionError(
            f"{path} is not a picture that can be read. Use one of {', '.join(FORMATS)}."
        ) from error
    except Exception as error:  # Pillow's decoders raise many kinds
        if isinstance(error, OSError) and error.filename:
            raise CompanionError(describe(error)) from error
        raise CompanionError(f"{path} is cut short or damaged: {describe(error)}") from error


def _plain(photo: Image.Image) -> Image.Image:
    """Eight bits to a colour, and white where it is transparent."""
    if photo.mode.startswith(("I", "F")):  # deep grey, which `convert` would clip to white
        grey = np.nan_to_num(np.asarray(photo, np.float32), posinf=0).clip(0)
        photo = Image.fromarray((grey * (255 / (grey.max() or 1))).astype(np.uint8))
    if photo.has_transparency_data:
        paper = Image.new("RGBA", photo.size, "white")
        photo = Image.alpha_composite(paper, photo.convert("RGBA"))
    return photo if photo.mode == "RGB" else photo.convert("RGB")
