"""A land's heights, as a file."""

import math
from pathlib import Path

import numpy as np

from terrain_demo.capture.height_files import WRITERS, Grid
from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats, Floats32
from terrain_demo.land.globe import Globe, MapGlobe
from terrain_demo.land.ground import Land
from terrain_demo.land.heightmap import surface_at
from terrain_demo.land.placement import LOCAL, Placement
from terrain_demo.progress import progress_bar

MOST_SAMPLES = 16385**2
_USUAL_SIDE = 1024  # cells, for land that has no size of its own
_CHUNK = 1 << 15  # points at a time: few enough to stay in the processor's cache


def export_heights(
    land: Land,
    file: Path,
    region: Floats,
    step: float | None,
    globe: Globe | None = None,
    overwrite: bool = False,
) -> str:
    """`region` is its south-west and north-east corners. Returns lines that say what was written."""
    if file.suffix.lower() not in WRITERS:
        raise UserError(f"{file}: heights can be exported as {', '.join(WRITERS)} only.")
    (columns, rows), spacing = _lattice(land, region[1] - region[0], step)
    heights = _sampled(land, region[0], spacing, columns, rows)

    metres = globe.metres if isinstance(globe, MapGlobe) else Placement(1, 0, 0, 0, 1, 0, LOCAL)
    west, north = region[0] + spacing * (-0.5, rows - 0.5)
    east_step, north_step = spacing.tolist()
    placement = metres.regridded(west, north, east_step, -north_step)
    summary = (
        f"{file}: {columns} x {rows} samples, {east_step:.8g} x {north_step:.8g} m apart, first row north, "
        f"south-west sample at {region[0, 0]:.10g},{region[0, 1]:.10g}; "
        f"heights {heights.min():.6g} to {heights.max():.6g} m"
    )
    advice = WRITERS[file.suffix.lower()](file, Grid(heights, (east_step, north_step), placement), overwrite)
    return "\n".join([summary, *advice])


def _lattice(land: Land, extent: Floats, step: float | None) -> tuple[list[int], Floats]:
    """Columns and rows, and the metres between them."""
    if step is None and land.samples is None:
        step = land.cell[0] * max(1, math.ceil(extent.max() / _USUAL_SIDE / land.cell[0]))
        extent = np.ceil(extent / step) * step
    spacing = np.array(land.cell if step is None else (step, step), float)
    cells = extent / spacing
    if np.prod(cells.round() + 1) > MOST_SAMPLES:
        raise UserError(f"that is more than the limit of {MOST_SAMPLES:,} samples. Give a larger --step.")
    if np.abs(cells - cells.round()).max() > 1e-6:
        # Both ends are always included, so the step gives way.
        cells = np.ceil(cells - 1e-6)
        spacing = np.where(cells > 0, extent / np.maximum(cells, 1), spacing)
    return (cells.round() + 1).astype(int).tolist(), spacing


def _sampled(land: Land, corner: Floats, spacing: Floats, columns: int, rows: int) -> Floats32:
    heights = np.empty(rows * columns, np.float32)
    with progress_bar("exporting", len(heights), "samples") as bar:
        for first in range(0, len(heights), _CHUNK):
            row, column = np.divmod(np.arange(first, min(first + _CHUNK, len(heights))), columns)
            x, y = corner[0] + column * spacing[0], corner[1] + (rows - 1 - row) * spacing[1]
            heights[first : first + _CHUNK] = surface_at(land, x, y) if land.samples else land.ground(x, y)
            bar.update(len(x))
    return heights.reshape(rows, columns)
