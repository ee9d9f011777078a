"""Meshes, and the clusters that they are culled in."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Ints, Records
from terrain_demo.base.kernels import inlined

Whole = TypeVar("Whole", int, Ints)
# A cluster is a range of a mesh's indices, with one material and a box round it. It is the unit of culling.
CLUSTER = np.dtype(
    [
        ("low", "f8", 3),
        ("high", "f8", 3),
        ("first_index", "i4"),
        ("index_count", "i4"),
        ("base_vertex", "i4"),
        ("material", "i4"),  # an index into the scene's materials
        ("draw_distance", "f4"),  # metres, beyond which it is not drawn
        ("texture_size", "f4"),  # metres that one copy of its textures covers
        ("owner", "i4"),  # the quadtree node or the prop that it belongs to
    ],
    align=True,
)
FIXED_POINT_STEPS = 1024  # in a metre
GROUND, WATER, PLANTS, FIRST_PROP_MATERIAL = range(4)  # the order of every scene's materials


@dataclass(frozen=True, eq=False)
class Mesh:
    """Indexed triangles. A mesh is never changed once it is made, so threads may share it."""

    vertices: Records
    indices: NDArray[np.uint32]
    clusters: Records

    @property
    def triangles(self) -> int:
        return len(self.indices) // 3


def fixed_point(places: Floats) -> NDArray[np.uint32]:
    """Return x and y in fixed point. They wrap round, but a difference from the eye's is exact anywhere."""
    return np.rint(places * FIXED_POINT_STEPS).astype(np.int64).astype(np.uint32)


def fixed_place(x: float, y: float) -> tuple[int, int]:
    """Return the same for one place, without numpy's cost."""
    return round(x * FIXED_POINT_STEPS) % 2**32, round(y * FIXED_POINT_STEPS) % 2**32


@inlined
def morton_code(x: Whole, y: Whole, bits: int) -> Whole:
    """Interleave the low bits of two numbers, so that places close together get codes close together."""
    code = 0 * x
    for bit in range(bits):
        code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1
    return code


def clusters_of(groups: Ints, low: Floats, high: Floats, indices_each: int) -> Records:
    """Return one cluster for each run of equal `groups`, given each primitive's box, shape (n, 3)."""
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    clusters = np.zeros(len(firsts), CLUSTER)
    clusters["low"], clusters["high"] = np.minimum.reduceat(low, firsts), np.maximum.reduceat(high, firsts)
    clusters["first_index"] = indices_each * firsts
    clusters["index_count"] = indices_each * np.diff(firsts, append=len(groups))
    clusters["draw_distance"] = np.inf
    return clusters
