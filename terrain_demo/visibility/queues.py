"""Material queues: culling clusters to the frustum, and sorting the rest into one draw call a material."""

import math

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Floats, Ints, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.boxes import OUTSIDE, box_distance, classify_box
from terrain_demo.lod.mesh import GROUND, WATER
from terrain_demo.visibility.draw_list import INDEX_BYTES, DrawRanges

# A run in a table of clusters. If it is known to be wholly inside the frustum, they need no test.
SPAN = np.dtype([("first", "i8"), ("count", "i8"), ("is_inside", "?")], align=True)
QUEUE = np.dtype([("start", "i8"), ("stop", "i8"), ("indices", "i8")])  # one material's draw ranges
_MIN_DISTANCE = 0.1  # metres


@frame_kernel
def gather_clusters(
    table: Records,
    spans: Records,
    eye: Floats,
    planes: Floats,
    distance_scale: float,
    cull: bool,
    gathered: Records,
    count: int,
    texture_angles: Floats,
) -> int:
    """Append the spans' clusters that are in the frustum to `gathered[:count]`. Return the new count.

    Also raise each material's entry in `texture_angles` to the radians that one copy of its textures covers.
    That counts hidden clusters and never those outside the frustum, so that no culling changes a pixel.
    """
    for span in spans:
        for index in range(span["first"], span["first"] + span["count"]):
            cluster = table[index]
            is_inside = span.is_inside or classify_box(cluster.low, cluster.high, 0.0, 0.0, planes) != OUTSIDE
            if not is_inside and cull:
                continue
            distance = box_distance(cluster.low, cluster.high, eye)
            if distance <= cluster.draw_distance * distance_scale:
                gathered[count] = cluster
                count += 1
                if is_inside:
                    angle = cluster.texture_size / max(distance, _MIN_DISTANCE)
                    texture_angles[cluster.material] = max(texture_angles[cluster.material], angle)
    return count


def queue_by_material(clusters: Records, is_hidden: Bools, materials: int) -> tuple[DrawRanges, Records]:
    """Return the clusters' draw ranges, and a QUEUE for each material. Contiguous ranges are merged."""
    room = np.empty((3, 2 * len(clusters)), np.int32)
    ranges = DrawRanges(room[0], np.empty(2 * len(clusters), np.intp), room[1], room[2])
    queues = np.zeros(materials, QUEUE)
    _queue(clusters, is_hidden, *ranges, queues)
    return ranges, queues


@frame_kernel
def _queue(
    clusters: Records,
    is_hidden: Bools,
    counts: NDArray[np.int32],
    offsets: Ints,
    bases: NDArray[np.int32],
    owners: NDArray[np.int32],
    queues: Records,
) -> None:
    """This is a counting sort, so each material's ranges stay in their order from near to far.

    Ground that touches water is queued twice: as ground, which shows the bed, and as the water over it.
    """
    for cluster in clusters:
        queues[cluster.material].stop += 1
        queues[GROUND].stop += cluster.material == WATER
    start = 0
    for queue in queues:
        queue.start, queue.stop, start = start, start, start + queue.stop
    for number, cluster in enumerate(clusters):
        for turn in range(0 if is_hidden[number] else 1 + (cluster.material == WATER)):
            queue, offset = queues[GROUND if turn else cluster.material], INDEX_BYTES * cluster.first_index
            last = queue.stop - 1
            if (
                last < queue.start
                or bases[last] != cluster.base_vertex
                or offsets[last] + INDEX_BYTES * counts[last] != offset
            ):
                last, queue.stop = queue.stop, queue.stop + 1
                counts[last], offsets[last] = 0, offset
                bases[last], owners[last] = cluster.base_vertex, cluster.owner
            counts[last] += cluster.index_count
            queue.indices += cluster.index_count


@frame_kernel
def round_up_pixels(texture_angles: Floats, focal: float) -> None:
    """Turn radians into pixels, rounded up to half octaves so that they seldom change."""
    for material, angle in enumerate(texture_angles):
        if angle:
            texture_angles[material] = 2 ** (math.ceil(2 * math.log2(min(angle * focal, 1e9))) / 2)
