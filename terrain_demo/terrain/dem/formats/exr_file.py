"""Reads OpenEXR images, in which terrain generators save floats. rasterio's GDAL has no driver for them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats.bands import Bands, ReadStrip, Strip
from terrain_demo.terrain.dem.formats.gdal_file import with_side_files
from terrain_demo.terrain.dem.formats.raster import check_size, unreadable
from terrain_demo.terrain.dem.formats.source import Source

MAX_SIDE = 16385  # an EXR is decoded whole


def open_exr(source: Source) -> Bands:
    """Open an EXR image, reading only its header."""
    with _opened(source, header_only=True) as file:
        low, high = file.header()["dataWindow"]
        width, height = (int(high[axis]) - int(low[axis]) + 1 for axis in (0, 1))
        names = [channel.name for channel in file.header()["channels"]]
    check_size(source, width, height, MAX_SIDE)
    others = [name for name in names if name != "A"] or names
    used = ["R", "G", "B"] if {"R", "G", "B"} <= set(names) else [name for name in "YRZ" if name in names][:1]
    if not used and len(others) != 1:
        raise UserError(f"{source}: has the channels {', '.join(names):.200}. Save it with one, or as RGB.")

    def open_strips() -> ReadStrip:
        with _opened(source, separate_channels=True) as file:
            channels = np.array([file.channels()[name].pixels for name in used or others], np.float32)
        return lambda rows: Strip(channels[:, rows])

    kind = "colour" if len(used) == 3 else "grey"
    return with_side_files(Bands(source, (height, width), "EXR", np.dtype(np.float32), 32, kind, open_strips))


@contextmanager
def _opened(source: Source, **options: bool) -> Iterator[Any]:
    import OpenEXR

    try:
        # The library prints its complaints as well as raising them.
        with source.open() as stream, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            file = OpenEXR.File(stream, **options)
        yield file
    except (RuntimeError, ValueError, KeyError, IndexError) as error:
        raise unreadable(source, "an OpenEXR image") from error
