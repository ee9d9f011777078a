"""The plants of the atlas, in column order. Lengths are in plant heights; bark is in linear light."""

from dataclasses import dataclass

from art.plants.broadleaf import Broadleaf
from art.plants.conifer import Conifer


@dataclass(frozen=True)
class Species:
    name: str
    green: tuple[int, int, int]  # the mean sRGB of the foliage as the atlas shows it
    form: Broadleaf | Conifer


SPRUCE = Conifer(
    radius=0.19,
    base=0.15,
    outline=(0.88, 0.97, 0.85, 0.67, 0.47, 0.25, 0.0),
    whorls=27,
    branches_per_whorl=7,
    unevenness=0.3,
    droop=0.6,
    hang=0.8,
    bare=0.1,
    sprays_per_unit=21000,
    trunk_radius=0.014,
    bark=(0.07, 0.056, 0.04),
)
FIR = Conifer(
    radius=0.24,
    base=0.2,
    outline=(0.75, 1.0, 0.92, 0.8, 0.62, 0.38, 0.02),
    whorls=19,
    branches_per_whorl=7,
    unevenness=0.42,
    droop=0.32,
    hang=0.6,
    bare=0.08,
    sprays_per_unit=21000,
    trunk_radius=0.016,
    bark=(0.085, 0.066, 0.045),
)
OAK = Broadleaf(
    radius=0.42,
    base=0.23,
    outline=(0.8, 1.0, 1.0, 0.92, 0.72, 0.25),
    boughs=66,
    bough_radius=0.082,
    sprays_per_bough=28,
    spray_radius=0.03,
    spray_depth=0.65,
    leaves_per_spray=48,
    leaf_length=0.012,
    trunk_radius=0.029,
    crookedness=0.08,
    steepness=0.5,
    bark=(0.1, 0.082, 0.058),
)
BEECH = Broadleaf(
    radius=0.35,
    base=0.18,
    outline=(0.7, 1.0, 1.0, 0.88, 0.62, 0.2),
    boughs=90,
    bough_radius=0.064,
    sprays_per_bough=21,
    spray_radius=0.03,
    spray_depth=0.55,
    leaves_per_spray=48,
    leaf_length=0.011,
    trunk_radius=0.023,
    crookedness=0.04,
    steepness=0.9,
    bark=(0.14, 0.13, 0.1),
)
BIRCH = Broadleaf(
    radius=0.25,
    base=0.29,
    outline=(0.75, 1.0, 0.92, 0.8, 0.58, 0.2),
    boughs=50,
    bough_radius=0.05,
    sprays_per_bough=19,
    spray_radius=0.019,
    spray_depth=1.8,
    leaves_per_spray=42,
    leaf_length=0.009,
    trunk_radius=0.014,
    crookedness=0.05,
    steepness=1.3,
    bark=(0.68, 0.66, 0.58),
    bark_scars=0.17,
)
BUSH = Broadleaf(
    radius=0.46,
    base=0.06,
    outline=(0.8, 0.95, 1.0, 0.98, 0.82, 0.42),
    boughs=72,
    bough_radius=0.1,
    sprays_per_bough=18,
    spray_radius=0.042,
    spray_depth=1.0,
    leaves_per_spray=40,
    leaf_length=0.02,
    trunk_radius=0.018,
    crookedness=0.07,
    steepness=1.2,
    bark=(0.09, 0.07, 0.05),
)

SPECIES = (
    Species("spruce", (44, 68, 42), SPRUCE),
    Species("fir", (52, 76, 44), FIR),
    Species("oak", (66, 92, 42), OAK),
    Species("beech", (76, 104, 44), BEECH),
    Species("birch", (94, 118, 54), BIRCH),
    Species("bush", (62, 88, 40), BUSH),
)
