"""The placement of trees, scrub and hedges.

Candidates stand on a jittered grid, and each grows if its random rank is below the density of the forest
there. The rank also sets its draw distance, so far woods thin out evenly, with no edge (compare Cook et al.,
"Stochastic Simplification of Aggregate Detail", 2007). A tile lists only the plants that are drawn as far
away as it is, and a plant stands in the same place at every level.
"""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Floats32, Ints
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.procedural.noise import Noise, lattice_hash, smoothstep

SPRUCE, FIR, OAK, BEECH, BIRCH, BUSH = range(6)
# Position, height ("size") and draw distance ("reach") are in metres. Tint and sunlight run from 0 to 1.
PLANT = np.dtype(
    [("x", "f8"), ("y", "f8"), ("z", "f4"), ("size", "f4"), ("draw_distance", "f4"), ("tint", "f4"),
     ("sunlight", "f4"), ("species", "u1")]
)  # fmt: skip
MAX_PLANT_HEIGHT = 32.0  # metres: no plant is taller
MAX_DRAW_DISTANCE = 3800.0  # metres: no plant is drawn further away
_TREE_SPACING, _BUSH_SPACING = 9.0, 3.2  # metres
_MIN_TREE_DRAW_DISTANCE, _MIN_HEDGE_DRAW_DISTANCE = 520.0, 380.0  # metres
_SCRUB_NOISE = Noise(1)
_LONE_TREE_DENSITY = 0.0035  # the fraction of candidates that grow on open ground


def plants_in(
    land: Land, low: Floats, high: Floats, min_distance: float, is_farmed: bool
) -> NDArray[np.void]:
    """Return the plants in a box whose draw distance exceeds `min_distance` metres, as PLANT records.

    `low` and `high` are the box's corners (x, y), and `is_farmed` says whether it has any farmland. Sunlight
    is left at 1.
    """
    if not land.has_trees or min_distance >= MAX_DRAW_DISTANCE:
        return np.empty(0, PLANT)
    plants, rank = _tree_candidates(low, high, min_distance)
    hedges = _hedge_candidates(land, low, high, min_distance) if is_farmed else plants[:0]
    plants, rank = np.concatenate([plants, hedges]), np.append(rank, np.full(len(hedges), -1, np.float32))
    x, y = plants["x"], plants["y"]
    kept = (x >= low[0]) & (x < high[0]) & (y >= low[1]) & (y < high[1])
    plants, rank, x, y = plants[kept], rank[kept], x[kept], y[kept]
    if not len(plants):
        return np.empty(0, PLANT)

    ground = land.patch(x, y)
    above_trees = ground.height - land.climate.tree_line
    is_open = (ground.cleared < 0.3) & (ground.water < -1) & ((above_trees < 0) | (ground.forest > 0.2))
    in_hedge = rank < 0
    parcels = land.parcels(x, y) if is_farmed else None
    if parcels:
        is_open &= np.where(ground.unfarmable() < 0.5, in_hedge | (parcels.crop == 0), ~in_hedge)
    density = np.maximum(
        smoothstep(ground.forest * 1.5 - 0.15) * 0.93, _LONE_TREE_DENSITY * (1 - ground.strata)
    )
    # Scrub grows in clumps on open ground, and thickest at the edge of a wood.
    clumps = _SCRUB_NOISE(x, y, 140.0) + _SCRUB_NOISE(x, y, 37.0) * 0.6
    is_scrub = (
        ~in_hedge & (rank >= density) & (rank < smoothstep(clumps * 1.6 - 0.45 + 3 * ground.forest) * 0.45)
    )
    plants["species"][is_scrub] = BUSH
    plants["size"][is_scrub] = 1.6 + 3.4 * (plants["tint"][is_scrub] * 71 % 1) ** 2
    grows = is_open & ((rank < density) | (is_scrub & (ground.forest < 0.6)))

    # Multiples of the tint serve as further random numbers. Conifers take over towards the tree line.
    species_hash = plants["tint"] * 97 % 1
    conifers = 0.12 + 0.88 * smoothstep(above_trees / 420 + 1.62)
    species = np.where(
        species_hash < conifers, plants["tint"] * 31 % 1 * 1.5, OAK + plants["tint"] * 53 % 1 * 2.6
    )
    plants["species"] = np.where(plants["species"] == BUSH, BUSH, species.astype(np.uint8))
    plants["size"] *= np.where(plants["species"] <= FIR, 1.25, 1) * (
        1 - 0.45 * smoothstep(above_trees / 260 + 0.9)
    )
    plants["size"] *= 1 - 0.45 * ground.strata
    plants["z"] = ground.height - 0.04 * plants["size"]
    return np.asarray(plants[grows])


def _tree_candidates(low: Floats, high: Floats, min_distance: float) -> tuple[NDArray[np.void], Floats32]:
    """Return a candidate for each cell of the jittered grid that is drawn far enough, and their ranks."""
    column, row = _lattice(low, high, _TREE_SPACING)
    # A low rank both grows at a low density and is drawn far, so lone trees are seen from furthest.
    rank = lattice_hash(column, row, 1)
    draw_distance = np.minimum(
        _MIN_TREE_DRAW_DISTANCE / np.sqrt(rank + 1e-6), MAX_DRAW_DISTANCE * (1 - 20 * np.minimum(rank, 0.02))
    )
    column, row, rank, draw_distance = (
        each[draw_distance > min_distance] for each in (column, row, rank, draw_distance)
    )
    trees = np.zeros(len(column), PLANT)
    trees["draw_distance"] = draw_distance
    trees["x"], trees["y"] = (
        (column + lattice_hash(column, row, 2)) * _TREE_SPACING,
        (row + lattice_hash(column, row, 3)) * _TREE_SPACING,
    )
    trees["size"], trees["tint"], trees["sunlight"] = (
        14 + 10 * lattice_hash(column, row, 4),
        lattice_hash(column, row, 5),
        1,
    )
    return trees, rank


def _hedge_candidates(land: Land, low: Floats, high: Floats, min_distance: float) -> NDArray[np.void]:
    """Return bushes, and a few oaks, at the grid points that lie on the edge of a field."""
    column, row = _lattice(low, high, _BUSH_SPACING)
    rank = lattice_hash(column, row, 6)
    draw_distance = np.minimum(_MIN_HEDGE_DRAW_DISTANCE / np.sqrt(rank + 1e-6), 0.8 * MAX_DRAW_DISTANCE)
    far_enough = np.flatnonzero(draw_distance > min_distance)
    parcels = land.parcels(column[far_enough] * _BUSH_SPACING, row[far_enough] * _BUSH_SPACING)
    at = far_enough[parcels.hedge < 1.7] if parcels else far_enough[:0]
    column, row, rank = column[at], row[at], rank[at]
    hedges = np.zeros(len(at), PLANT)
    hedges["x"], hedges["y"], hedges["draw_distance"] = (
        column * _BUSH_SPACING,
        row * _BUSH_SPACING,
        draw_distance[at],
    )
    is_tree, growth = rank < 0.035, lattice_hash(column, row, 7)
    hedges["species"] = np.where(is_tree, OAK, BUSH)
    hedges["size"] = np.where(is_tree, 10 + 9 * growth, 3.6 + 2.2 * growth)
    hedges["tint"], hedges["sunlight"] = lattice_hash(column, row, 8), 1
    return hedges


def _lattice(low: Floats, high: Floats, spacing: float) -> tuple[Ints, Ints]:
    """Return the columns and rows, each of shape (n,), of the grid cells that overlap a box."""
    first, last = (np.floor(corner / spacing).astype(np.int64) for corner in (low, high))
    row, column = np.mgrid[first[1] : last[1] + 1, first[0] : last[0] + 1]
    return column.ravel(), row.ravel()
