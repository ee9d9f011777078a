"""A mesh as its file holds it, and the limits on such files."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from terrain_demo.geometry import Floats, Ints
from terrain_demo.textures.images import is_too_large

SIZE_LIMIT = 100 * 2**20  # bytes
TRIANGLE_LIMIT = 500_000


class BadModel(Exception):
    """The cause, worded to follow the file's name."""


@dataclass(frozen=True, eq=False)
class Piece:
    material: str
    texture: Image.Image | None
    factor: Floats | None  # linear RGB
    positions: Floats
    triangles: Ints
    normals: Floats | None
    uv: Floats | None
    colours: Floats | None  # linear RGB
    transform: Floats = field(default_factory=lambda: np.eye(4))


def check_triangle_count(count: int) -> None:
    if count > TRIANGLE_LIMIT:
        raise BadModel(f"has {count:,} triangles or more, over the limit of {TRIANGLE_LIMIT:,}. Simplify it")


def read_limited(file: Path) -> bytes:
    if file.stat().st_size > SIZE_LIMIT:
        raise BadModel(f"is over the limit of {SIZE_LIMIT // 2**20} MB for a model")
    with file.open("rb") as stream:
        return stream.read(SIZE_LIMIT)


def find_companion(folder: Path, name: str, found: list[Path]) -> Path | None:
    """A file that a model names, if it is on this disk. It is also added to `found`.

    Paths of the author's machine are tried by name.
    """
    name = name.strip('"').replace("\\", "/")
    # Windows would fetch //server/share over the network.
    paths = [] if name.startswith("//") or "://" in name else [folder / name]
    for file in [*paths, folder / name.rpartition("/")[2]]:
        try:
            if file.is_file():
                found.append(file)
                return file
        except OSError:  # a name too long, or a folder closed to us
            continue
    return None


def decoded(image: Image.Image | None) -> Image.Image | None:
    """The image as RGB or RGBA, or None where it is damaged or over the limit for a texture."""
    if image and is_too_large(image):
        return None
    try:
        return image and image.convert("RGBA" if image.has_transparency_data else "RGB")
    except (OSError, ValueError, SyntaxError):
        return None
