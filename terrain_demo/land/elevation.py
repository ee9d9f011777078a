"""Reading a heightmap file into metres.

A format is one function from a path to a Raster, listed in _READERS. Defaults, holes, terraces and the
height limit are dealt with here, the same for all of them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats32
from terrain_demo.land.gdal_file import read_hgt, read_tiff
from terrain_demo.land.holes import filled
from terrain_demo.land.image_file import read_image
from terrain_demo.land.numpy_file import read_npy
from terrain_demo.land.raster import Raster
from terrain_demo.land.terraces import without_terraces

DEFAULT_CELL_SIZE = 10.0  # metres
HEIGHT_LIMIT = 1e6  # metres above or below zero

_READERS: dict[str, Callable[[Path], Raster]] = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".bmp", ".tga"), read_image),
    **dict.fromkeys((".tif", ".tiff"), read_tiff),
    ".hgt": read_hgt,
    ".npy": read_npy,
}


@dataclass(frozen=True)
class Elevation:
    """All heights here, `low`, `high` and `step` too, include HEIGHT_SCALE."""

    heights: Floats32  # metres, first row north, C-contiguous, no NaN
    cell: tuple[float, float]  # true metres between samples along x and y
    low: float  # of the valid samples, before filling and smoothing
    high: float
    nodata_count: int
    step: float | None  # metres per level, for images
    format: str
    assumed: list[str]  # sentences for the user


def read_elevation(
    file: Path, cell_size: float | None = None, height_range: float | None = None, height_scale: float = 1.0
) -> Elevation:
    """`cell_size` overrides the file's own spacing; `height_range` is metres at an image's full white."""
    raster = _reader_for(file)(file)
    cell, cell_assumed = _cell(raster, cell_size)
    unit, unit_assumed = _metres_per_level(raster, cell, height_range)
    unit *= height_scale

    samples = np.ascontiguousarray(raster.samples)
    nodata_count = int(np.count_nonzero(np.isnan(samples)))
    if nodata_count == samples.size:
        raise UserError(f"{file}: has no heights: every sample is marked as no data. Export another area.")
    low, high = float(np.nanmin(samples)) * unit, float(np.nanmax(samples)) * unit
    if max(-low, high) > HEIGHT_LIMIT:
        mend = "Lower HEIGHT_RANGE or" if raster.white else "Mark holes as NaN or no data, or lower"
        raise UserError(
            f"{file}: has heights from {low:.7g} to {high:.7g} m; "
            f"the limit is {HEIGHT_LIMIT:,.0f} m up or down. {mend} HEIGHT_SCALE."
        )

    if nodata_count:
        samples = filled(samples)
    if raster.white == 255:
        samples = without_terraces(samples)
    np.multiply(samples, unit, out=samples, dtype=np.float64)  # rounded once, to agree with low and high
    step = unit if raster.white else None
    assumed = [*cell_assumed, *unit_assumed, *raster.assumed]
    return Elevation(samples, cell, low, high, nodata_count, step, raster.format, assumed)


def _reader_for(file: Path) -> Callable[[Path], Raster]:
    try:
        if file.is_dir():
            raise UserError(f"{file}: is a folder. Give a heightmap file.")
        if not file.is_file():
            raise UserError(f"{file}: there is no such file. Check the name and the folder.")
        with file.open("rb") as stream:
            empty = not stream.read(1)
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}. Check its path and access.") from error
    if file.suffix.lower() not in _READERS:
        raise UserError(f"{file}: is not a known kind of heightmap. Give one of {', '.join(_READERS)}.")
    if empty:
        raise UserError(f"{file}: is empty. Download or export it again.")
    return _READERS[file.suffix.lower()]


def _cell(raster: Raster, cell_size: float | None) -> tuple[tuple[float, float], list[str]]:
    if cell_size is not None:
        return (cell_size, cell_size), []
    if raster.cell is not None:
        return raster.cell, raster.cell_assumed
    note = f"With no spacing from the file, samples are {DEFAULT_CELL_SIZE:g} m apart. CELL_SIZE sets it."
    return (DEFAULT_CELL_SIZE, DEFAULT_CELL_SIZE), [note]


def _metres_per_level(
    raster: Raster, cell: tuple[float, float], height_range: float | None
) -> tuple[float, list[str]]:
    if raster.white is None:
        unused = "The file holds real heights, so HEIGHT_RANGE is not used. HEIGHT_SCALE stretches them."
        return 1.0, [] if height_range is None else [unused]
    if height_range is not None:
        return height_range / raster.white, []
    rows, columns = raster.samples.shape
    height_range = max((columns - 1) * cell[0], (rows - 1) * cell[1]) / 8
    note = f"Full white is {height_range:g} m, an eighth of the map's longer side. HEIGHT_RANGE sets it."
    return height_range / raster.white, [note]
