"""Meshes."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats

FIXED_POINT_STEPS = 1024  # in a metre
NO_CLUSTERS = np.empty((0, 8))


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: NDArray[np.void]
    indices: NDArray[np.uint32]
    clusters: Floats = field(default_factory=NO_CLUSTERS.copy)  # see clusters.py

    @property
    def triangles(self) -> int:
        return len(self.indices) // 3


def fixed_point(places: Floats) -> NDArray[np.uint32]:
    """x and y in 1/1024 m. They wrap round, but a difference from the eye's is exact however far out."""
    return np.rint(places * FIXED_POINT_STEPS).astype(np.int64).astype(np.uint32)
