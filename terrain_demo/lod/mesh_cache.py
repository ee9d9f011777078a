"""Meshes that are made when first needed, and kept while there is room."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import numpy as np

from terrain_demo.base.geometry import Ints
from terrain_demo.lod.rules import MAX_TRIANGLES

_SPARE_TRIANGLES = 120_000  # kept beyond those in sight
_OVERHEAD = 100  # a mesh of no triangles still takes about the memory of this many


class HasTriangles(Protocol):
    @property
    def triangles(self) -> int: ...


Made = TypeVar("Made", bound=HasTriangles)


class MeshCache(Generic[Made]):
    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[int, ...], Made] = OrderedDict()
        self._kept_triangles = 0
        self._names = np.empty(0, np.int64)
        self._current: list[Made] = []

    def get(self, names: Ints, make: Callable[[int], Made]) -> list[Made] | None:
        """A mesh for each row of `names`, or None if they would be too many triangles.

        A name holds everything that its mesh is made from, and `make` takes the name's place in the list.
        """
        if np.array_equal(names, self._names):  # as in most frames
            return self._current
        meshes, triangles = [], 0
        for index, name in enumerate(map(tuple, names.tolist())):
            if name in self._kept:
                self._kept.move_to_end(name)
            else:
                self._kept[name] = make(index)
                self._kept_triangles += self._kept[name].triangles + _OVERHEAD
            meshes.append(self._kept[name])
            triangles += meshes[-1].triangles + _OVERHEAD
            if triangles > MAX_TRIANGLES:
                return None
        while self._kept_triangles > triangles + _SPARE_TRIANGLES:
            self._kept_triangles -= self._kept.popitem(last=False)[1].triangles + _OVERHEAD
        self._names, self._current = names, meshes
        return meshes
