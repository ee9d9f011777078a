"""Turns a raster into heights in metres with no holes, alike for every format, in memory or on disk."""

import hashlib
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.coast import Coast, find_coast
from terrain_demo.terrain.dem.formats.heights import TAKEN_AS_METRES
from terrain_demo.terrain.dem.formats.no_data import blank, find_markers, may_have_markers
from terrain_demo.terrain.dem.formats.raster import Raster, Reading, Rows
from terrain_demo.terrain.dem.hole_mask import pack_holes
from terrain_demo.terrain.dem.holes import fill_holes
from terrain_demo.terrain.dem.placement import Placement
from terrain_demo.terrain.dem.raster_buffer import NewBuffer, RasterBuffer, strips, transform
from terrain_demo.terrain.dem.spacing import Cell, Spacing, ground_spacing
from terrain_demo.terrain.dem.terraces import TERRACE_MARGIN, without_terraces
from terrain_demo.terrain.dem.water import WATER_MARGIN, apparent_depths

HEIGHT_LIMIT = 1e6  # metres above or below zero
_OVERSHOOT = 0.05  # how far resampling may push normalised heights past 0 or 1


@dataclass(frozen=True)
class Findings:
    """What preparing a map found out about it. All heights here include HEIGHT_SCALE."""

    cell: Cell  # true metres between samples along x and y
    low: float  # of the valid samples, before filling and smoothing
    high: float
    nodata_count: int
    step: float | None  # metres per level, for images
    format: str
    assumed: list[str]  # sentences for the user
    placement: Placement | None
    is_on_earth: bool
    is_off_earth: bool  # on another body
    coast: Coast
    has_level_lakes: bool
    digest: str  # of the heights


class Prepared(NamedTuple):
    """A map's heights in metres, first row north, with what is known about them."""

    findings: Findings
    heights: RasterBuffer
    holes: RasterBuffer | None  # the bits of a HoleMask, if any sample was filled


class _Range(NamedTuple):
    """The lowest and highest samples of a map, and how many have no data."""

    minimum: float
    maximum: float
    holes: int


def prepare(raster: Raster, reading: Reading, new: NewBuffer) -> Prepared:
    """Read a raster into a buffer from `new`, find its sea, fill its holes and scale it to metres."""
    heights = new("heights0", raster.shape, np.float32)
    minimum, maximum, holes = _copy(raster.open(), heights)
    if may_have_markers(raster, minimum, maximum, _overview(heights)):
        parts = (heights[rows] for rows in strips(raster.shape, "looking for no-data values"))
        if markers := find_markers(raster, parts):
            minimum, maximum, holes = _copy(lambda rows: blank(heights[rows], markers), heights)
    if raster.may_be_normalised and minimum >= -_OVERSHOOT and 0 < maximum <= 1 + _OVERSHOOT:
        notes = [note for note in raster.assumed if note != TAKEN_AS_METRES]
        raster = replace(raster, white=1, assumed=[*notes, "Its values lie from 0 to 1, so 1 is full white."])

    spacing = ground_spacing(raster.placement, raster.shape) if raster.placement else Spacing()
    cell, cell_assumed = _cell(raster, spacing, reading.cell_size)
    unit, unit_assumed = _metres_per_level(raster, cell, reading.height_range)
    unit, base = unit * reading.height_scale, (raster.span[0] if raster.span else 0) * reading.height_scale
    if minimum > maximum:
        raise UserError(
            f"{raster.name}: has no heights: every sample is marked as no data. Export another area."
        )
    low, high = sorted((minimum * unit + base, maximum * unit + base))
    if max(-low, high) > HEIGHT_LIMIT:
        mend = "Lower HEIGHT_RANGE or" if raster.white else "Mark holes as NaN or no data, or lower"
        raise UserError(
            f"{raster.name}: has heights from {low:.7g} to {high:.7g} m; "
            f"the limit is {HEIGHT_LIMIT:,.0f} m up or down. {mend} HEIGHT_SCALE."
        )
    hole_bits = pack_holes(heights, new) if holes else None
    coast = find_coast(heights, minimum, maximum) if spacing.is_on_earth and not raster.white else Coast()
    if holes:
        fill_holes(heights, new)

    def in_metres(strip: Floats32, top: int) -> Floats32:
        levels = without_terraces(strip, minimum, maximum) if raster.white == 255 else strip
        return levels.astype(np.float64) * unit + base  # rounded once, to agree with low and high

    if raster.white == 255 or (unit, base) != (1, 0):
        transform(heights, heights, "scaling heights", TERRACE_MARGIN * (raster.white == 255), in_metres)
    digest = hashlib.sha256(repr(raster.shape).encode())
    for rows in strips(raster.shape, "checking heights"):
        digest.update(heights[rows].data)
    assumed = [*cell_assumed, *unit_assumed, *raster.assumed]
    if raster.markers:
        values = " and ".join(f"{value:.6g}" for value in sorted(raster.markers))
        assumed.append(f"Samples of exactly {values} are taken as holes, though the file does not say so.")
    findings = Findings(
        cell=cell,
        low=low,
        high=high,
        nodata_count=holes,
        step=abs(unit) if raster.white and not raster.is_float else None,
        format=raster.format,
        assumed=assumed,
        placement=spacing.placement,
        is_on_earth=spacing.is_on_earth,
        is_off_earth=spacing.is_off_earth,
        coast=coast,
        has_level_lakes=raster.has_level_lakes,
        digest=digest.hexdigest(),
    )
    return Prepared(findings, heights, hole_bits)


def level_water(findings: Findings, heights: RasterBuffer, new: NewBuffer) -> RasterBuffer | None:
    """Return apparent depths for the sea and lakes that the file holds as level ground, if it has any."""
    lakes = findings.has_level_lakes
    if not (findings.coast.is_level or lakes):
        return None
    depths = new("depths0", heights.shape, np.uint8)
    transform(heights, depths, "finding water", WATER_MARGIN, lambda strip, _: apparent_depths(strip, lakes))
    return depths


def _copy(read: Rows, buffer: RasterBuffer) -> _Range:
    """Fill a buffer from a reader, and return the range of its samples."""
    minimum, maximum, holes = math.inf, -math.inf, 0
    for rows in strips(buffer.shape, "reading the map"):
        buffer[rows] = strip = read(rows)
        minimum = float(np.fmin.reduce(strip, axis=None, initial=minimum))
        maximum = float(np.fmax.reduce(strip, axis=None, initial=maximum))
        holes += int(np.count_nonzero(np.isnan(strip)))
    return _Range(minimum, maximum, holes)


def _overview(buffer: RasterBuffer) -> Floats32:
    """Return a few thousand samples from all over a buffer."""
    rows, columns = (np.arange(0, side, side // 64 + 1) for side in buffer.shape)
    return buffer[rows[:, None], columns]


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
        note = f"Black is {base:g} m and white {base + height_range:g} m, by the file's scale and offset."
        return height_range / raster.white, [note]
    if height_range is not None:
        return height_range / raster.white, []
    rows, columns = raster.shape
    height_range = max((columns - 1) * cell[0], (rows - 1) * cell[1]) / 8
    note = f"Full white is {height_range:g} m, an eighth of the map's longer side. HEIGHT_RANGE sets it."
    return height_range / raster.white, [note]
