"""A mesh as its file holds it, and the limits on model files."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from terrain_demo.assets.appearance import Appearance, Slot
from terrain_demo.base.geometry import Floats, Ints
from terrain_demo.base.text_file import open_regular

MAX_BYTES = 100 * 2**20
MAX_TRIANGLES = 500_000
MAX_PIECES = 20_000  # each costs about as much to read as a hundred triangles


class BadModel(Exception):
    """A fault in a model file. Its message is worded to follow the file's name."""


@dataclass(frozen=True, eq=False)
class Piece:
    """A mesh of n vertices with one material, in the file's own axes and units."""

    material: str  # its name in the file, or ""
    appearance: Appearance
    positions: Floats  # (n, 3), float64
    triangles: Ints  # (m, 3)
    normals: Floats | None  # (n, 3)
    uvs: dict[Slot, Floats]  # (n, 2) for "colour" and for each other map, with v up the image
    colours: Floats  # (n, 4): linear RGB and alpha, times the material's factors
    is_faceted: bool = False  # if it has no normals, no edge is smoothed
    transforms: Floats = field(default_factory=lambda: np.eye(4)[None])  # (copies, 4, 4)


def check_triangle_count(count: int) -> None:
    """Refuse a model with more than MAX_TRIANGLES."""
    if count > MAX_TRIANGLES:
        raise BadModel(f"has {count:,} triangles or more, over the limit of {MAX_TRIANGLES:,}. Simplify it")


def check_piece_count(count: int) -> None:
    """Refuse a model with more than MAX_PIECES meshes."""
    if count > MAX_PIECES:
        raise BadModel(f"has {count:,} meshes, over the limit of {MAX_PIECES:,}. Join those that look alike")


def read_limited(file: Path) -> bytes:
    """Return a file's bytes, or refuse it if it has more than MAX_BYTES."""
    if file.stat().st_size > MAX_BYTES:
        raise BadModel(f"is over the limit of {MAX_BYTES // 2**20} MB for a model")
    with open_regular(file) as stream:
        return stream.read(MAX_BYTES)
