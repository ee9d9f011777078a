"""One watertight mesh of a whole grid of heights, for export.

The grid is cut into blocks, which threads triangulate. Each side of a block is first simplified as a line
(Douglas and Peucker, 1973). Its two blocks see the same heights there, so they keep the same samples, and
their triangles meet edge to edge. Only the blocks in hand are in memory, however large the grid.
"""

import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Floats32, Ints
from terrain_demo.base.kernels import kernel
from terrain_demo.base.progress import progress_bar
from terrain_demo.lod.triangulation import triangulate_inside
from terrain_demo.lod.workers import WORKERS

BLOCK_CELLS = 256
_PROBES = 16  # blocks that stand for all the rest in an estimate
_RIM_SHARE = 0.6  # of the tolerance. A side that used all of it would be lined with slivers
_MARGIN = 0.998  # of the tolerance, for float32's rounding

Block = tuple[int, int]  # the column and row of its south-west sample


class HeightGrid(NamedTuple):
    """A grid of heights that is read in parts."""

    heights: Callable[[Ints, Ints], Floats32]  # at columns and rows, broadcast together; row 0 is south
    columns: int
    rows: int

    @property
    def blocks(self) -> list[Block]:
        starts = (range(0, count - 1, BLOCK_CELLS) for count in (self.rows, self.columns))
        return [(column, row) for row, column in itertools.product(*starts)]

    def read(self, block: Block) -> Floats32:
        """Return a block's heights, with those of all four sides."""
        columns, rows = (
            np.arange(first, min(first + BLOCK_CELLS + 1, count))
            for first, count in zip(block, (self.columns, self.rows), strict=True)
        )
        return np.ascontiguousarray(self.heights(columns[None], rows[:, None]), np.float32)


class GridMesh(NamedTuple):
    """Triangles whose vertices are samples of a grid."""

    samples: Ints  # shape (vertices, 2): each one's column and row
    heights: Floats32
    triangles: NDArray[np.uint32]  # shape (triangles, 3), anticlockwise from above


def estimator(grid: HeightGrid) -> Callable[[float], float]:
    """Return a quick function that estimates the number of triangles within a tolerance."""
    blocks = grid.blocks
    chosen = np.random.default_rng(0).permutation(len(blocks))[:_PROBES]
    probes = [grid.read(blocks[each]) for each in chosen]
    factor = len(blocks) / len(probes)
    return lambda tolerance: factor * sum(len(_corners(each, tolerance)) // 3 for each in probes)


def whole_mesh(grid: HeightGrid, tolerance: float, max_triangles: int) -> GridMesh | None:
    """Return a mesh within `tolerance` metres of every sample, or None if it needs too many triangles."""
    blocks, parts, count = grid.blocks, list[GridMesh](), 0
    pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="mesh")
    try:
        with progress_bar("meshing", len(blocks), "blocks") as bar:
            for part in pool.map(partial(_block_mesh, grid, tolerance), blocks):
                parts.append(part)
                if (count := count + len(part.triangles)) > max_triangles:
                    return None
                bar.update()
    finally:
        pool.shutdown(cancel_futures=True)
    return _welded(parts, grid.columns)


def _block_mesh(grid: HeightGrid, tolerance: float, block: Block) -> GridMesh:
    heights = grid.read(block)
    columns, rows = _corners(heights, tolerance).T
    numbers = np.zeros(heights.shape, np.uint32)
    numbers[rows, columns] = 1
    up, across = np.nonzero(numbers)
    numbers[up, across] = np.arange(len(up))
    return GridMesh(
        np.column_stack([across, up]) + block, heights[up, across], numbers[rows, columns].reshape(-1, 3)
    )


def _corners(heights: Floats32, tolerance: float) -> NDArray[np.int32]:
    rim = np.zeros(heights.shape, bool)
    for side in (np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]):
        rim[side] = _simplified(heights[side].copy(), _RIM_SHARE * tolerance)
    return triangulate_inside(heights, _MARGIN * tolerance, rim)


@kernel
def _simplified(heights: Floats32, tolerance: float) -> Bools:
    """Return which samples of a line to keep, so that the rest are within `tolerance` of it."""
    is_kept = np.zeros(len(heights), np.bool_)
    is_kept[0] = is_kept[-1] = True
    start = 0
    while start < len(heights) - 1:
        end = start + 1
        while not is_kept[end]:
            end += 1
        slope = (np.float64(heights[end]) - heights[start]) / (end - start)
        worst, worst_at = tolerance, start
        for at in range(start + 1, end):
            error = abs(heights[start] + slope * (at - start) - heights[at])
            if error > worst:
                worst, worst_at = error, at
        is_kept[worst_at] = True
        if worst_at == start:
            start = end
    return is_kept


def _welded(parts: list[GridMesh], columns: int) -> GridMesh:
    """Join blocks into one mesh, in which each sample that they share is one vertex."""
    samples = np.vstack([each.samples for each in parts])
    heights = np.hstack([each.heights for each in parts])
    _, kept, merged = np.unique(samples @ (1, columns), return_index=True, return_inverse=True)
    numbers, firsts = merged.astype(np.uint32), np.cumsum([0] + [len(each.heights) for each in parts])
    triangles = [numbers[first:][each.triangles] for first, each in zip(firsts, parts, strict=False)]
    return GridMesh(samples[kept], heights[kept], np.vstack(triangles))
