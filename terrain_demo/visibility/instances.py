"""Instancing: culling items one by one, and queueing the rest so that each model is one draw call."""

from collections.abc import Iterable

import numpy as np

from terrain_demo.assets.flora import MODEL_VERTEX, Models
from terrain_demo.base.geometry import Floats, Ints, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.boxes import INSIDE, OUTSIDE, box_distance, classify_box
from terrain_demo.lod.mesh import CLUSTER, FIXED_POINT_STEPS, Mesh
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.terrain.heightfield import TILE_CELLS
from terrain_demo.terrain.tiles import PAGE_BORDER, PAGE_TEXELS
from terrain_demo.terrain.undergrowth import ITEM
from terrain_demo.visibility.draw_list import Batch, DrawRanges, Instances

# What the shader is given of an item. The first two are as in every vertex.
INSTANCE = np.dtype(
    [
        ("place", "<u4", 2),
        ("height", "<f4"),
        ("look", "<f4", 4),  # size, draw distance, tint and sward, as in ITEM
        ("slope", "<f4", 2),
        ("in_page", "<f4", 4),  # u and v in the page under it, that page's slot, and its width in metres
    ]
)
# A run of items, with a box round them and the greatest of their draw distances.
GROUP = np.dtype(
    [("first", "i8"), ("count", "i8"), ("low", "f8", 3), ("high", "f8", 3), ("draw_distance", "f8")]
)
Table = tuple[Records, Records]  # ITEM records, and the groups of them to look at
WHOLE = np.array([(0, 2**31, (-1e18,) * 3, (1e18,) * 3, 1.0)], GROUP)


class InstanceQueue:
    """Makes the batches of one set of models."""

    def __init__(self, models: Models) -> None:
        self.material = models.material
        self.pool = MeshPool(MODEL_VERTEX, len(models.vertices), len(models.indices))
        self.pool.add(Mesh(models.vertices, models.indices, np.zeros(1, CLUSTER)), 0)
        self._ranges = DrawRanges.of(models.starts[:-1], np.diff(models.starts), 0 * models.starts[1:])
        self._spans = list(zip(models.starts[:-1].tolist(), self._ranges.counts.tolist(), strict=True))
        self._gathered = np.empty(0, ITEM)

    def gather(
        self, tables: Iterable[Table], eye: Floats, planes: Floats, distance_scale: float, cull: bool
    ) -> tuple[Records, float]:
        """Return the items within their draw distances and, with `cull`, within the planes.

        They last until the next call. Also return the greatest angle, in radians, that one in sight covers.
        """
        count, angle = 0, 0.0
        for items, groups in tables:
            if len(self._gathered) < count + len(items):
                self._gathered = np.resize(self._gathered, 2 * (count + len(items)))
            count, angle = _gather(
                items, groups, eye, planes, distance_scale, cull, self._gathered, count, angle
            )
        return self._gathered[:count], angle

    def batch(self, items: Records, distance_scale: float, pages: Floats) -> Batch:
        """Queue some items by model. `pages` has the rows of `_queue`, or none if their shader needs none."""
        records, stops = np.empty(len(items), INSTANCE), np.zeros(len(self._spans), np.int64)
        _queue(items, distance_scale, pages, records, stops)
        instances, start, triangles = [], 0, 0
        for model, stop in enumerate(stops.tolist()):
            if stop > start:
                first_index, index_count = self._spans[model]
                instances.append(Instances(first_index, index_count, records[start:stop]))
                start, triangles = stop, triangles + (stop - start) * index_count // 3
        return Batch(
            self.material, self.pool, self._ranges, 0, len(stops), triangles, instances=tuple(instances)
        )


@frame_kernel
def _gather(
    table: Records,
    groups: Records,
    eye: Floats,
    planes: Floats,
    distance_scale: float,
    cull: bool,
    gathered: Records,
    count: int,
    angle: float,
) -> tuple[int, float]:
    for group in groups:
        if box_distance(group.low, group.high, eye) >= group.draw_distance * distance_scale:
            continue
        side = classify_box(group.low, group.high, 0.0, 0.0, planes)
        if side == OUTSIDE and cull:
            continue
        to_test = 0 if side == INSIDE else len(planes)
        for item in table[group["first"] : group["first"] + group["count"]]:
            z = item.z + 0.5 * item.size
            squared = (item.x - eye[0]) ** 2 + (item.y - eye[1]) ** 2 + (z - eye[2]) ** 2
            if squared >= (item.draw_distance * distance_scale) ** 2:
                continue
            is_inside = True
            for plane in range(to_test):
                a, b, c = planes[plane, 0], planes[plane, 1], planes[plane, 2]
                inward = a * item.x + b * item.y + c * z + planes[plane, 3]
                is_inside &= (inward >= 0) | (inward * inward < item.radius**2 * (a * a + b * b + c * c))
            if is_inside or not cull:
                gathered[count] = item
                count += 1
            if is_inside and item.size**2 > angle * angle * squared:
                angle = item.size / np.sqrt(squared + 1e-6)
    return count, angle


@frame_kernel
def _queue(items: Records, distance_scale: float, pages: Floats, records: Records, stops: Ints) -> None:
    """This is a counting sort, so each model's items keep their order.

    A row of `pages` is the west, south, east and north edge of a page and its slot. The finest come first.
    """
    for item in items:
        stops[item.model] += 1
    start = 0
    for model in range(len(stops)):
        stops[model], start = start, start + stops[model]
    for item in items:
        record = records[stops[item.model]]
        stops[item.model] += 1
        record.place[0] = np.int64(np.rint(item.x * FIXED_POINT_STEPS)) & 0xFFFFFFFF
        record.place[1] = np.int64(np.rint(item.y * FIXED_POINT_STEPS)) & 0xFFFFFFFF
        record.height, record.slope[0], record.slope[1] = item.z, item.slope[0], item.slope[1]
        record.look[0], record.look[1] = item.size, item.draw_distance * distance_scale
        record.look[2], record.look[3] = item.tint, item.sward
        for channel in range(4):
            record.in_page[channel] = 0.0
        for row in range(len(pages)):
            west, south, east, north = pages[row, 0], pages[row, 1], pages[row, 2], pages[row, 3]
            if west <= item.x <= east and south <= item.y <= north:
                record.in_page[0] = ((item.x - west) / (east - west) * TILE_CELLS + PAGE_BORDER) / PAGE_TEXELS
                record.in_page[1] = (
                    (item.y - south) / (north - south) * TILE_CELLS + PAGE_BORDER
                ) / PAGE_TEXELS
                record.in_page[2], record.in_page[3] = pages[row, 4], east - west
                break
