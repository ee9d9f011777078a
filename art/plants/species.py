"""The six trees of each flora, in the order of terrain/vegetation.py. Lengths are in plant heights.

The impostor's quad has one width for each of the six places (impostor.glsl), and a radius must fit it.
"""

from dataclasses import replace
from typing import NamedTuple

from art.plants.broadleaf import Broadleaf
from art.plants.conifer import Conifer
from art.plants.rosette import Palm, Rosette
from art.plants.wood import Bark


class Species(NamedTuple):
    """One tree."""

    name: str
    green: tuple[int, int, int]  # the mean sRGB of the foliage as the atlas shows it
    form: Broadleaf | Conifer | Palm


# fmt: off
SPRUCE = Conifer(
    radius=0.19, base=0.22, outline=(0.8, 0.97, 0.85, 0.67, 0.47, 0.25, 0.0), whorls=23,
    branches_per_whorl=7, unevenness=0.3, droop=0.6, hang=0.9, bare=0.1, leaves="needles.png",
    spray_length=0.075, bark=Bark("furrowed.jpg", (0.8, 0.74, 0.7), 0.022),
)
FIR = Conifer(
    radius=0.24, base=0.3, outline=(0.75, 1.0, 0.92, 0.8, 0.62, 0.38, 0.02), whorls=19, branches_per_whorl=7,
    unevenness=0.42, droop=0.32, hang=0.6, bare=0.1, leaves="needles.png", spray_length=0.08,
    bark=Bark("furrowed.jpg", (0.95, 0.85, 0.78), 0.025),
)
OAK = Broadleaf(
    radius=0.42, base=0.36, outline=(0.75, 1.0, 1.0, 0.92, 0.72, 0.25), boughs=54, bough_radius=0.082,
    leaves="oak.png", sprays_per_bough=19, spray_length=0.1, droop=0.1, crookedness=0.08, steepness=0.5,
    bark=Bark("furrowed.jpg", (1.0, 1.0, 1.0)),
)
BEECH = Broadleaf(
    radius=0.35, base=0.36, outline=(0.7, 1.0, 1.0, 0.88, 0.62, 0.2), boughs=68, bough_radius=0.064,
    leaves="beech.png", sprays_per_bough=14, spray_length=0.09, droop=0.15, crookedness=0.04, steepness=0.9,
    bark=Bark("smooth.jpg", (1.0, 1.0, 1.0)),
)
BIRCH = Broadleaf(
    radius=0.25, base=0.38, outline=(0.75, 1.0, 0.92, 0.8, 0.58, 0.2), boughs=50, bough_radius=0.05,
    leaves="birch.png", sprays_per_bough=15, spray_length=0.08, droop=0.9, crookedness=0.05, steepness=1.3,
    bark=Bark("papery.jpg", (0.8, 0.78, 0.72), 0.065, 0.0),
)
BUSH = Broadleaf(
    radius=0.48, base=0.04, outline=(0.95, 1.0, 1.0, 0.98, 0.82, 0.42), boughs=40, bough_radius=0.12,
    leaves="beech.png", sprays_per_bough=10, spray_length=0.24, droop=-0.2, crookedness=0.07, steepness=1.2,
    bark=Bark("furrowed.jpg", (0.9, 0.8, 0.7), 0.12),
)
PONDEROSA = replace(
    FIR, radius=0.19, base=0.36, outline=(0.7, 1.0, 0.95, 0.85, 0.62, 0.15), whorls=14, branches_per_whorl=6,
    unevenness=0.55, droop=0.15, hang=-0.3, bare=0.35, leaves="pine.png", spray_length=0.07,
    bark=Bark("furrowed.jpg", (2.0, 1.15, 0.7), 0.04),
)
PINYON = replace(
    BUSH, radius=0.26, base=0.12, outline=(0.8, 1.0, 0.9, 0.7, 0.45, 0.1), boughs=50, bough_radius=0.075,
    leaves="pine.png", spray_length=0.14, droop=-0.4, steepness=0.6,
    bark=Bark("furrowed.jpg", (1.1, 1.0, 0.9), 0.08),
)
JUNIPER = replace(
    PINYON, radius=0.43, outline=(0.8, 1.0, 0.95, 0.8, 0.55, 0.2), boughs=44, bough_radius=0.1,
    leaves="needles.png", sprays_per_bough=14, spray_length=0.17, crookedness=0.13,
    bark=Bark("furrowed.jpg", (1.6, 1.4, 1.25), 0.1),
)
MESQUITE = replace(
    OAK, radius=0.36, base=0.4, outline=(0.4, 0.85, 1.0, 0.9, 0.5), boughs=30, leaves="birch.png",
    sprays_per_bough=14, spray_length=0.14, crookedness=0.13, steepness=1.1, bark=PINYON.bark,
)
YUCCA = Palm(
    radius=0.26, head=Rosette("pine.png", 40, 0.15, 0.9, -0.8, 0.0, 0.0, 2), head_height=0.86, arms=4,
    bark=Bark("furrowed.jpg", (1.7, 1.45, 1.1), 0.1),
)
SAGE = replace(
    BUSH, base=0.0, outline=(0.9, 1.0, 1.0, 0.95, 0.8, 0.5), boughs=26, leaves="birch.png", spray_length=0.34,
    droop=-0.8,
)
COCONUT = Palm(
    radius=0.26, head=Rosette("frond.png", 30, 0.27, 0.42, -0.45, 0.42, 0.55), head_height=0.84, arms=0,
    bark=Bark("smooth.jpg", (1.5, 1.25, 0.95), 0.04),
)
ARAUCARIA = replace(FIR, radius=0.14, base=0.2, whorls=22, droop=0.05, hang=0.15, spray_length=0.06)
OHIA = replace(BEECH, radius=0.26, boughs=52, sprays_per_bough=15, crookedness=0.09, bark=OAK.bark)
RAIN_TREE = replace(
    OAK, radius=0.46, base=0.5, outline=(0.9, 1.0, 0.9, 0.68, 0.3), leaves="birch.png", spray_length=0.11,
    droop=0.0, steepness=0.8,
)
FIG = replace(BEECH, outline=(0.75, 1.0, 1.0, 0.95, 0.8, 0.4), spray_length=0.105, crookedness=0.07)
TREE_FERN = Palm(
    radius=0.47, head=Rosette("frond.png", 26, 0.62, 0.42, 0.05, 0.5, 0.2), head_height=0.55, arms=0,
    bark=Bark("furrowed.jpg", (0.7, 0.5, 0.35), 0.15),
)
# fmt: on

FLORAS = {
    "temperate": (
        Species("spruce", (48, 68, 40), SPRUCE),
        Species("fir", (56, 76, 42), FIR),
        Species("oak", (66, 92, 42), OAK),
        Species("beech", (76, 104, 44), BEECH),
        Species("birch", (94, 118, 54), BIRCH),
        Species("bush", (62, 88, 40), BUSH),
    ),
    "desert": (
        Species("ponderosa", (70, 88, 48), PONDEROSA),
        Species("pinyon", (66, 84, 52), PINYON),
        Species("juniper", (78, 94, 58), JUNIPER),
        Species("mesquite", (98, 112, 62), MESQUITE),
        Species("yucca", (104, 118, 68), YUCCA),
        Species("sage", (120, 130, 112), SAGE),
    ),
    "tropical": (
        Species("araucaria", (42, 72, 38), ARAUCARIA),
        Species("ohia", (58, 86, 44), OHIA),
        Species("rain tree", (70, 108, 40), RAIN_TREE),
        Species("fig", (50, 90, 36), FIG),
        Species("coconut", (88, 122, 46), COCONUT),
        Species("tree fern", (78, 118, 44), TREE_FERN),
    ),
}
