"""What the scene hands to the renderer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terrain_demo.geometry import Floats, Floats32, Point, View
from terrain_demo.land.ground import TileKey
from terrain_demo.land.tiles import Relief
from terrain_demo.textures.cache import Demands
from terrain_demo.world.materials import Material


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: NDArray[np.void]
    indices: NDArray[np.uint32]

    @property
    def triangles(self) -> int:
        return len(self.indices) // 3


def fixed_point(places: Floats) -> NDArray[np.uint32]:
    """x and y in 1/1024 m. They wrap round, but a difference from the eye's is exact however far out."""
    return np.rint(places * 1024).astype(np.int64).astype(np.uint32)


@dataclass(frozen=True)
class PageOrder:
    """A surface page to paint into a slot of the cache."""

    key: TileKey
    slot: int
    relief: Relief
    levels: tuple[int, ...] = ()  # of the layers' textures


@dataclass(frozen=True)
class Tinted:
    """A run of a batch's indices, as a debug view colours it."""

    first: int
    count: int
    colour: Point
    # For the pixel-error view: its tile's samples, the first one's offset from the eye, and their spacing.
    heights: Floats32 | None = None
    place: tuple[float, ...] = (0, 0, 1, 1)
    lod_error: float = 1.0


@dataclass(frozen=True)
class Batch:
    """All of one material that is in sight: one indexed draw."""

    material: Material
    vertices: NDArray[np.void]  # the whole pool, used or not
    fresh: slice  # the part of it that the GPU has not been sent
    indices: NDArray[np.uint32]  # the same object for as long as it holds the same triangles
    tints: tuple[Tinted, ...] = ()

    @property
    def triangles(self) -> int:
        return len(self.indices) // 3


@dataclass(frozen=True)
class DrawList:
    view: View
    near: float
    skirt_slope: float  # skirts hang this many metres for each metre of distance,
    skirt_limit: float  # but need not hang further than this
    page_reach: float  # see Quality
    batches: list[Batch]
    demands: Demands

    @property
    def triangles(self) -> int:
        return sum(batch.triangles for batch in self.batches)
