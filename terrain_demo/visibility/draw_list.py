"""The draw list: all that the renderer is told about one frame of the world."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.cache import MipRequests
from terrain_demo.base.geometry import Floats32, Ints, Point, Records, View
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.mesh_pool import MeshPool

INDEX_BYTES = 4


class DrawRanges(NamedTuple):
    """Ranges of an index buffer, as the parallel arrays that glMultiDrawElementsBaseVertex takes."""

    counts: NDArray[np.int32]  # of indices
    offsets: NDArray[np.intp]  # in bytes
    base_vertices: NDArray[np.int32]
    owners: NDArray[np.int32]  # the quadtree node or the prop that each belongs to

    @classmethod
    def of(cls, first_indices: ArrayLike, counts: ArrayLike, base_vertices: ArrayLike) -> "DrawRanges":
        counts, bases = np.array(counts, np.int32), np.array(base_vertices, np.int32)
        return cls(counts, np.array(first_indices, np.intp) * INDEX_BYTES, bases, np.zeros_like(counts))

    @property
    def addresses(self) -> tuple[int, int, int]:
        """Where the counts, offsets and base vertices are in memory."""
        return _addresses(self.counts, self.offsets, self.base_vertices)


@frame_kernel
def _addresses(
    counts: NDArray[np.int32], offsets: NDArray[np.intp], base_vertices: NDArray[np.int32]
) -> tuple[int, int, int]:
    """numpy's own `ctypes` is written in Python, and takes far longer."""
    return counts.ctypes.data, offsets.ctypes.data, base_vertices.ctypes.data


class Tinted(NamedTuple):
    """Some of a batch's draw ranges, as a debug view colours them."""

    start: int
    stop: int
    colour: Point
    # For the pixel-error view: its tile's samples, the first one's offset from the eye, and their spacing.
    heights: Floats32 | None = None
    place: tuple[float, ...] = (0, 0, 1, 1)
    lod_error: float = 1.0


class Instances(NamedTuple):
    """One model's range of indices, and an INSTANCE record for each place where it is drawn."""

    first_index: int
    index_count: int
    records: Records


class Batch(NamedTuple):
    """All of one material that is in sight, which is one draw call: `ranges[start:stop]`, near before far."""

    material: Material
    pool: MeshPool
    ranges: DrawRanges
    start: int
    stop: int
    triangles: int
    tints: tuple[Tinted, ...] = ()
    instances: tuple[Instances, ...] = ()  # if its ranges are models, each is a draw call of its own

    @property
    def base_vertices(self) -> list[int]:
        """Each range's first vertex, by which its pool knows its mesh."""
        return list(self.ranges.base_vertices[self.start : self.stop].tolist())


class DrawList(NamedTuple):
    """One view's batches in the order that they are drawn, and what their shaders need."""

    view: View
    near: float  # metres to the near plane
    skirt_slope: float  # skirts hang this many metres for each metre of distance,
    skirt_limit: float  # but need not hang further than this
    page_range: float  # as in LodRule
    page_table: NDArray[np.uint32]  # for each quadtree node, the page that it is drawn with
    tiles: Ints  # the nodes in the frustum, or with CULL 0 all that were selected
    batches: list[Batch]
    requests: MipRequests  # the same object for as long as it is the same
    lod_eye: Point  # where the detail was chosen from, which FREEZE leaves behind
    mesh_range: float  # as in Quality, or 0 if trees are always impostors

    @property
    def triangles(self) -> int:
        return sum(batch.triangles for batch in self.batches)
