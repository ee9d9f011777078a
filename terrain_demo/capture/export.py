"""A land's heights, as a file."""

import math
from pathlib import Path

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.files import replacing
from terrain_demo.geometry import Floats
from terrain_demo.land.ground import Land

MOST_SAMPLES = 8193**2
_USUAL_SIDE = 1024  # cells, for land that has no size of its own
_CHUNK = 1 << 15  # points at a time: few enough to stay in the processor's cache


def export_heights(land: Land, file: Path, region: Floats, step: float | None) -> str:
    """`region` is its south-west and north-east corners. Returns a line that says what was written."""
    if file.suffix.lower() != ".npy":
        raise UserError(f"{file}: heights can be exported as .npy only.")
    extent = region[1] - region[0]
    if step is None and land.samples is None:
        step = land.cell[0] * max(1, math.ceil(extent.max() / _USUAL_SIDE / land.cell[0]))
        region = np.array([region[0], region[0] + np.ceil(extent / step) * step])
        extent = region[1] - region[0]
    spacing = np.array(land.cell if step is None else (step, step))
    cells = extent / spacing
    if np.prod(cells + 1) > MOST_SAMPLES:
        raise UserError(f"that is more than the limit of {MOST_SAMPLES:,} samples. Give a larger --step.")
    if np.abs(cells - cells.round()).max() > 1e-6:
        # Both ends are always included, so the step gives way.
        cells = np.ceil(cells - 1e-6)
        spacing = np.where(cells > 0, extent / np.maximum(cells, 1), spacing)
    columns, rows = (cells.round() + 1).astype(int).tolist()

    heights = np.empty(rows * columns, np.float32)
    for first in range(0, len(heights), _CHUNK):
        row, column = np.divmod(np.arange(first, min(first + _CHUNK, len(heights))), columns)
        x, y = region[0, 0] + column * spacing[0], region[0, 1] + (rows - 1 - row) * spacing[1]
        heights[first : first + _CHUNK] = land.ground(x, y)
    with replacing(file) as stream:
        np.save(stream, heights.reshape(rows, columns))
    return (
        f"{file}: {columns} x {rows} samples, {spacing[0]:.8g} x {spacing[1]:.8g} m apart, first row north, "
        f"south-west sample at {region[0, 0]:.10g},{region[0, 1]:.10g}; "
        f"heights {heights.min():.6g} to {heights.max():.6g} m"
    )
