"""The formats that heights are exported in. Each writer returns lines on how to use its file."""

import math
import shutil
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from terrain_demo.base.outputs import write_output
from terrain_demo.geometry import Floats32
from terrain_demo.land.files.side_files import AUX, Aux
from terrain_demo.land.maps.sheet import strips
from terrain_demo.land.placement import LOCAL, Placement, system

_WHITE = 65535
_LEAST_RANGE = 1.0  # metres, for flat land


class Grid(NamedTuple):
    heights: Floats32
    cell: tuple[float, float]
    placement: Placement


def _write_npy(file: Path, grid: Grid, overwrite: bool) -> list[str]:
    with write_output(file, overwrite) as stream:
        np.save(stream, grid.heights)
    return [f"For other engines: float32 metres, {_extent(grid)}.", f"To read it back: {_cell_setting(grid)}"]


def _write_tiff(file: Path, grid: Grid, overwrite: bool) -> list[str]:
    import rasterio

    rows, columns = grid.heights.shape
    place = {"crs": system(grid.placement.crs or LOCAL), "transform": rasterio.Affine(*grid.placement[:6])}
    with warnings.catch_warnings(action="ignore"), rasterio.MemoryFile() as memory:
        with memory.open("GTiff", columns, rows, 1, dtype="float32", compress="deflate", **place) as dataset:
            dataset.write(grid.heights[None])
            dataset.units = ["metre"]
        with write_output(file, overwrite) as stream:
            shutil.copyfileobj(memory, stream)
    return [f"For other engines: float32 metres, {_extent(grid)}.", "To read it back, no setting is needed."]


def _write_levels(file: Path, grid: Grid, overwrite: bool) -> list[str]:
    """Black is the lowest point and white the highest, which a side file in GDAL's form records."""
    low = float(grid.heights.min())
    span = max(float(grid.heights.max()) - low, _LEAST_RANGE)
    levels = np.empty(grid.heights.shape, "<u2")
    for rows in strips(grid.heights.shape, "scaling heights"):
        levels[rows] = np.rint((grid.heights[rows].astype(np.float64) - low) * (_WHITE / span))
    raw_width = grid.heights.shape[1] if file.suffix.lower() == ".r16" else None
    side = file.with_name(file.name + AUX)
    with write_output(file, overwrite) as stream, write_output(side, overwrite) as side_stream:
        if raw_width:
            stream.write(levels.data)
        else:
            Image.fromarray(levels).save(stream, "PNG")
        stream.flush()  # a full disk must fail before either file is in place
        side_stream.write(Aux(grid.placement, (low, span / _WHITE), raw_width).xml())
    raw_settings = f"--set RAW_WIDTH={raw_width} --set RAW_BYTE_ORDER=little " if raw_width else ""
    return [
        f"For other engines: 16-bit{' little-endian' * bool(raw_width)}, {_extent(grid)}; "
        f"height = {low:.9g} m + {span:.9g} m * level / {_WHITE}, in steps of {span / _WHITE:.3g} m.",
        f"To read it back, keep {side.name} beside it. Without that it starts at 0 m, and needs: "
        f"{raw_settings}--set HEIGHT_RANGE={span:.9g} {_cell_setting(grid)}",
    ]


def _extent(grid: Grid) -> str:
    rows, columns = grid.heights.shape
    return f"{(columns - 1) * grid.cell[0]:.8g} m east by {(rows - 1) * grid.cell[1]:.8g} m north"


def _cell_setting(grid: Grid) -> str:
    setting = f"--set CELL_SIZE={math.sqrt(grid.cell[0] * grid.cell[1]):.8g}"
    is_square = math.isclose(*grid.cell, rel_tol=1e-3)
    return setting if is_square else f"{setting} (a mean of the two; export with --step for square cells)"


WRITERS: dict[str, Callable[[Path, Grid, bool], list[str]]] = {
    **dict.fromkeys((".tif", ".tiff"), _write_tiff),
    **dict.fromkeys((".png", ".r16"), _write_levels),
    ".npy": _write_npy,
}
