"""What the scene hands to the renderer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.cache import MipRequests
from terrain_demo.base.geometry import Floats32, Ints, Point, View


@dataclass(frozen=True)
class Tinted:
    """Some of a batch's runs, as a debug view colours them."""

    runs: Ints
    colour: Point
    # For the pixel-error view: its tile's samples, the first one's offset from the eye, and their spacing.
    heights: Floats32 | None = None
    place: tuple[float, ...] = (0, 0, 1, 1)
    lod_error: float = 1.0


@dataclass(eq=False)
class Pool:
    """The host's copy of a material's buffers. What is used only grows; to start again is a new pool."""

    vertices: NDArray[np.void]
    indices: NDArray[np.uint32]
    vertices_used: int = 0
    indices_used: int = 0


@dataclass(frozen=True)
class Batch:
    """All of one material that is in sight: one draw call."""

    material: Material
    pool: Pool
    runs: Ints  # a column for each: its first index, their number, the vertex that they count from, its mesh
    tints: tuple[Tinted, ...] = ()

    @cached_property
    def triangles(self) -> int:
        return int(self.runs[1].sum()) // 3


def joined(runs: Ints) -> Ints:
    """With those that follow on from one another as one."""
    first, count, base, _ = runs
    is_start = np.ones(len(first), np.bool_)
    is_start[1:] = (first[1:] != first[:-1] + count[:-1]) | (base[1:] != base[:-1])
    starts = np.flatnonzero(is_start)
    fewer = runs.take(starts, axis=1)
    fewer[1] = np.add.reduceat(count, starts)
    return fewer


@dataclass(frozen=True)
class DrawList:
    view: View
    near: float
    skirt_slope: float  # skirts hang this many metres for each metre of distance,
    skirt_limit: float  # but need not hang further than this
    page_range: float  # see Quality
    batches: list[Batch]
    requests: MipRequests

    @property
    def triangles(self) -> int:
        return sum(batch.triangles for batch in self.batches)
