"""Writes the plants' textures and models, and for each flora an atlas of impostors.

An atlas has a column for each species and a row for each view elevation.
"""

import zlib
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from art.plants.bark import BARKS
from art.plants.camera import Camera, Picture
from art.plants.canvas import bleed, cut_out, shrink
from art.plants.herbs import HERBS
from art.plants.leaves import LEAVES
from art.plants.occlusion import shade
from art.plants.parts import Part, mesh
from art.plants.species import FLORAS, Species
from art.plants.undergrowth import MODELS
from art.plants.vectors import Array, unit
from terrain_demo.assets.flora import TREE_LAYERS, UNDERGROWTH_LAYERS
from terrain_demo.base.geometry import Records
from terrain_demo.terrain.undergrowth import KINDS
from terrain_demo.terrain.vegetation import TRUNK_RADII

ELEVATIONS = (0, 10, 20, 30, 42, 55, 70, 85)
_MAX_REACH = 0.525  # from a tree's middle, so that it fits its cell from any angle
_MIDDLE = np.array([0.0, 0.0, 0.5])
Mesh = tuple[Records, NDArray[np.int64]]


def write_plants(data: Path) -> None:
    """Write into a data folder's textures/LOD1/plants and models."""
    textures, models = data / "textures" / "LOD1" / "plants", data / "models"
    for folder in (textures, models):
        folder.mkdir(parents=True, exist_ok=True)
    layers = {name: paint(_seeded(name)) for name, paint in (LEAVES | HERBS | BARKS).items()}
    for name, image in layers.items():
        image.save(textures / name, optimize=True, quality=85)
    _save(
        [mesh(MODELS[name](_seeded(name)), UNDERGROWTH_LAYERS) for name in KINDS], models / "undergrowth.npz"
    )

    camera = Camera([layers[name] for name in TREE_LAYERS])
    for flora, all_species in FLORAS.items():
        trees = [_tree(camera, *each) for each in zip(all_species, TRUNK_RADII[flora], strict=True)]
        _save(trees, models / f"{flora}.npz")
        columns = [[camera.shoot(*tree, elevation) for elevation in ELEVATIONS] for tree in trees]
        colours, normals = (
            Image.fromarray(
                np.hstack([np.vstack([cell(picture) for picture in column]) for column in columns])
            )
            for cell in (_colour_cell, _normal_cell)
        )
        name = "trees" if flora == "temperate" else flora
        colours.save(textures / f"{name}.png", optimize=True)
        normals.save(textures / f"{name}_normal.jpg", quality=85, subsampling=0, optimize=True)


def _seeded(name: str) -> Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def _tree(camera: Camera, species: Species, trunk_radius: float) -> Mesh:
    parts = species.form.grow(_seeded(species.name), trunk_radius)
    _fit(parts, species.form.radius)
    shade(parts)
    trial = camera.shoot(*mesh(parts, TREE_LAYERS), 20)
    leafy = (trial.foliage[..., 0] > 0.5) & (trial.foliage == trial.coverage)[..., 0]
    seen = _displayed(trial.colour[leafy] / trial.coverage[leafy]).mean(0)
    for part in parts:
        part.colour *= _linear(np.array(species.green) / 255) / _linear(seen) if part.is_leafy else 1
    return mesh(parts, TREE_LAYERS)


def _fit(parts: list[Part], radius: float) -> None:
    """Scale the crown to the radius and to a height of 1, and round off what would stick out of a cell."""
    leaves = np.concatenate([part.position.reshape(-1, 3) for part in parts if part.is_leafy])
    widen = radius / np.quantile(np.hypot(leaves[:, 0], leaves[:, 1]), 0.97)
    stretch = np.array([widen, widen, 1 / np.quantile(leaves[:, 2], 0.998)])
    for part in parts:
        offset = part.position * stretch - _MIDDLE
        if part.is_leafy:
            offset /= np.maximum(np.linalg.norm(offset, axis=-1, keepdims=True) / _MAX_REACH, 1)
        part.position = _MIDDLE + offset


def _save(meshes: list[Mesh], file: Path) -> None:
    """Each index is stored as its difference from the last, which compresses well."""
    firsts = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    indices = np.concatenate([own + first for (_, own), first in zip(meshes, firsts, strict=False)])
    np.savez_compressed(
        file,
        vertices=np.concatenate([vertices for vertices, _ in meshes]),
        steps=np.diff(indices, prepend=0).astype(np.int32),
        starts=np.cumsum([0, *(len(own) for _, own in meshes)]),
    )


def _colour_cell(picture: Picture) -> NDArray[np.uint8]:
    colour = _displayed(picture.colour / np.maximum(picture.coverage, 1e-9))
    return np.asarray(cut_out(colour * picture.coverage, picture.coverage))


def _normal_cell(picture: Picture) -> NDArray[np.uint8]:
    normal = unit(bleed(shrink(picture.normal, 2), shrink(picture.coverage, 2)))
    return np.asarray(np.rint(127.5 + 127.5 * normal), np.uint8)


def _linear(displayed: Array) -> Array:
    """This is `to_linear` of tone.glsl."""
    return displayed**2 * (0.7 + 0.3 * displayed)


def _displayed(linear: Array) -> Array:
    steps = np.linspace(0, 1, 256)
    return np.asarray(np.interp(linear, _linear(steps), steps))
