"""Horizon culling: dropping the clusters that lie behind nearer ground.

This is the floating horizon of Downs, Möller and Séquin ("Occlusion Horizons for Driving through Urban
Scenery", 2001), kept in polar form. The compass is cut into azimuth bins, and distance into rings. Walking
outward along a bin, each ring's occluder height gives a slope below which every ray has already met the
ground. The steepest slope so far is the horizon. Slopes are measured from the level, so pitch and roll make
no difference.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Floats32, Ints, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.quadtree import NO_PARENT, Quadtree
from terrain_demo.lod.selection import LodSelection
from terrain_demo.terrain.occluders import FINEST_OCCLUDER_LEVEL, OCCLUDER_BLOCKS

# Bins, a power of two; rings for each doubling of distance; and the fewest triangles that are worth a test.
_FINE, _COARSE = (512, 10, 1), (256, 6, 24)
_MAX_HALF_ANGLE = 0.5  # radians; a cluster that is wider than this is too near to be worth testing
# A bin's direction, how many rings it has been walked, and the node in which that ended.
_BIN = np.dtype([("east", "f8"), ("north", "f8"), ("rings", "i8"), ("node", "i8")])
# From high up the ground hides little. Live frames then leave the test out for a while, which is always safe.
_MIN_HIDDEN_SHARE, _RESTING_FRAMES = 0.05, 8


class Horizon:
    """Finds what the ground of one quadtree hides."""

    def __init__(self, tree: Quadtree) -> None:
        self._tree, self._frames_to_rest = tree, 0
        bins, rings_an_octave, self._min_triangles = _FINE if tree.culls_finely else _COARSE
        self._bins, azimuths = np.zeros(bins, _BIN), 2 * math.pi * np.arange(bins) / bins
        self._bins["east"], self._bins["north"] = np.sin(azimuths), np.cos(azimuths)
        self._step = 2 ** (1 / rings_an_octave)  # from one ring's radius to the next
        self._aspect = math.sqrt(tree.land.cell[0] / tree.land.cell[1])

    def hide(
        self, clusters: Records, selection: LodSelection, first_radius: float, sag: float, is_hidden: Bools
    ) -> None:
        """Mark the clusters that the ground hides. The eye must be over the land, and above what is drawn.

        Ground within `first_radius` metres hides nothing. `sag` is the most that a mesh hangs below its
        samples, for each metre of distance.
        """
        if selection.is_live and self._frames_to_rest:
            self._frames_to_rest -= 1
            return
        tree, view = self._tree, selection.view
        count = max(math.ceil(math.log(view.far / first_radius, self._step)), 1) + 1
        terrain = tree.nodes, selection.choices, selection.roots, tree.occluders, self._aspect
        radii, horizon = np.empty(count), np.empty((len(self._bins), count))
        given = (*terrain, view.eye, first_radius, self._step, sag, radii, horizon, self._bins)
        share = _find_hidden(clusters, self._min_triangles, *given, is_hidden)
        self._frames_to_rest = 0
        if selection.is_live and share < _MIN_HIDDEN_SHARE:
            self._frames_to_rest, is_hidden[:] = _RESTING_FRAMES, False  # so that the statistics hold still


@frame_kernel
def _node_at(
    nodes: Records,
    choices: Records,
    roots: Ints,
    aspect: float,
    x: float,
    y: float,
    min_width: float,
    near: int,
) -> int:
    """Return the finest node in sight at a place that is at least `min_width` wide, or NO_PARENT for none.

    The search starts from the node `near`. A node is its width times `aspect` across, and divided by it
    along.
    """
    index, tried = near, 0
    while index != NO_PARENT or tried < len(roots):
        if index == NO_PARENT:
            index, tried = roots[tried], tried + 1
        node = nodes[index]
        across, along = (x - node.low[0]) / (node.width * aspect), (y - node.low[1]) * aspect / node.width
        if 0 <= across < 1 and 0 <= along < 1 and node.width >= min_width and choices[index].in_sight:
            while node.width >= 2 * min_width and node.level > FINEST_OCCLUDER_LEVEL:
                child = node.children[int(2 * across) + 2 * int(2 * along)]
                # What is out of sight may or may not be loaded, and a settled frame must not depend on that.
                if child < 0 or not (choices[child].is_reached and choices[child].in_sight):
                    break
                index, node = child, nodes[child]
                across, along = 2 * across - int(2 * across), 2 * along - int(2 * along)
            return index
        index = node.parent
    return NO_PARENT


@frame_kernel
def _walk_bin(
    nodes: Records,
    choices: Records,
    roots: Ints,
    occluders: Floats32,
    aspect: float,
    eye: Floats,
    radii: Floats,
    sag: float,
    at: int,
    horizon: Floats,
    bins: Records,
    last_ring: int,
    enough: float,
) -> float:
    """Carry a bin's horizon outward to a ring, or until it passes `enough`. Return its slope there."""
    bin, slopes = bins[at], horizon[at]
    ring, index = bin.rings, bin.node if bin.rings else NO_PARENT
    steepest, east, north = slopes[ring - 1] if ring else -np.inf, bin.east, bin.north
    # An occluder's height holds for one block round its own, and that must cover half a bin to each side.
    width_a_metre = max(aspect, 1 / aspect) * OCCLUDER_BLOCKS * math.pi / len(bins)
    while ring <= last_ring and steepest <= enough:
        x = eye[0] + radii[ring] * east
        y = eye[1] + radii[ring] * north
        min_width = radii[ring] * width_a_metre
        index = _node_at(nodes, choices, roots, aspect, x, y, min_width, index)
        if index == NO_PARENT or nodes[index].is_stale:
            slopes[ring] = steepest
            ring += 1
            continue
        # Stay in this node for as long as it serves. Places are now in its occluder blocks.
        node, blocks = nodes[index], OCCLUDER_BLOCKS / nodes[index].width
        column, row = (eye[0] - node.low[0]) * blocks / aspect, (eye[1] - node.low[1]) * blocks * aspect
        column_step = east * blocks / aspect
        row_step = north * blocks * aspect
        max_radius = node.width / width_a_metre
        # What is drawn in place of a tile follows the true ground, and not that tile's own samples.
        base, first_ring = eye[2] + (0.0 if choices[index].is_drawn else node.max_error), ring
        while ring <= last_ring and steepest <= enough:
            radius = radii[ring]
            x, y = column + radius * column_step, row + radius * row_step
            if 0 <= x < OCCLUDER_BLOCKS and 0 <= y < OCCLUDER_BLOCKS and radius <= max_radius:
                if node.high[2] - base > steepest * radius:
                    rise = occluders[index, int(y), int(x)] - base
                    steepest = max(steepest, (rise - (sag + 1e-6) * (radius + abs(rise))) / radius)
            elif ring > first_ring:
                break
            slopes[ring] = steepest
            ring += 1
    bin.rings, bin.node = ring, index
    return float(steepest)


@frame_kernel
def _find_hidden(
    clusters: Records,
    min_triangles: int,
    nodes: Records,
    choices: Records,
    roots: Ints,
    occluders: Floats32,
    aspect: float,
    eye: Floats,
    first_radius: float,
    step: float,
    sag: float,
    radii: Floats,
    horizon: Floats,
    bins: Records,
    is_hidden: Bools,
) -> float:
    """Return the share of the triangles that is hidden. Each bin is walked only as far as some cluster asks.

    Each ring's radius is `step` times the last one's. `radii` and `horizon` are room to work in.
    """
    for ring in range(len(radii)):
        radii[ring] = radii[ring - 1] * step if ring else first_radius
    for bin in bins:
        bin.rings = 0
    bin_angle, rings_an_octave, indices, hidden = 2 * math.pi / len(bins), 1 / math.log2(step), 1, 0
    for number, cluster in enumerate(clusters):
        indices += cluster.index_count
        if cluster.index_count < 3 * min_triangles:
            continue
        half_x, half_y = (cluster.high[0] - cluster.low[0]) / 2, (cluster.high[1] - cluster.low[1]) / 2
        x = cluster.low[0] + half_x - eye[0]
        y = cluster.low[1] + half_y - eye[1]
        top = cluster.high[2] - eye[2]
        nearest = math.sqrt(max(abs(x) - half_x, 0.0) ** 2 + max(abs(y) - half_y, 0.0) ** 2)
        # Its corners are no further to the side than the first, and no nearer along the way than the second.
        aside, along = abs(x) * half_y + abs(y) * half_x, x * x + y * y - abs(x) * half_x - abs(y) * half_y
        if nearest <= radii[0] or aside >= _MAX_HALF_ANGLE * along:
            continue
        slope = top / (nearest if top > 0 else math.sqrt((abs(x) + half_x) ** 2 + (abs(y) + half_y) ** 2))
        ring = min(int(rings_an_octave * math.log2(nearest / radii[0])), len(radii) - 1)
        middle, spread = math.atan2(x, y) / bin_angle + len(bins) + 0.5, aside / along / bin_angle

        is_hidden[number] = True
        for turn in range(int(middle - spread), int(middle + spread) + 1):
            at = turn & (len(bins) - 1)
            steepest = horizon[at, min(bins[at].rings - 1, ring)] if bins[at].rings else -np.inf
            if steepest <= slope and bins[at].rings <= ring:
                steepest = _walk_bin(
                    nodes,
                    choices,
                    roots,
                    occluders,
                    aspect,
                    eye,
                    radii,
                    sag,
                    at,
                    horizon,
                    bins,
                    ring,
                    slope,
                )
            if steepest <= slope:
                is_hidden[number] = False
                break
        hidden += cluster.index_count * is_hidden[number]
    return hidden / indices
