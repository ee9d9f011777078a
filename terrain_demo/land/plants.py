"""Where trees and hedges stand.

Each plant has a place on a lattice and a random reach, the distance up to which it is drawn. Far
woods so thin out evenly, with no edge. A tile lists the plants that reach as far as it is ever seen
from, so the same plant stands in the same place at every level.
"""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.geometry import Floats, Floats32, Ints
from terrain_demo.land.ground import Land
from terrain_demo.land.noise import Noise, chance, ease

SPRUCE, FIR, OAK, BEECH, BIRCH, BUSH = range(6)
PLANT = np.dtype(
    [("x", "f8"), ("y", "f8"), ("z", "f4"), ("size", "f4"), ("reach", "f4"), ("tint", "f4"),
     ("sunlight", "f4"), ("species", "u1")]
)  # fmt: skip
TALLEST = 32.0
LONGEST_REACH = 3800.0
_TREE_GAP, _BUSH_GAP = 9.0, 3.2  # metres
_FOREST_REACH, _HEDGE_REACH = 520.0, 380.0  # every plant is drawn at least this far
_CLUMPS = Noise(1)
_LONE_TREES = 0.0035  # of the places on open ground


def plants_in(land: Land, low: Floats, high: Floats, seen_from: float, is_farmed: bool) -> NDArray[np.void]:
    """Those in a box that reach further than `seen_from`, all in full sun."""
    if not land.has_trees or seen_from >= LONGEST_REACH:
        return np.empty(0, PLANT)
    plants, luck = _trees(low, high, seen_from)
    hedges = _hedges(land, low, high, seen_from) if is_farmed else plants[:0]
    plants, luck = np.concatenate([plants, hedges]), np.append(luck, np.full(len(hedges), -1, np.float32))
    x, y = plants["x"], plants["y"]
    kept = (x >= low[0]) & (x < high[0]) & (y >= low[1]) & (y < high[1])
    plants, luck, x, y = plants[kept], luck[kept], x[kept], y[kept]
    if not len(plants):
        return np.empty(0, PLANT)

    ground = land.patch(x, y)
    above_trees = ground.height - land.climate.tree_line
    is_open = (ground.cleared < 0.3) & (ground.water < -1) & ((above_trees < 0) | (ground.forest > 0.2))
    in_hedge = luck < 0
    parcels = land.parcels(x, y) if is_farmed else None
    if parcels:
        is_open &= np.where(ground.unfarmable() < 0.5, in_hedge | (parcels.crop == 0), ~in_hedge)
    density = np.maximum(ease(ground.forest * 1.5 - 0.15) * 0.93, _LONE_TREES * (1 - ground.strata))
    # Scrub grows in clumps on open ground, and thickest at the edge of a wood.
    clumps = _CLUMPS(x, y, 140.0) + _CLUMPS(x, y, 37.0) * 0.6
    is_scrub = ~in_hedge & (luck >= density) & (luck < ease(clumps * 1.6 - 0.45 + 3 * ground.forest) * 0.45)
    plants["species"][is_scrub] = BUSH
    plants["size"][is_scrub] = 1.6 + 3.4 * (plants["tint"][is_scrub] * 71 % 1) ** 2
    stands = is_open & ((luck < density) | (is_scrub & (ground.forest < 0.6)))

    pick = plants["tint"] * 97 % 1
    conifers = 0.12 + 0.88 * ease(above_trees / 420 + 1.62)
    species = np.where(pick < conifers, plants["tint"] * 31 % 1 * 1.5, OAK + plants["tint"] * 53 % 1 * 2.6)
    plants["species"] = np.where(plants["species"] == BUSH, BUSH, species.astype(np.uint8))
    plants["size"] *= np.where(plants["species"] <= FIR, 1.25, 1) * (1 - 0.45 * ease(above_trees / 260 + 0.9))
    plants["size"] *= 1 - 0.45 * ground.strata
    plants["z"] = ground.height - 0.04 * plants["size"]
    return np.asarray(plants[stands])


def _trees(low: Floats, high: Floats, seen_from: float) -> tuple[NDArray[np.void], Floats32]:
    column, row = _lattice(low, high, _TREE_GAP)
    # One number decides both whether it grows and its reach, so lone trees are seen from furthest.
    luck = chance(column, row, 1)
    reach = np.minimum(
        _FOREST_REACH / np.sqrt(luck + 1e-6), LONGEST_REACH * (1 - 20 * np.minimum(luck, 0.02))
    )
    column, row, luck, reach = (each[reach > seen_from] for each in (column, row, luck, reach))
    trees = np.zeros(len(column), PLANT)
    trees["reach"] = reach
    trees["x"], trees["y"] = (
        (column + chance(column, row, 2)) * _TREE_GAP,
        (row + chance(column, row, 3)) * _TREE_GAP,
    )
    trees["size"], trees["tint"], trees["sunlight"] = (
        14 + 10 * chance(column, row, 4),
        chance(column, row, 5),
        1,
    )
    return trees, luck


def _hedges(land: Land, low: Floats, high: Floats, seen_from: float) -> NDArray[np.void]:
    column, row = _lattice(low, high, _BUSH_GAP)
    luck = chance(column, row, 6)
    reach = np.minimum(_HEDGE_REACH / np.sqrt(luck + 1e-6), 0.8 * LONGEST_REACH)
    far_enough = np.flatnonzero(reach > seen_from)
    parcels = land.parcels(column[far_enough] * _BUSH_GAP, row[far_enough] * _BUSH_GAP)
    at = far_enough[parcels.hedge < 1.7] if parcels else far_enough[:0]
    column, row, luck = column[at], row[at], luck[at]
    hedges = np.zeros(len(at), PLANT)
    hedges["x"], hedges["y"], hedges["reach"] = column * _BUSH_GAP, row * _BUSH_GAP, reach[at]
    is_tree, growth = luck < 0.035, chance(column, row, 7)
    hedges["species"] = np.where(is_tree, OAK, BUSH)
    hedges["size"] = np.where(is_tree, 10 + 9 * growth, 3.6 + 2.2 * growth)
    hedges["tint"], hedges["sunlight"] = chance(column, row, 8), 1
    return hedges


def _lattice(low: Floats, high: Floats, gap: float) -> tuple[Ints, Ints]:
    first, last = (np.floor(corner / gap).astype(np.int64) for corner in (low, high))
    row, column = np.mgrid[first[1] : last[1] + 1, first[0] : last[0] + 1]
    return column.ravel(), row.ravel()
