"""Elevation files of our own making."""

import warnings

import numpy as np
import pytest
import rasterio
from PIL import Image
from rasterio.transform import Affine

from terrain_demo.base.errors import UserError
from terrain_demo.settings import Settings
from terrain_demo.world.imported import import_map

LETTER_F = np.array([[1, 1, 1, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0]], dtype=np.uint8)
UTM = {"crs": "EPSG:32633", "transform": Affine(30, 0, 500000, 0, -20, 5000000)}


def degrees(west, north, step=1 / 1200):
    return {"crs": "EPSG:4326", "transform": Affine(step, 0, west, 0, -step, north)}


def write_gdal(file, samples, driver="GTiff", attributes=(), palette=None, mask=None, **options):
    bands = samples.reshape(-1, *samples.shape[-2:])
    count, height, width = bands.shape
    with (
        warnings.catch_warnings(action="ignore"),
        rasterio.open(file, "w", driver, width, height, count, dtype=bands.dtype.name, **options) as dataset,
    ):
        if palette:
            dataset.write_colormap(1, palette)
        dataset.write(bands)
        if mask is not None:
            dataset.write_mask(mask)
        for name, value in dict(attributes).items():
            setattr(dataset, name, value)
    return file


def write(file, samples):
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix == ".npy":
        np.save(file, samples)
    elif file.suffix == ".tif":
        write_gdal(file, samples)
    else:
        Image.fromarray(samples).save(file, lossless=True)
    return file


def in_colours(heights, encoding):
    number = np.rint((heights + 32768.0) * 256 if encoding == "terrarium" else (heights + 10000.0) * 10)
    return np.stack([number.astype(int) >> shift & 255 for shift in (16, 8, 0)], axis=-1).astype(np.uint8)


def opened(*files, **settings):
    return import_map(list(files), Settings(**settings))


def refused(*files, **settings):
    with pytest.raises(UserError) as caught:
        opened(*files, **settings)
    return str(caught.value)


def lattice(land):
    """Every column and row, with the first row north."""
    return np.meshgrid(np.arange(land.samples[0]), np.arange(land.samples[1])[::-1])


def heights_of(land):
    return land.heights(*lattice(land))


def water_of(land):
    columns, rows = lattice(land)
    return land.patch(columns.ravel() * land.cell[0], rows.ravel() * land.cell[1]).water.reshape(rows.shape)
