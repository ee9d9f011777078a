"""The placement of trees, scrub and hedges.

Candidates stand on a jittered grid, and each grows if its random rank is below the density of the forest
there. The rank also sets its draw distance, so far woods thin out evenly, with no edge (compare Cook et al.,
"Stochastic Simplification of Aggregate Detail", 2007). A tile lists only the plants that are drawn as far
away as it is, and a plant stands in the same place at every level.
"""

import math

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Floats, Floats32
from terrain_demo.base.kernels import Records, kernel
from terrain_demo.terrain.biome import DESERT, TEMPERATE, TROPICAL
from terrain_demo.terrain.cover import unfarmable
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.points import as_points
from terrain_demo.terrain.procedural.noise import Noise, fraction, lattice_hash, smoothstep

SPRUCE, FIR, OAK, BEECH, BIRCH, BUSH = range(6)
# Position, height ("size") and draw distance are in metres. Tint runs from 0 to 1.
PLANT = np.dtype(
    [("x", "f8"), ("y", "f8"), ("z", "f4"), ("size", "f4"), ("draw_distance", "f4"), ("tint", "f4"),
     ("species", "u1")]
)  # fmt: skip
MAX_PLANT_HEIGHT = 32.0  # metres: no plant is taller
MAX_DRAW_DISTANCE = 3800.0  # metres: no plant is drawn further away
_TREE_SPACING, _BUSH_SPACING = 9.0, 3.2  # metres
_MIN_TREE_DRAW_DISTANCE, _MIN_HEDGE_DRAW_DISTANCE = 520.0, 380.0  # metres
_SAPLING_DRAW_DISTANCE = 250.0  # metres. They fill the gaps in a wood, and are seen only from within it
_SINKING = 0.004  # of its height that a plant stands below the ground
_SCRUB_NOISE = Noise(1)
_LONE_TREE_DENSITY = 0.0035  # the fraction of candidates that grow on open ground
# Each flora puts trees of its own in the six places: two for high ground, three for low, and a bush.
_HEIGHTS = {  # as factors on the temperate ones'
    TEMPERATE: np.ones(6, np.float32),
    DESERT: np.array([0.85, 0.36, 0.33, 0.42, 0.26, 0.45], np.float32),
    TROPICAL: np.array([1.05, 0.7, 1.0, 1.15, 0.95, 1.0], np.float32),
}
TRUNK_RADII = {  # in heights
    TEMPERATE: (0.011, 0.012, 0.021, 0.017, 0.01, 0.014),
    DESERT: (0.015, 0.02, 0.035, 0.022, 0.035, 0.016),
    TROPICAL: (0.012, 0.014, 0.024, 0.024, 0.0095, 0.04),
}


def flora_of(land: Land) -> str:
    """Return the name of the set of trees that grows in a land's biome."""
    return land.biome if land.biome in _HEIGHTS else TEMPERATE


def plants_in(
    land: Land, low: Floats, high: Floats, min_distance: float, is_farmed: bool
) -> NDArray[np.void]:
    """Return the plants in a box whose draw distance exceeds `min_distance` metres, as PLANT records.

    `low` and `high` are the box's corners (x, y), and `is_farmed` says whether it has any farmland.
    """
    if not land.has_trees or min_distance >= MAX_DRAW_DISTANCE:
        return np.empty(0, PLANT)
    plants, rank = _candidates(low, high, min_distance, is_hedge=False)
    if is_farmed:
        bushes, bush_rank = _candidates(low, high, min_distance, is_hedge=True)
        if fields := land.parcels(bushes["x"], bushes["y"]):
            on_edge = fields.hedge < 1.7
            plants, rank = np.append(plants, bushes.compress(on_edge)), np.append(rank, bush_rank[on_edge])
    if not len(plants):
        return np.empty(0, PLANT)

    x, y = as_points(plants["x"], plants["y"])
    parcels = land.parcels(x, y) if is_farmed else None
    crop = parcels.crop if parcels else np.zeros(len(x), np.float32)
    clumps = _SCRUB_NOISE(x, y, 140.0) + _SCRUB_NOISE(x, y, 37.0) * 0.6
    grows = np.zeros(len(x), np.bool_)
    _grow(plants, rank, land.patch(x, y).points, crop, clumps, float(land.climate.tree_line), grows)
    plants["size"] *= _HEIGHTS[flora_of(land)][plants["species"]]
    plants["z"] -= _SINKING * plants["size"]
    return np.asarray(plants.compress(grows & (plants["draw_distance"] > min_distance)))


def trunk_radii(land: Land, plants: Records) -> Floats32:
    """Return the radius in metres of each plant's trunk at eye height, shape (n,). A bush has none."""
    radii = np.take(TRUNK_RADII[flora_of(land)], plants["species"]) * plants["size"]
    return np.where(plants["species"] == BUSH, 0, radii)


def _candidates(low: Floats, high: Floats, min_distance: float, is_hedge: bool) -> tuple[Records, Floats32]:
    """Return the candidates for trees, or for hedges, that are drawn far enough, and their ranks."""
    spacing = _BUSH_SPACING if is_hedge else _TREE_SPACING
    west, south, east, north = map(float, (*low, *high))
    capacity = math.prod(
        max(math.floor(end / spacing) - math.floor(start / spacing) + 1, 0)
        for start, end in ((west, east), (south, north))
    )
    plants, rank = np.empty(capacity, PLANT), np.empty(capacity, np.float32)
    count = _scatter(west, south, east, north, spacing, float(min_distance), is_hedge, plants, rank)
    return plants[:count], rank[:count]


@kernel
def _scatter(
    west: float,
    south: float,
    east: float,
    north: float,
    spacing: float,
    min_distance: float,
    is_hedge: bool,
    plants: Records,
    ranks: Floats32,
) -> int:
    """Write a candidate for each grid cell in a box that is drawn far enough, and return their count.

    Trees are jittered. Hedges are bushes and a few oaks, on the grid's points. Their rank is given as -1,
    so that they grow at any density.
    """
    count, salt = 0, 6 if is_hedge else 1
    shortest = _MIN_HEDGE_DRAW_DISTANCE if is_hedge else _MIN_TREE_DRAW_DISTANCE
    for row in range(math.floor(south / spacing), math.floor(north / spacing) + 1):
        for column in range(math.floor(west / spacing), math.floor(east / spacing) + 1):
            # A low rank both grows at a low density and is drawn far, so lone trees are seen from furthest.
            rank = lattice_hash(column, row, salt)
            if rank * min_distance * min_distance > shortest * shortest:
                continue
            plant = plants[count]
            if is_hedge:
                growth, is_tree = lattice_hash(column, row, salt + 1), rank < 0.035
                plant.x, plant.y = column * spacing, row * spacing
                plant.species = OAK if is_tree else BUSH
                plant.size = 10 + 9 * growth if is_tree else 3.6 + 2.2 * growth
                plant.tint, ranks[count], longest = lattice_hash(column, row, salt + 2), -1.0, 0.8
            else:
                plant.x = (column + lattice_hash(column, row, salt + 1)) * spacing
                plant.y = (row + lattice_hash(column, row, salt + 2)) * spacing
                plant.species, plant.size = OAK, 14 + 10 * lattice_hash(column, row, salt + 3)
                plant.tint, ranks[count] = lattice_hash(column, row, salt + 4), rank
                longest = 1 - 20 * min(rank, 0.02)
            plant.draw_distance = min(shortest / math.sqrt(rank + 1e-6), longest * MAX_DRAW_DISTANCE)
            is_inside = (plant.x >= west) & (plant.x < east) & (plant.y >= south) & (plant.y < north)
            count += is_inside & (plant.draw_distance > min_distance)
    return count


@kernel
def _grow(
    plants: Records,
    ranks: Floats32,
    points: Records,
    crop: Floats32,
    clumps: Floats32,
    tree_line: float,
    grows: Bools,
) -> None:
    """Decide which candidates grow on the ground under them, and give those a species, size and height."""
    for i in range(len(plants)):
        plant, ground, rank = plants[i], points[i], ranks[i]
        above_trees, in_hedge = ground.height - tree_line, rank < 0
        is_open = (ground.cleared < 0.3) & (ground.water < -1) & ((above_trees < 0) | (ground.forest > 0.2))
        is_allowed = in_hedge | (crop[i] == 0) if unfarmable(ground) < 0.5 else not in_hedge
        # A wood has thickets and glades.
        stand = 0.42 + 0.45 * smoothstep(0.55 - 1.1 * clumps[i])
        density = max(
            smoothstep(ground.forest * 1.5 - 0.15) * stand, _LONE_TREE_DENSITY * (1 - ground.strata)
        )
        # Scrub grows in clumps on open ground, and thickest at the edge of a wood.
        scrub = smoothstep(clumps[i] * 1.6 - 0.45 + 3 * ground.forest) * 0.45 * (ground.forest < 0.6)
        scrub = max(scrub * (1 - ground.marsh), ground.scrub)
        grows[i] = is_open & is_allowed & (rank < max(density, scrub) * (1 - ground.bare))

        # Multiples of the tint serve as further random numbers. Conifers take over towards the tree line.
        growth = fraction(plant.tint * 71)
        is_sapling = rank >= max(density, scrub) and ground.forest > 0.7 and fraction(plant.tint * 43) < 0.8
        if is_sapling:
            grows[i] = is_open & is_allowed & (ground.bare < 0.1)
            plant.size, plant.draw_distance = 3 + 7 * growth * growth, _SAPLING_DRAW_DISTANCE
        if rank >= density and not (is_sapling and fraction(plant.tint * 19) < 0.6):
            plant.species, plant.size = BUSH, 1.6 + 3.4 * growth * growth
        elif plant.species != BUSH:
            if fraction(plant.tint * 97) < 0.12 + 0.88 * smoothstep(above_trees / 420 + 1.62):
                plant.species, plant.size = SPRUCE + int(fraction(plant.tint * 31) * 1.5), plant.size * 1.25
            else:
                plant.species = OAK + int(fraction(plant.tint * 53) * 2.6)
        plant.size *= (1 - 0.45 * smoothstep(above_trees / 260 + 0.9)) * (1 - 0.45 * ground.strata)
        plant.z = ground.height
