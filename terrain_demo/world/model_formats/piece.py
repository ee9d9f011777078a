"""A mesh as its file holds it, and the limits on such files."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from terrain_demo.geometry import Floats, Ints

SIZE_LIMIT = 100 * 2**20  # bytes
TRIANGLE_LIMIT = 500_000
PIECE_LIMIT = 20_000  # each costs about as much to read as a hundred triangles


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

    def __post_init__(self) -> None:
        for name, width in (("positions", 3), ("normals", 3), ("uv", 2), ("colours", 3)):
            if (values := getattr(self, name)) is not None and values.shape != (len(self.positions), width):
                raise BadModel(f"its {name} are not {width} numbers for each vertex. Export it again")


def check_triangle_count(count: int) -> None:
    if count > TRIANGLE_LIMIT:
        raise BadModel(f"has {count:,} triangles or more, over the limit of {TRIANGLE_LIMIT:,}. Simplify it")


def check_piece_count(count: int) -> None:
    if count > PIECE_LIMIT:
        raise BadModel(f"has {count:,} meshes, over the limit of {PIECE_LIMIT:,}. Join those that look alike")


def read_limited(file: Path) -> bytes:
    if file.stat().st_size > SIZE_LIMIT:
        raise BadModel(f"is over the limit of {SIZE_LIMIT // 2**20} MB for a model")
    with file.open("rb") as stream:
        return stream.read(SIZE_LIMIT)
