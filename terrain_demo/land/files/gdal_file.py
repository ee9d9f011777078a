"""The formats of surveys, which rasterio reads: GeoTIFF, SRTM, ESRI ASCII, DTED and BT."""

import re
import struct

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats32
from terrain_demo.land.files.ascii_grid import check_heights
from terrain_demo.land.files.gdal import Dataset, GdalFile, own_placement, window
from terrain_demo.land.files.image_file import read_image
from terrain_demo.land.files.raster import Raster, Reading, Rows, with_holes_as_nan
from terrain_demo.land.files.side_files import placed
from terrain_demo.land.files.source import Source
from terrain_demo.land.placement import Placement, system

_SRTM_TILE = "an SRTM tile of 1201 x 1201 or 3601 x 3601 samples"
DRIVERS = {  # GDAL's name, ours, and what a file must be
    **dict.fromkeys((".tif", ".tiff"), ("GTiff", "GeoTIFF", "a TIFF")),
    **dict.fromkeys((".hgt", ".hgt.gz"), ("SRTMHGT", "SRTM", _SRTM_TILE)),
    ".asc": ("AAIGrid", "ESRI ASCII", "an ESRI ASCII grid"),
    **dict.fromkeys((".dt0", ".dt1", ".dt2"), ("DTED", "DTED", "a DTED tile")),
    ".bt": ("BT", "Binary Terrain", "a Binary Terrain file"),
}
_SRTM_NAME = re.compile(r"([NS][0-8]\d|S90)[EW][01]\d\d", re.IGNORECASE)
_BT_SCALE_AT = 62  # metres in a unit of height, which GDAL does not apply
_METRES_IN = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "international foot"), 0.3048),
    **dict.fromkeys(("us survey foot", "us survey feet", "us-ft", "ftus", "foot_us"), 1200 / 3937),
    "cm": 0.01,
    "mm": 0.001,
    "km": 1000.0,
}


def read_survey(source: Source, reading: Reading) -> Raster:
    driver, name, kind = DRIVERS[source.suffix]
    if driver == "SRTMHGT" and not _SRTM_NAME.match(source.path.name):
        raise UserError(
            f"{source}: only its name tells where an SRTM tile lies. "
            "Name it after its south-west corner, like N44W072.hgt."
        )
    file = GdalFile(source, driver, kind)
    with file.reading(), file.open() as dataset:
        placement, dtype = placed(source, own_placement(dataset)), dataset.dtypes[0]
        if dtype.startswith("complex"):
            raise UserError(f"{source}: holds complex numbers. Export heights as integers or floats.")
        if driver == "AAIGrid":
            check_heights(source, dataset.width, dataset.height)
        if driver == "GTiff":
            is_placed = placement or dataset.crs or dataset.gcps[0]
            if (dtype == "uint8" and dataset.count >= 3) or (dtype in ("uint8", "uint16") and not is_placed):
                return read_image(source, reading)
            name = name if is_placed else "TIFF"
        unit, assumed = _unit(file, dataset, placement)
        if dataset.count > 1:
            assumed.append(f"The first of the file's {dataset.count} bands is taken as the heights.")
        shape, is_picture = (dataset.height, dataset.width), dtype == "uint8" or dataset.count >= 3

    def open_rows() -> Rows:
        source.check_unpacks()
        dataset = file.open()
        return lambda rows: _metres(file, dataset, unit, rows)

    raster = Raster(str(source), shape, f"{name}, {dtype}", open_rows, placement=placement, assumed=assumed)
    raster.is_picture, raster.has_level_lakes = is_picture, driver == "SRTMHGT"
    return raster


def _unit(file: GdalFile, dataset: Dataset, placement: Placement | None) -> tuple[float, list[str]]:
    if file.driver == "BT":
        return struct.unpack_from("<f", file.source.head(_BT_SCALE_AT + 4), _BT_SCALE_AT)[0] or 1.0, []
    if unit := _METRES_IN.get((dataset.units[0] or "").strip().lower()):
        return unit, []
    crs = system(placement.crs) if placement and placement.crs else None
    if crs and crs.is_projected and round(crs.units_factor[1], 4) == 0.3048:
        note = "Heights are taken as feet, like its spacing. If they are metres, set HEIGHT_SCALE 3.2808."
        return crs.units_factor[1], [note]
    return 1.0, ["Heights are taken as metres. If they are feet, set HEIGHT_SCALE 0.3048."]


def _metres(file: GdalFile, dataset: Dataset, unit: float, rows: slice) -> Floats32:
    with file.reading():
        part = window(dataset, rows)
        heights = with_holes_as_nan(dataset.read(1, window=part), dataset.nodata)
        if any(flag.name == "per_dataset" for flag in dataset.mask_flag_enums[0]):
            heights[dataset.read_masks(1, window=part) == 0] = np.nan
        heights *= dataset.scales[0] * unit
        heights += dataset.offsets[0] * unit
    return heights
