"""From a raster to whole heights in metres. It is the same for every format, in memory or on disk."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats32
from terrain_demo.land.files.raster import Raster, Reading
from terrain_demo.land.maps.coast import Coast, find_coast
from terrain_demo.land.maps.holes import fill_holes
from terrain_demo.land.maps.sheet import NewSheet, Sheet, strips, transform
from terrain_demo.land.maps.spacing import Cell, Spacing, ground_spacing
from terrain_demo.land.maps.terraces import TERRACE_REACH, without_terraces
from terrain_demo.land.maps.water import SHEET_MARGIN, apparent_depths
from terrain_demo.land.placement import Placement

HEIGHT_LIMIT = 1e6  # metres above or below zero


@dataclass(frozen=True)
class Findings:
    """All heights here include HEIGHT_SCALE."""

    cell: Cell  # true metres between samples along x and y
    low: float  # of the valid samples, before filling and smoothing
    high: float
    nodata_count: int
    step: float | None  # metres per level, for images
    format: str
    assumed: list[str]  # sentences for the user
    placement: Placement | None
    is_on_earth: bool
    coast: Coast
    has_level_lakes: bool
    digest: str  # of the heights


def prepare(raster: Raster, reading: Reading, new: NewSheet) -> tuple[Findings, Sheet]:
    spacing = ground_spacing(raster.placement, raster.shape) if raster.placement else Spacing()
    cell, cell_assumed = _cell(raster, spacing, reading.cell_size)
    unit, unit_assumed = _metres_per_level(raster, cell, reading.height_range)
    unit, base = unit * reading.height_scale, (raster.span[0] if raster.span else 0) * reading.height_scale

    heights = new("heights0", raster.shape, np.float32)
    least, most, holes = _copy(raster, heights)
    if least > most:
        raise UserError(
            f"{raster.name}: has no heights: every sample is marked as no data. Export another area."
        )
    low, high = sorted((least * unit + base, most * unit + base))
    if max(-low, high) > HEIGHT_LIMIT:
        mend = "Lower HEIGHT_RANGE or" if raster.white else "Mark holes as NaN or no data, or lower"
        raise UserError(
            f"{raster.name}: has heights from {low:.7g} to {high:.7g} m; "
            f"the limit is {HEIGHT_LIMIT:,.0f} m up or down. {mend} HEIGHT_SCALE."
        )
    coast = find_coast(heights, least, most) if spacing.is_on_earth and not raster.white else Coast()
    if holes:
        fill_holes(heights, new)

    def in_metres(strip: Floats32, top: int) -> Floats32:
        levels = without_terraces(strip, least, most) if raster.white == 255 else strip
        return levels.astype(np.float64) * unit + base  # rounded once, to agree with low and high

    if raster.white == 255 or (unit, base) != (1, 0):
        transform(heights, heights, "scaling heights", TERRACE_REACH * (raster.white == 255), in_metres)
    digest = hashlib.sha256(repr(raster.shape).encode())
    for rows in strips(raster.shape, "checking heights"):
        digest.update(heights[rows].data)
    step = unit if raster.white and "float" not in raster.format else None
    assumed = [*cell_assumed, *unit_assumed, *raster.assumed]
    findings = Findings(
        *(cell, low, high, holes, step, raster.format, assumed),
        *(spacing.placement, spacing.is_on_earth, coast, raster.has_level_lakes, digest.hexdigest()),
    )
    return findings, heights


def level_water(findings: Findings, heights: Sheet, new: NewSheet) -> Sheet | None:
    """The apparent depths of the sea and lakes that the file holds as level ground."""
    lakes = findings.has_level_lakes
    if not (findings.coast.is_level or lakes):
        return None
    depths = new("depths0", heights.shape, np.uint8)
    transform(heights, depths, "finding water", SHEET_MARGIN, lambda strip, _: apparent_depths(strip, lakes))
    return depths


def _copy(raster: Raster, sheet: Sheet) -> tuple[float, float, int]:
    """Returns the least and the greatest sample, and the number of holes."""
    read, least, most, holes = raster.open(), math.inf, -math.inf, 0
    for rows in strips(raster.shape, "reading the map"):
        sheet[rows] = strip = read(rows)
        least = float(np.fmin.reduce(strip, axis=None, initial=least))
        most = float(np.fmax.reduce(strip, axis=None, initial=most))
        holes += int(np.count_nonzero(np.isnan(strip)))
    return least, most, holes


def _cell(raster: Raster, spacing: Spacing, cell_size: float | None) -> tuple[Cell, tuple[str, ...]]:
    if cell_size is not None:
        return (cell_size, cell_size), ()
    if spacing.cell is not None:
        return spacing.cell, spacing.assumed
    note = f"With no spacing from the file, samples are {raster.usual_cell:g} m apart. CELL_SIZE sets it."
    return (raster.usual_cell, raster.usual_cell), (note,)


def _metres_per_level(raster: Raster, cell: Cell, height_range: float | None) -> tuple[float, list[str]]:
    if raster.white is None:
        unused = "The file holds real heights, so HEIGHT_RANGE is not used. HEIGHT_SCALE stretches them."
        return 1.0, [] if height_range is None else [unused]
    if raster.span:
        base, height_range = raster.span[0], height_range or raster.span[1]
        note = f"Black is {base:g} m and white {base + height_range:g} m, by the .aux.xml beside it."
        return height_range / raster.white, [note]
    if height_range is not None:
        return height_range / raster.white, []
    rows, columns = raster.shape
    height_range = max((columns - 1) * cell[0], (rows - 1) * cell[1]) / 8
    note = f"Full white is {height_range:g} m, an eighth of the map's longer side. HEIGHT_RANGE sets it."
    return height_range / raster.white, [note]
