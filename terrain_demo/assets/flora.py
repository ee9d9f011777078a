"""The models that are drawn by instancing near the eye: trees, and all that grows or lies under them.

Each flora has six trees, in the order of the columns of its impostor atlas. `python -m art plants` makes them
all. A model is one unit tall, or for what lies down one unit long, with its foot at the origin and z up.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.folders import Source
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.geometry import Ints, Records

MODEL_VERTEX = np.dtype(
    [
        ("corner", "<f2", 4),  # x, y and z, and how much it flutters in the wind
        ("uv", "<f2", 4),  # u, v and the texture's layer, and 1 for a leaf or 0 for what is solid
        ("normal", "u1", 4),  # and how much of the sky it sees
        ("colour", "u1", 4),  # the root of a factor over MAX_COLOUR, and how much it takes the ground's
    ]
)
MAX_COLOUR = 4.0
LEAF_ALPHA = 0.42  # below this a texel is cut out
# The layers of the two array textures.
TREE_LAYERS = (
    *("oak.png", "beech.png", "birch.png", "needles.png", "pine.png", "frond.png"),
    *("furrowed.jpg", "smooth.jpg", "papery.jpg"),
)
UNDERGROWTH_LAYERS = ("grass.png", "stalks.png", "flowers.png", "fern.png", "furrowed.jpg", "stone.jpg")
_TEXTURES = SHIPPED / "data" / "textures"


class Models(NamedTuple):
    """Some models in one mesh, and the material that all of them are drawn with."""

    material: Material
    vertices: Records
    indices: NDArray[np.uint32]
    starts: Ints  # each model's first index, and last the number of indices


def impostors(flora: str, declared: Material) -> Material:
    """Return the material of a flora's far trees. `declared` is the world's "plants"."""
    if flora == "temperate" or not is_shipped(declared):
        return declared
    colour, normal = (Source(_TEXTURES, Path("plants", flora + end)) for end in (".png", "_normal.jpg"))
    return Material(
        "plants",
        "plant",
        Texture(colour.name.as_posix(), "colour", colour),
        Texture(normal.name.as_posix(), "normal", normal),
    )


def is_shipped(plants: Material) -> bool:
    """Return whether impostors are our own. A user's look unlike our models, so they never give way."""
    return all(file.is_relative_to(_TEXTURES) for file in plants.files)


def trees(flora: str) -> Models:
    return Models(_material("trees", "tree", TREE_LAYERS), *_read(flora))


def undergrowth() -> Models:
    return Models(_material("undergrowth", "undergrowth", UNDERGROWTH_LAYERS), *_read("undergrowth"))


def _material(name: str, shader: str, layers: tuple[str, ...]) -> Material:
    sources = (Source(_TEXTURES, Path("plants", layer)) for layer in layers)
    return Material(name, shader, Texture(f"layers of {name}", "colour", *sources))


@cache
def _read(name: str) -> tuple[Records, NDArray[np.uint32], Ints]:
    with np.load(SHIPPED / "data" / "models" / f"{name}.npz") as stored:
        return stored["vertices"], np.cumsum(stored["steps"]).astype(np.uint32), stored["starts"]
