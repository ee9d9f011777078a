"""The placement of what grows or lies on the ground: grass, crops, ferns, reeds, stones and logs.

Candidates stand on jittered grids. Each tier's grid is sparser than the last and is drawn further away, so
the undergrowth thins out evenly with distance. What a candidate becomes depends only on the ground under it.
Grass and flowers are placed wherever they might grow, and the shader drops those whose page shows none.
"""

import itertools
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, Ints
from terrain_demo.base.kernels import Record, Records, inlined, kernel
from terrain_demo.terrain.biome import ALPINE, ARCTIC, BARREN, DESERT, TEMPERATE, TROPICAL
from terrain_demo.terrain.brushes import apply_brushes
from terrain_demo.terrain.cover import Patch, unfarmable
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import CRATER, EditIndex
from terrain_demo.terrain.heightfield import Land, triangles_at
from terrain_demo.terrain.points import as_points, run_boxes
from terrain_demo.terrain.procedural.noise import Noise, fraction, lattice_hash, smoothstep

KINDS = (  # in the order of their models, which is that of drawing
    *("boulder", "stone", "log", "branch", "fern", "reeds", "corn", "long_grass", "grass"),
    *("daisies", "buttercups", "clover"),
)
BOULDER, STONE, LOG, BRANCH, FERN, REEDS, CORN, LONG_GRASS, GRASS, FIRST_FLOWER = range(10)
NOTHING = -1
# One model, standing on the land. Lengths are in metres.
ITEM = np.dtype(
    [
        *(("x", "f8"), ("y", "f8"), ("z", "f4"), ("size", "f4"), ("draw_distance", "f4")),
        ("radius", "f4"),  # of a ball round its middle that holds it, however it is bent
        ("slope", "f4", 2),  # of the ground, which it leans with
        ("tint", "f4"),  # from 0 to 1; its multiples serve as further random numbers
        ("sward", "f4"),  # it shows only where its page has more grass than this
        ("model", "i4"),
        ("block", "i4"),  # which of those asked for it is in
    ],
    align=True,
)


class Tier(NamedTuple):
    """One grid of candidates. Lengths are in metres."""

    spacing: float
    draw_distance: float  # at most, and at the highest quality
    block_cells: int  # along the side of a block, which is the unit of loading

    @property
    def block_width(self) -> float:
        return self.spacing * self.block_cells


TIERS = Tier(0.6, 20, 14), Tier(0.75, 34, 16), Tier(1.1, 60, 20), Tier(1.7, 112, 20), Tier(4.5, 240, 16)
SOLID_TIER = len(TIERS) - 1  # boulders and logs
_SPACINGS, _DRAW_DISTANCES, _CELLS = (np.array(each) for each in zip(*TIERS, strict=True))
_SITE = np.dtype([(name, "f4") for name in ("rank", "crop", "hedge", "clump", "drift", "blasted")])


class _Habitat(NamedTuple):
    """What a biome does to the undergrowth. Each is from 0 to 1, but for `height`."""

    height: float  # of the grass, as a factor
    flowers: float
    ferns: float
    stones: float  # on any open ground


_HABITATS = {
    TEMPERATE: _Habitat(1.0, 1.0, 0.7, 0.0),
    ALPINE: _Habitat(0.8, 1.0, 0.5, 0.12),
    DESERT: _Habitat(1.1, 0.05, 0.0, 0.3),
    TROPICAL: _Habitat(1.4, 0.1, 1.0, 0.0),
    ARCTIC: _Habitat(0.6, 0.4, 0.15, 0.25),
    BARREN: _Habitat(0.0, 0.0, 0.0, 0.5),
}
_NOISE = Noise(2)
# A field's crop, on a scale from 0 to 9. cover.glsl paints by these too.
FIRST_CORN, _STUBBLE, _RAPE, PLOUGHED, FALLOW = 2.0, 5.0, 6.0, 6.7, 8.0


def undergrowth_in(land: EditedLand, blocks: Ints) -> Records:
    """Return the ITEM records in some blocks, block by block. Each row is a tier, a column and a row."""
    count = int((_CELLS[blocks[:, 0]] ** 2).sum())
    items, sites = np.zeros(count, ITEM), np.zeros(count, _SITE)
    _scatter(blocks, items, sites)
    x, y = as_points(items["x"], items["y"])
    patch = land.patch(x, y)
    items["z"], items["slope"][:, 0], items["slope"][:, 1] = triangles_at(land, x, y)
    if parcels := land.parcels(x, y):
        sites["crop"], sites["hedge"] = parcels.crop, parcels.hedge
    sites["clump"], sites["drift"] = _NOISE.fractal(x, y, 17.0, 2), _NOISE(x, y, 61.0)
    sites["blasted"] = _in_craters(land, patch)
    lines = float(land.climate.tree_line), float(land.climate.snow_line)
    _choose(blocks, sites, patch.points, *lines, *_HABITATS[land.biome], items)
    is_kept = items["model"] != NOTHING
    if land.samples:
        east, north = (np.array(land.samples) - 1) * land.cell
        is_kept &= (x >= 0) & (x <= east) & (y >= 0) & (y <= north)
    return items.compress(is_kept)


def has_undergrowth(land: Land) -> bool:
    """Return whether anything is put on a land. Barren land has stones, but not under a user's image."""
    return land.has_trees or (land.biome == BARREN and not land.is_draped)


def boulders_in(land: EditedLand, low: Floats, high: Floats) -> Records:
    """Return the ITEM records of the boulders in the blocks that a box touches, given its corners (x, y)."""
    if not has_undergrowth(land):
        return np.empty(0, ITEM)
    spans = (
        range(first, last + 1)
        for first, last in (np.array([low, high]).T // TIERS[SOLID_TIER].block_width).astype(int)
    )
    items = undergrowth_in(land, np.array(list(itertools.product([SOLID_TIER], *spans)), np.int64))
    return items.compress(items["model"] == BOULDER)


def _in_craters(land: EditedLand, patch: Patch) -> Floats32:
    """Return how far craters have cleared each point, from 0 to 1. Grass grows on other cleared ground."""
    blank = Patch(patch.x, patch.y, patch.height)
    low, high = (np.array([end(patch.x), end(patch.y)]) for end in (np.min, np.max))
    if edits := land.edits_within(low, high):
        brushes = EditIndex(edits).brushes
        apply_brushes(
            brushes[brushes["kind"] == CRATER], patch.x, patch.y, run_boxes(patch.x, patch.y), blank.points
        )
    return blank.cleared


@kernel
def _scatter(blocks: Ints, items: Records, sites: Records) -> None:
    """Give each cell of the blocks a candidate."""
    count = 0
    for block in range(len(blocks)):
        tier = blocks[block, 0]
        cells, salt = _CELLS[tier], 16 + 8 * tier
        for row in range(blocks[block, 2] * cells, (blocks[block, 2] + 1) * cells):
            for column in range(blocks[block, 1] * cells, (blocks[block, 1] + 1) * cells):
                item, sites[count].rank = items[count], lattice_hash(column, row, salt)
                item.x = (column + np.float64(lattice_hash(column, row, salt + 1))) * _SPACINGS[tier]
                item.y = (row + np.float64(lattice_hash(column, row, salt + 2))) * _SPACINGS[tier]
                item.draw_distance = _DRAW_DISTANCES[tier] * (0.6 + 0.4 * lattice_hash(column, row, salt + 3))
                item.size = lattice_hash(column, row, salt + 4)
                item.tint = lattice_hash(column, row, salt + 5)
                item.block = block
                count += 1


@inlined
def _in_field(item: Record, crop: float, tier: int) -> tuple[int, float]:
    """Return the model and the size of what stands in a sown field."""
    if crop >= PLOUGHED or (tier == 0 and not _STUBBLE <= crop < _RAPE):
        return NOTHING, 0.0
    if crop >= _RAPE:
        return (FIRST_FLOWER + 1, 0.9) if fraction(item.tint * 37) < 0.5 else (LONG_GRASS, 0.9)
    if crop >= _STUBBLE:
        return GRASS, 0.2
    return (LONG_GRASS, 0.62) if crop < FIRST_CORN + 1 else (CORN, 0.9 + 0.15 * item.size)


@inlined
def _in_grass(item: Record, site: Record, tier: int, lush: float, flowers: float) -> tuple[int, float]:
    """Return the model and the size of what stands in open grass, which is longer where it is `lush`."""
    chance = fraction(item.tint * 37)
    if 0 < tier < 3 and chance < flowers * 0.3 * smoothstep(0.25 + 1.8 * site.drift - site.clump):
        return FIRST_FLOWER + int(
            3 * fraction(0.9 * site.drift + 1.3 * chance + 0.4 * site.clump)
        ), 0.3 + 0.25 * item.size
    if chance > 1 - lush * (0.12 + 0.7 * smoothstep(0.4 + 1.5 * site.clump)) and tier > 0:
        return LONG_GRASS, (0.42 + 0.35 * item.size) * (0.5 + 0.5 * lush)
    return GRASS, (0.2 + 0.14 * item.size) * (0.6 + 0.4 * lush)


@kernel
def _choose(
    blocks: Ints,
    sites: Records,
    points: Records,
    tree_line: float,
    snow_line: float,
    height: float,
    flowers: float,
    ferns: float,
    stones: float,
    items: Records,
) -> None:
    """Give each candidate its model and its size, which comes in as a random number."""
    for i in range(len(items)):
        item, site, ground = items[i], sites[i], points[i]
        tier = blocks[item.block, 0]
        rank = site.rank
        growth = item.size
        steep = np.hypot(item.slope[0], item.slope[1])
        is_farmed = site.crop > 0 and unfarmable(ground) < 0.5 and ground.water < -1.5
        crop, wooded = (site.crop - 0.1) * 10, smoothstep(ground.forest * 3 - 1.2)
        alpine = smoothstep((ground.height - tree_line) / 350 - 0.5 * ground.ridge)
        shore = smoothstep((ground.water + 0.9) * 3)
        stony = max(
            stones,
            0.6 * ground.strata,
            ground.bare,
            alpine,
            0.6 * smoothstep(steep * 3 - 1.8),
            0.015 * wooded,
        )
        stony = max(stony, shore * smoothstep(-0.1 - 2.5 * site.drift)) * (
            0.15 + smoothstep(0.45 - 1.4 * site.clump)
        )
        stony *= (1 - ground.cleared) * (1 - ground.town) * (1 - ground.ice) * (not is_farmed) * (steep < 1.0)
        stony *= 1 - 0.93 * smoothstep((ground.height - snow_line) / 150 + 0.3)
        reedy = max(shore * smoothstep(2.5 * site.drift + site.clump - 0.1), 0.6 * ground.marsh) * (
            1 - alpine
        )

        model, size = NOTHING, 0.0
        if ground.water > -0.03 or ground.road > (0.02 if tier == SOLID_TIER else 0.3) or site.blasted > 0.05:
            pass
        elif tier == SOLID_TIER:
            if rank < 0.5 * stony:
                model, size = BOULDER, 0.8 + 3.2 * growth**4
            elif rank > 1 - 0.06 * wooded and not is_farmed and steep < 0.6:
                model, size = LOG, 3.5 + 4 * growth
            item.draw_distance = min(_DRAW_DISTANCES[tier], 75 * size)
        elif rank < 0.45 * stony:
            model, size = STONE, _DRAW_DISTANCES[tier] * (0.004 + 0.005 * growth**2) + 0.06
        elif height == 0 or steep > 1.3 or rank > 1 - max(ground.bare, ground.ice):
            pass
        elif is_farmed and site.hedge > 3.6 and FIRST_CORN <= crop < FALLOW:
            model, size = _in_field(item, crop, tier)
        elif tier > 0 and rank > 1 - 0.9 * reedy:
            model, size = REEDS, (1.1 + 0.9 * growth) * (0.6 + 0.4 * reedy)
        elif tier > 1 and rank > 1 - ferns * wooded * (0.06 + 0.9 * smoothstep(0.2 + 1.8 * site.clump)):
            model, size = FERN, (0.3 + 0.25 * growth) * (tier - 1)
        elif tier > 1 and rank < 0.07 * wooded:
            model, size = BRANCH, 0.8 + 1.6 * growth
        elif wooded < 1 and ground.height < snow_line + 400:
            lush = (1 - 0.85 * max(alpine, ground.cleared, ground.town)) * (
                0.35 if is_farmed and crop < 1 else 1
            )
            model, size = _in_grass(
                item, site, tier, lush, flowers * (1 - ground.strata) * (1 - ground.cleared)
            )
            size *= height

        item.model, item.size = model, size
        item.radius = size * (3.6 if model >= CORN else 1.7) * (1 + min(steep, 1.3))
        item.sward = 0.1 + 0.75 * fraction(item.tint * 59) if model >= CORN else -1.0
