"""Saving a frame as an image file."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain_demo.base.errors import UserError

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}


def check_picture_file(file: Path) -> None:
    """Raise UserError unless the file's suffix is that of a format that can be written."""
    if file.suffix.lower() not in _FORMATS:
        raise UserError(f"{file}: a picture's name must end in one of {', '.join(_FORMATS)}.")


def write_picture(picture: NDArray[np.uint8], file: Path, stream: BinaryIO) -> None:
    """Encode a picture into a stream, in the format that the file's name asks for."""
    Image.fromarray(picture).save(stream, _FORMATS[file.suffix.lower()], quality=92)
