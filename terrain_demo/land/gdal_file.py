"""The files that are read through rasterio: TIFF, SRTM .hgt and 16-bit PNG with several channels."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats32
from terrain_demo.land.holes import with_holes_as_nan
from terrain_demo.land.raster import Raster, check_size, mean_level, unreadable
from terrain_demo.land.spacing import ground_spacing

Dataset = Any  # rasterio has no type annotations

_SRTM_NAME = re.compile(r"([NS][0-8]\d|S90)[EW][01]\d\d\.", re.IGNORECASE)
_METRES_IN = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "international foot"), 0.3048),
    **dict.fromkeys(("us survey foot", "us survey feet", "us-ft", "ftus", "foot_us"), 1200 / 3937),
    "cm": 0.01,
    "mm": 0.001,
    "km": 1000.0,
}


def read_tiff(file: Path) -> Raster:
    with _opened(file, "GTiff", "a TIFF") as dataset:
        placed = dataset.crs or not dataset.transform.is_identity or dataset.gcps[0]
        if not placed and dataset.dtypes[0] in ("uint8", "uint16"):
            return _as_image(dataset, "TIFF")
        return _as_metres(file, dataset, "GeoTIFF" if placed else "TIFF")


def read_hgt(file: Path) -> Raster:
    if not _SRTM_NAME.match(file.name):
        raise UserError(
            f"{file}: only its name tells where an SRTM tile lies. "
            "Name it after its south-west corner, like N44W072.hgt."
        )
    with _opened(file, "SRTMHGT", "an SRTM tile of 1201 x 1201 or 3601 x 3601 samples") as dataset:
        return _as_metres(file, dataset, "SRTM")


def read_deep_png(file: Path) -> Raster:
    with _opened(file, "PNG", "a PNG image") as dataset:
        levels, kind = _levels(dataset)
        return Raster(levels, f"PNG, 16-bit {kind}", white=65535)


@contextmanager
def _opened(file: Path, driver: str, kind: str) -> Iterator[Dataset]:
    # Imported here because it is slow to load and most maps never need it.
    import rasterio
    from rasterio._err import CPLE_BaseError
    from rasterio.errors import CRSError, RasterioError

    # Formats such as VRT can name URLs, and GDAL opens side files (.msk, .ovr) with any driver.
    # So it gets one driver, a path that cannot pass for a URL, and no sight of the folder.
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR", GDAL_CACHEMAX=32 * 2**20),
            rasterio.open(file.absolute(), driver=driver) as dataset,
        ):
            check_size(file, dataset.width, dataset.height)
            yield dataset
    except UnicodeEncodeError as error:
        raise UserError(f"{file}: has a path that is not valid Unicode. Rename it.") from error
    except (RasterioError, CRSError, CPLE_BaseError, UnicodeDecodeError) as error:
        raise unreadable(file, kind) from error


def _as_image(dataset: Dataset, name: str) -> Raster:
    levels, kind = _levels(dataset)
    bits = int(dataset.tags(1, "IMAGE_STRUCTURE").get("NBITS", np.iinfo(dataset.dtypes[0]).bits))
    if dataset.tags(ns="IMAGE_STRUCTURE").get("MINISWHITE"):
        levels, kind = 2**bits - 1 - levels, "grey"
    elif kind == "palette":
        colours = np.array([rgba[:3] for _, rgba in sorted(dataset.colormap(1).items())])
        if colours.tolist() == [[0, 0, 0], [255, 255, 255]]:  # GDAL makes this one up for 1-bit grey
            kind = "grey"
        else:
            levels, bits = mean_level(colours.T)[levels.astype(np.uint16)], 8
    if dataset.nodata is not None:
        levels[dataset.dataset_mask() == 0] = np.nan
    return Raster(levels, f"{name}, {bits}-bit {kind}", white=2**bits - 1)


def _levels(dataset: Dataset) -> tuple[Floats32, str]:
    """The stored levels without alpha, and whether they are of colour, grey or a palette."""
    first = dataset.colorinterp[0].name
    if dataset.count >= 3:
        return mean_level(dataset.read([1, 2, 3])), "colour"
    return dataset.read(1, out_dtype="float32"), "palette" if first == "palette" else "grey"


def _as_metres(file: Path, dataset: Dataset, name: str) -> Raster:
    if dataset.dtypes[0].startswith("complex"):
        raise UserError(f"{file}: holds complex numbers. Export heights as integers or floats.")
    heights = with_holes_as_nan(dataset.read(1), dataset.nodata)
    if any(flag.name == "per_dataset" for flag in dataset.mask_flag_enums[0]):
        heights[dataset.read_masks(1) == 0] = np.nan

    raster = Raster(heights, f"{name}, {dataset.dtypes[0]}")
    if dataset.count > 1:
        raster.assumed.append(f"The first of the file's {dataset.count} bands is taken as the heights.")
    unit = _METRES_IN.get((dataset.units[0] or "").strip().lower())
    if unit is None:
        unit = 1.0
        raster.assumed.append("Heights are taken as metres. If they are feet, set HEIGHT_SCALE 0.3048.")
    heights *= dataset.scales[0] * unit
    heights += dataset.offsets[0] * unit
    if not dataset.transform.is_identity:
        _place(raster, dataset)
    return raster


def _place(raster: Raster, dataset: Dataset) -> None:
    """Turn the samples north up and east right, and give them their spacing."""
    transform = dataset.transform
    if transform.b or transform.d:
        raster.assumed.append("The grid is rotated on the map; its first row is taken as north.")
    else:
        raster.samples = raster.samples[:: -1 if transform.e > 0 else 1, :: -1 if transform.a < 0 else 1]
    raster.cell, raster.cell_assumed = ground_spacing(transform, dataset.crs, dataset.width, dataset.height)
