"""The biomes, and the rules by which each spreads woods, scrub and bare ground over a land's shape.

These are rules of thumb, not ecology: woods keep to slopes where the flat ground is farmed, and to heights,
gullies and shade where it is dry. The ground's colours in each biome are in surface_cache/biomes.glsl.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import Records, kernel
from terrain_demo.terrain.cover import Climate
from terrain_demo.terrain.procedural.noise import Noise, clamp, smoothstep

BIOMES = TEMPERATE, ALPINE, DESERT, TROPICAL, ARCTIC, BARREN = (
    "temperate",
    "alpine",
    "desert",
    "tropical",
    "arctic",
    "barren",
)
_PATCHES = Noise(2)


class Habit(NamedTuple):
    """How plants spread in a biome. The first four are added to the signed forest value."""

    woods: float  # everywhere
    on_slopes: float  # on ground that is too steep to plough
    on_crests: float  # on a crest, and taken away in a gully
    in_shade: float  # on a slope that faces the pole, and taken away on one that faces the sun
    cliff: float  # the gradient at which half the ground is bare rock
    scrub: float  # the density of bushes on open ground
    stony: float  # 0 to 1: how much of the open ground is bare, at any height
    fell: float  # metres above the tree line at which half the ground is bare
    marsh: float  # 0 to 1: how much of the level ground is waterlogged
    sandy: float = 0.0  # 0 to 1: how much of the bare, gentle ground is sand
    farms: float = 0.0  # 0 to 1: how much of the open, gentle ground is fields
    wood_line: float = -1e9  # metres: it is too dry for closed woods below this
    tree_line: float = 1e9  # metres


HABITS = {
    TEMPERATE: Habit(0.1, 0.8, -0.15, 0.0, 1.15, 0.02, 0.0, 120.0, 0.0),
    ALPINE: Habit(-0.1, 0.45, 0.1, 0.25, 0.95, 0.03, 0.05, 480.0, 0.0),
    DESERT: Habit(0.25, 0.0, -0.35, 0.4, 0.72, 0.34, 0.3, 150.0, 0.0),
    TROPICAL: Habit(0.28, 0.2, -0.55, 0.22, 1.55, 0.3, 0.12, 600.0, 0.25),
    ARCTIC: Habit(-0.3, 0.0, -0.4, -0.2, 0.7, 0.08, 0.3, 420.0, 0.8),
    BARREN: Habit(-9.0, 0.0, 0.0, 0.0, 0.7, 0.0, 9.0, 0.0, 0.0),
}
# The lines of endless land, where its file gives none and they differ from Plan's.
ENDLESS_CLIMATES = {
    DESERT: Climate(1900.0, 3200.0),
    TROPICAL: Climate(2600.0, 3800.0),
    ARCTIC: Climate(150.0, 600.0),
    BARREN: Climate(0.0, 1e5),
}
_HABIT = np.dtype([(name, "f4") for name in Habit._fields], align=True)


def patchiness(x: Floats, y: Floats) -> Floats32:
    """Return noise from about -1 to 1, shape (n,), that frays the borders between kinds of ground."""
    return _PATCHES.fractal(x, y, 310.0, 4, gain=0.62)


def spread_plants(habit: Habit, points: Records, slope: Floats32, shade: Floats32, patches: Floats32) -> None:
    """Turn the points' signed forest values into all their masks of plants and bare ground, in place.

    `slope` is the gradient, `shade` the part of it that falls towards the pole, and `patches` the
    `patchiness`. Each has shape (n,).
    """
    _spread_plants(np.array([habit], _HABIT), points, slope, shade, patches)


@kernel
def _spread_plants(
    habits: Records, points: Records, slope: Floats32, shade: Floats32, patches: Floats32
) -> None:
    habit, one, half = habits[0], f32(1), f32(0.5)
    for i in range(len(points)):
        point, patch = points[i], patches[i]
        broad, hilly = point.forest, smoothstep(slope[i] * f32(6) - f32(0.25))
        favour = habit.on_crests * point.ridge + habit.in_shade * clamp(f32(2) * shade[i], -one, one)
        drought = clamp((habit.wood_line - point.height) * f32(1 / 420), f32(0), f32(1.6))
        wooded = broad + f32(0.2) * patch + habit.woods + habit.on_slopes * hilly + favour - drought
        # Trees climb highest in shelter.
        above_trees = point.height - habit.tree_line + f32(70) * (patch + point.ridge) - f32(60) * broad
        thinning = one - smoothstep(above_trees * f32(1 / 170) + f32(0.8))
        # Dry woods open out over a long way, where others have an edge.
        edge = f32(4) if habit.wood_line < f32(-1e8) else f32(0.8)
        forest = smoothstep(half + edge * wooded) * thinning

        cliff = smoothstep(
            (slope[i] / habit.cliff - one + f32(0.2) * (patch + point.ridge)) * f32(2.5) + half
        )
        fell = smoothstep((above_trees - habit.fell) / (habit.fell + f32(100)) + half + f32(0.55) * patch)
        stones = smoothstep(
            f32(2.5) * (habit.stony + f32(0.3) * (patch + point.ridge) - f32(0.3) * broad) - one
        )
        bare = max(max(cliff, fell), stones * (one - forest))
        level = one - smoothstep(slope[i] * f32(25))
        marsh = smoothstep(f32(4) * (habit.marsh * level - half * (patch + point.ridge + broad)) - f32(2.2))
        # Stunted trees make a belt of scrub along the tree line.
        belt = max(one - abs(above_trees) * f32(1 / 130), f32(0)) * f32(0.7)
        scrub = (
            habit.scrub * (one + f32(0.8) * (favour - patch)) * (one - smoothstep(above_trees * f32(1 / 400)))
        )

        free = (one - point.cleared) * smoothstep(f32(-0.8) - point.water)
        point.forest = forest * (one - max(cliff, fell)) * free
        point.scrub = clamp(max(scrub, belt), f32(0), one) * (one - bare) * free
        point.bare, point.sand = bare, habit.sandy * bare * (one - hilly)
        point.marsh = marsh * level * (one - bare) * (one - forest) * (habit.marsh > 0)
        if habit.farms > 0:
            wild = max(max(forest, bare), max(hilly, smoothstep(above_trees * f32(1 / 200) + f32(3))))
            point.rugged = one - (one - wild) * habit.farms
