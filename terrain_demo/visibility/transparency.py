"""Ordering blended triangles from far to near (the painter's algorithm), across all their materials."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats
from terrain_demo.lod.mesh import FIXED_POINT_STEPS, Mesh
from terrain_demo.visibility.draw_list import Batch

MAX_DRAWS = 256  # each change of material in the order is a draw call


@dataclass(frozen=True)
class BlendedDraw:
    """A range of the sorted indices that has one material."""

    batch: Batch
    first_index: int
    index_count: int


class BlendedTriangles:
    """The triangles of some batches of props, gathered once so that they can be sorted for many views."""

    def __init__(self, batches: list[Batch]) -> None:
        self._held = _meshes(batches)
        placed = [
            (batch.pool.slots[mesh], mesh)
            for batch, meshes in zip(batches, self._held, strict=True)
            for mesh in meshes
        ]
        self._corners = np.concatenate(
            [mesh.indices + np.uint32(slot.first_vertex) for slot, mesh in placed]
        ).reshape(-1, 3)
        self._owners = np.arange(len(batches)).repeat([batch.triangles for batch in batches])
        self._centres = np.concatenate(
            [_centres(mesh, placed[0][1].vertices["place"][0]) for _, mesh in placed]
        )

    def holds(self, batches: list[Batch]) -> bool:
        """Return whether those batches have just the triangles that were gathered."""
        return _meshes(batches) == self._held

    def sorted(self, forward: Floats, batches: list[Batch]) -> tuple[NDArray[np.uint32], list[BlendedDraw]]:
        """Return indices (m, 3) into each batch's own vertices, and the draws that cover them in order.

        Triangles are ordered by the depth of their centres along `forward`, the view's axis.
        """
        order = np.argsort(self._centres @ -forward, kind="stable")
        if np.count_nonzero(np.diff(self._owners[order])) >= MAX_DRAWS:
            # The order is kept between slices of depth, and within a slice only for each material.
            slices = np.arange(len(order)) * max(MAX_DRAWS // len(batches), 1) // len(order)
            order = order[np.argsort(slices * len(batches) + self._owners[order], kind="stable")]
        owners = self._owners[order]
        starts = np.flatnonzero(np.diff(owners, prepend=-1)).tolist()
        return self._corners[order], [
            BlendedDraw(batches[owners[start]], 3 * start, 3 * (stop - start))
            for start, stop in zip(starts, [*starts[1:], len(order)], strict=True)
        ]


def _meshes(batches: list[Batch]) -> list[list[Mesh]]:
    return [[batch.pool.by_first_vertex[base] for base in batch.base_vertices] for batch in batches]


def _centres(mesh: Mesh, anchor: NDArray[np.uint32]) -> Floats:
    """Return the triangles' centres in metres, shape (m, 3), with x and y measured from `anchor`."""
    # Fixed-point places wrap round, so only their differences mean anything.
    offsets = (mesh.vertices["place"] - anchor).astype(np.int32) / FIXED_POINT_STEPS
    return np.asarray(
        np.column_stack([offsets, mesh.vertices["height"]])[mesh.indices.reshape(-1, 3)].mean(axis=1)
    )
