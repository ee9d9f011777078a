"""What the reader of each file format hands back, and the checks that the readers share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats32

SIDE_LIMIT = 8193  # a map of any shape may hold this many samples squared


@dataclass
class Raster:
    samples: Floats32  # first row north; NaN in holes
    format: str
    white: int | None = None  # an image's level at full white; None when the samples are metres
    cell: tuple[float, float] | None = None  # true metres, when the file says
    assumed: list[str] = field(default_factory=list)
    cell_assumed: list[str] = field(default_factory=list)  # moot once CELL_SIZE is given


def check_size(file: Path, width: int, height: int) -> None:
    """Call with the header's figures, before any memory is spent on samples."""
    if min(width, height) < 2:
        raise UserError(f"{file}: has {width} x {height} samples. Give a map of at least 2 x 2.")
    if width * height > SIDE_LIMIT**2:
        raise too_large(file, f"{width} x {height}")


def too_large(file: Path, count: str) -> UserError:
    return UserError(
        f"{file}: has {count} samples; the limit is {SIDE_LIMIT} x {SIDE_LIMIT} in all. Crop or shrink it."
    )


def unreadable(file: Path, kind: str) -> UserError:
    return UserError(
        f"{file}: cannot be read as {kind}: it is cut short, damaged or another kind of file. "
        "Download or export it again, or give it the suffix of its real format."
    )


def mean_level(channels: NDArray[Any]) -> Floats32:
    """The grey level of (channel, row, column) samples."""
    levels: Floats32 = channels.mean(axis=0, dtype=np.float32)
    return levels
