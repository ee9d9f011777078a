"""Lays the pictures out: a column for each species and a row for each view elevation."""

import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from art.plants.camera import CELL, CENTRE, SPAN, Camera, Picture, shrink
from art.plants.occlusion import sky_light
from art.plants.patches import Array, Patches, Plant, length, unit
from art.plants.species import SPECIES, Species

ELEVATIONS = (0, 10, 20, 30, 42, 55, 70, 85)
MARGIN = 6
DEEPEST_SHADE = 0.07
COLOUR_STEP = 4  # lost in the grain of the leaves, and it makes the PNG smaller


def write_atlas(folder: Path) -> None:
    """Write trees.png and trees_normal.jpg into the folder."""
    columns = [_photograph(species) for species in SPECIES]
    folder.mkdir(parents=True, exist_ok=True)
    albedo = np.hstack([np.vstack([_albedo_cell(picture) for picture in column]) for column in columns])
    normal = np.hstack([np.vstack([_normal_cell(picture) for picture in column]) for column in columns])
    Image.fromarray(albedo).save(folder / "trees.png", optimize=True)
    Image.fromarray(normal).save(folder / "trees_normal.jpg", quality=90, subsampling=0, optimize=True)


def _photograph(species: Species) -> list[Picture]:
    rng = np.random.default_rng(zlib.crc32(species.name.encode()))
    plant = _fit(species.form.grow(rng), species.form.radius)
    foliage, wood = plant.foliage, plant.wood
    light = sky_light(foliage, np.concatenate([foliage.centre, wood.centre]))[:, None]
    on_leaves, on_wood = np.split(DEEPEST_SHADE + (1 - DEEPEST_SHADE) * light, [len(foliage.centre)])
    # Sun leaves are yellower than shade leaves.
    foliage.colour *= on_leaves ** np.array([1.1, 1.0, 0.92]) * _linear(np.array(species.green))
    wood.colour *= on_wood**0.7

    trial = Camera(foliage, wood).shoot(20)
    seen = _srgb(trial.colour[trial.foliage[..., 0] == 1]).mean(0)
    foliage.colour *= _linear(np.array(species.green)) / _linear(seen)
    camera = Camera(foliage, wood)
    return [camera.shoot(elevation) for elevation in ELEVATIONS]


def _fit(plant: Plant, radius: float) -> Plant:
    """Scaled to the radius and a height of 1, above the ground, and inside the cell in every view."""
    leaves = plant.foliage.centre
    widen = radius / np.quantile(np.hypot(leaves[:, 0], leaves[:, 1]), 0.99)
    stretch = np.array([widen, widen, 1 / np.quantile(leaves[:, 2], 0.9998)])

    def fit(patches: Patches) -> Patches:
        patches.centre = patches.centre * stretch
        limit = SPAN * (0.5 - (MARGIN + 0.5) / CELL) - length(patches.along)[:, 0]
        x, y, z = (patches.centre - CENTRE).T
        # Only depth is squeezed, so the outline seen from the side stays as it grew.
        room = np.sqrt(np.maximum(limit**2 - z**2, 1e-6))
        patches.centre[:, 1] = y / (1 + (y / room) ** 8) ** (1 / 8)
        return patches.select((np.abs(z) <= 0.5) & (np.abs(x) < limit))

    return Plant(fit(plant.foliage), fit(plant.wood))


def _albedo_cell(picture: Picture) -> NDArray[np.uint8]:
    colour = COLOUR_STEP * np.rint(_srgb(_bleed(picture.colour, picture.coverage)) / COLOUR_STEP)
    return _bytes(np.concatenate([colour, 255 * picture.coverage], -1))


def _normal_cell(picture: Picture) -> NDArray[np.uint8]:
    return _bytes(127.5 + 127.5 * unit(_bleed(shrink(picture.normal, 2), shrink(picture.coverage, 2))))


def _bleed(premultiplied: Array, coverage: Array) -> Array:
    """Undo the premultiplication, and fill each empty pixel from the first mip level that covers it."""
    own = premultiplied / np.maximum(coverage, 1e-9)
    if coverage.all() or len(coverage) == 1:
        return own
    coarse = _bleed(shrink(premultiplied, 2), shrink(coverage, 2))
    return np.where(coverage > 0, own, coarse.repeat(2, 0).repeat(2, 1))


def _linear(srgb: Array) -> Array:
    return np.where(srgb > 10.31, ((srgb / 255 + 0.055) / 1.055) ** 2.4, srgb / 255 / 12.92)


def _srgb(linear: Array) -> Array:
    return 255 * np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


def _bytes(values: Array) -> NDArray[np.uint8]:
    return np.asarray(np.rint(values).clip(0, 255), np.uint8)
