"""Well-known binary geometry, as ISO 13249 and PostGIS write it.

GEOS has a reader, but deeply nested collections overflow its stack and end the process.
"""

import struct
from collections.abc import Iterator

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.world.layers.shapes import DOT, LINE, RING, check_size
from terrain_demo.world.vector.values import VectorError

_KINDS = {1: DOT, 2: LINE, 3: RING, 17: RING}  # the last is a triangle
_COLLECTIONS = (4, 5, 6, 7, 9, 11, 12, 15, 16)  # whose members are whole geometries
_ARC, _CURVE_POLYGON = 8, 10
_HAS_Z, _HAS_M, _HAS_SRID = 1 << 31, 1 << 30, 1 << 29


def simple_shapes(data: bytes, at: int) -> Iterator[tuple[int, list[Floats]]]:
    """Yield the kind and the parts of each dot, line and area in the geometry that starts at an offset."""
    waiting = 1  # members follow their collection, so a count is all that nesting needs
    try:
        while waiting:
            order = "<" if data[at] else ">"
            (code,) = struct.unpack_from(order + "I", data, at + 1)
            extra, kind = divmod(code & 0xFFFF, 1000)  # 1 for heights, 2 for measures and 3 for both
            width = 2 + (extra + 1) // 2 + bool(code & _HAS_Z) + bool(code & _HAS_M)
            at, waiting = at + (9 if code & _HAS_SRID else 5), waiting - 1
            if kind in (_ARC, _CURVE_POLYGON):
                raise VectorError("has curves. Export it with straight segments.")
            members, at = _count(data, at, order) if kind > 2 else (1, at)
            check_size(0, members if members < len(data) else 0)  # a greater count is damage
            if kind in _COLLECTIONS:
                waiting += members
                yield DOT, []  # so that a flood of empty ones is counted
                continue
            parts = []
            for _ in range(members):
                rows, at = _count(data, at, order) if kind > 1 else (1, at)
                parts.append(np.frombuffer(data, order + "f8", rows * width, at).reshape(rows, width))
                at += 8 * rows * width
            yield _KINDS[kind], parts
    except (LookupError, ValueError, struct.error) as error:
        raise VectorError("has a damaged geometry. Export it again.") from error


def _count(data: bytes, at: int, order: str) -> tuple[int, int]:
    """Return the count at an offset, and the offset after it."""
    return struct.unpack_from(order + "I", data, at)[0], at + 4
