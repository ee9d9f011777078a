"""The formats that heights are exported in. Each writer returns lines on how to use its file."""

import math
import shutil
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Bools, Floats32
from terrain_demo.base.outputs import write_output
from terrain_demo.capture.game_engines import import_advice
from terrain_demo.terrain.dem.formats.side_files import AUX_XML, clean_aux_xml, is_world_file, side_files
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.terrain.dem.placement import LOCAL, Placement, system
from terrain_demo.terrain.dem.raster_buffer import strips

_WHITE = 65535
_MIN_RANGE = 1.0  # metres, for flat land
_NO_DATA = float(np.finfo(np.float32).min)
_TIFF, _RAW = (".tif", ".tiff"), (".r16", ".raw")
_LEVELS = (".png", *_RAW)
# What an .aux.xml can override. One that holds only statistics, as QGIS leaves, does no harm.
_OVERRIDES = ("SRS", "GeoTransform", "GCPList", "NoDataValue", "Scale", "Offset", "UnitType")


class Grid(NamedTuple):
    """Heights to write, in metres, with the first row north."""

    heights: Floats32
    cell: tuple[float, float]
    placement: Placement
    filled: Bools | None = None  # where the heights are made up
    is_for_engines: bool = False  # it is square, and Unity's and Unreal's figures are wanted


def side_files_written(file: Path) -> list[Path]:
    """Return the files that are written beside an export."""
    return [file.with_name(file.name + AUX_XML)] if file.suffix.lower() in _LEVELS else []


def check_side_files(file: Path) -> None:
    """Refuse to write beside an older side file that would change how the export reads back."""
    source, suffix = Source(file), file.suffix.lower()
    for name, side in side_files(source).items() if suffix != ".npy" else ():
        if name.endswith(AUX_XML):
            old = clean_aux_xml(side) if suffix in _TIFF else ElementTree.Element("replaced")
            interferes = any(each.tag in _OVERRIDES for each in old.iter())
        elif is_world_file(side, source) or side.suffix == ".tab":
            interferes = suffix in _LEVELS  # a GeoTIFF's own coordinates come first
        else:
            interferes = side.suffix in (".msk", ".aux") or (side.suffix == ".hdr" and suffix in _RAW)
        if interferes:
            raise UserError(
                f"{file}: would be read back wrongly, by the {side.path.name} beside it. "
                "Remove that, or give another name."
            )


def _write_npy(file: Path, grid: Grid, overwrite: bool) -> list[str]:
    with write_output(file, overwrite) as stream:
        np.save(stream, grid.heights)
    return [f"For other engines: float32 metres, {_extent(grid)}.", f"To read it back: {_cell_setting(grid)}"]


def _write_tiff(file: Path, grid: Grid, overwrite: bool) -> list[str]:
    import rasterio

    rows, columns = grid.heights.shape
    place = {"crs": system(grid.placement.crs or LOCAL), "transform": rasterio.Affine(*grid.placement[:6])}
    heights = grid.heights
    if grid.filled is not None:
        heights, place["nodata"] = np.where(grid.filled, np.float32(_NO_DATA), heights), _NO_DATA
    with warnings.catch_warnings(action="ignore"), rasterio.MemoryFile() as memory:
        with memory.open("GTiff", columns, rows, 1, dtype="float32", compress="deflate", **place) as dataset:
            dataset.write(heights[None])
            dataset.units = ["metre"]
        with write_output(file, overwrite) as stream:
            shutil.copyfileobj(memory, stream)
    return [f"For other engines: float32 metres, {_extent(grid)}.", "To read it back, no setting is needed."]


def _write_levels(file: Path, grid: Grid, overwrite: bool) -> list[str]:
    """Write 16-bit levels from the lowest point to the highest, and an .aux.xml with their scale."""
    low = float(grid.heights.min())
    span = max(float(grid.heights.max()) - low, _MIN_RANGE)
    levels = np.empty(grid.heights.shape, "<u2")
    for rows in strips(grid.heights.shape, "scaling heights"):
        levels[rows] = np.rint((grid.heights[rows].astype(np.float64) - low) * (_WHITE / span))
    raw_width = grid.heights.shape[1] if file.suffix.lower() in _RAW else None
    (side,) = side_files_written(file)
    with write_output(file, overwrite) as stream, write_output(side, overwrite) as side_stream:
        if raw_width:
            stream.write(levels.data)
        else:
            Image.fromarray(levels).save(stream, "PNG")
        stream.flush()  # a full disk must fail before either file is in place
        side_stream.write(_aux_xml(grid.placement, low, span / _WHITE, raw_width))
    raw_settings = f"--set RAW_WIDTH={raw_width} --set RAW_BYTE_ORDER=little " if raw_width else ""
    side_count = len(grid.heights)
    extent = np.multiply(grid.cell, side_count - 1)
    return [
        *(import_advice(side_count, extent, low, span, bool(raw_width)) if grid.is_for_engines else ()),
        f"For other engines: 16-bit{' little-endian' * bool(raw_width)}, {_extent(grid)}; "
        f"height = {low:.9g} m + {span:.9g} m * level / {_WHITE}, in steps of {span / _WHITE:.3g} m.",
        f"To read it back, keep {side.name} beside it. Without that it starts at 0 m, and needs: "
        f"{raw_settings}--set HEIGHT_RANGE={span:.9g} {_cell_setting(grid)}",
    ]


def _aux_xml(placement: Placement, offset: float, scale: float, raw_width: int | None) -> bytes:
    """Return a GDAL side file that places an image, and says that metres = level * scale + offset."""
    a, b, c, d, e, f, crs = placement
    root = ElementTree.Element("PAMDataset")
    ElementTree.SubElement(root, "SRS").text = system(crs or LOCAL).to_wkt()
    ElementTree.SubElement(root, "GeoTransform").text = ", ".join(map(str, (c, a, b, f, d, e)))
    if raw_width:
        items = ElementTree.SubElement(root, "Metadata")
        ElementTree.SubElement(items, "MDI", key="RAW_WIDTH").text = str(raw_width)
    band = ElementTree.SubElement(root, "PAMRasterBand", band="1")
    for name, value in (("Offset", offset), ("Scale", scale), ("UnitType", "metre")):
        ElementTree.SubElement(band, name).text = str(value)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root))


def _extent(grid: Grid) -> str:
    rows, columns = grid.heights.shape
    return f"{(columns - 1) * grid.cell[0]:.8g} m east by {(rows - 1) * grid.cell[1]:.8g} m north"


def _cell_setting(grid: Grid) -> str:
    setting = f"--set CELL_SIZE={math.sqrt(grid.cell[0] * grid.cell[1]):.8g}"
    is_square = math.isclose(*grid.cell, rel_tol=1e-3)
    return setting if is_square else f"{setting} (a mean of the two; export with --step for square cells)"


WRITERS: dict[str, Callable[[Path, Grid, bool], list[str]]] = {
    **dict.fromkeys(_TIFF, _write_tiff),
    **dict.fromkeys(_LEVELS, _write_levels),
    ".npy": _write_npy,
}
