"""From the files, zips and folders that a user names to one raster, north up.

A format is one function from a Source to a Raster, listed in _READERS.
"""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from terrain_demo.errors import UserError
from terrain_demo.land.files.gdal_file import DRIVERS, read_survey
from terrain_demo.land.files.image_file import UnclearColours, read_image, tile_numbers
from terrain_demo.land.files.mosaic import mosaic
from terrain_demo.land.files.numpy_file import read_npy
from terrain_demo.land.files.picture import IMAGE_SUFFIXES
from terrain_demo.land.files.raster import Raster, Reading, Rows
from terrain_demo.land.files.raw_file import read_raw
from terrain_demo.land.files.side_files import side_files
from terrain_demo.land.files.source import Source, check_readable, is_file, members

MOST_FILES = 100_000  # in a folder, of any kind
_READERS: dict[str, Callable[[Source, Reading], Raster]] = {
    **dict.fromkeys(DRIVERS, read_survey),
    ".npy": read_npy,
    **dict.fromkeys((".r16", ".raw", ".r32"), read_raw),
    **dict.fromkeys(IMAGE_SUFFIXES, read_image),
}
# Hidden files, and the masks and error maps that ASTER, ALOS and Copernicus pack with their heights.
_NOT_HEIGHTS = re.compile(r"(^|/)\.|_(num|msk|stk|edm|flm|hem|wbm|ql)\.tif$", re.IGNORECASE)


def candidates(path: Path) -> list[Source]:
    """What may hold heights in a file, a zip or a folder, going by names alone."""
    if os.path.isdir(path):  # noqa: PTH112 - it never raises, and check_readable says what is wrong
        found = _in_folder(path)
        for source in found:
            check_readable(source.file)
    else:
        check_readable(path)
        found = _in_zip(path) if path.suffix.lower() == ".zip" else [Source(path)]
    if not found or found[0].suffix not in _READERS:
        problem = "is not a known kind of heightmap" if found else "holds no heightmap"
        kinds = DRIVERS if path.suffix.lower() == ".zip" else [*_READERS, ".zip"]
        others = " A world file ends in .yaml, and a .pth or .gpx goes after --path." * bool(found)
        raise UserError(f"{path}: {problem}. Give one of {', '.join(kinds)}.{others}")
    return found


def files_behind(sources: list[Source]) -> list[Path]:
    return list(dict.fromkeys(each.file for source in sources for each in (source, *side_files(source))))


def open_raster(found: dict[Path, list[Source]], reading: Reading) -> Raster:
    """`found` has the candidates of each path."""
    rasters = [raster for sources in found.values() for raster in _best_of(sources, reading)]
    name = f"{next(iter(found))}{f' and {len(found) - 1} more' * (len(found) > 1)}"
    return rasters[0] if len(rasters) == 1 else mosaic(name, rasters)


def _best_of(sources: list[Source], reading: Reading) -> list[Raster]:
    """Without the photographs and shaded reliefs that lie among them."""
    rasters, refusals = [], []
    for source in sources:
        try:
            rasters.append(_north_up(_READERS[source.suffix](source, reading)))
        except UnclearColours as refusal:
            if tile_numbers(source):
                raise
            refusals.append(refusal)
    if not rasters:
        raise refusals[0]
    best = max(map(_merit, rasters))
    return [raster for raster in rasters if _merit(raster) == best]


def _merit(raster: Raster) -> tuple[bool, bool]:
    return not raster.is_picture, raster.placement is not None


def _in_zip(file: Path) -> list[Source]:
    sources = [Source(file, name) for name in sorted(members(file)) if not _NOT_HEIGHTS.search(name)]
    return [source for source in sources if source.suffix in DRIVERS]


def _in_folder(folder: Path) -> list[Source]:
    sources = []
    for count, file in enumerate(folder.rglob("*")):
        if count == MOST_FILES:
            raise UserError(f"{folder}: holds over {MOST_FILES:,} files. Give a folder of one map's tiles.")
        if is_file(file) and not _NOT_HEIGHTS.search(file.relative_to(folder).as_posix()):
            sources += _in_zip(file) if file.suffix.lower() == ".zip" else [Source(file)]
    sources = sorted((source for source in sources if source.suffix in _READERS), key=str)
    images = [source for source in sources if source.suffix in IMAGE_SUFFIXES]
    zooms = {image: numbers[0] for image in images if (numbers := tile_numbers(image))}
    deepest = max(zooms.values(), default=None)
    # Beside surveys, tiles or arrays, other images are previews.
    return (
        [source for source in sources if source.suffix in DRIVERS]
        or [image for image, zoom in zooms.items() if zoom == deepest]
        or [source for source in sources if source.suffix not in IMAGE_SUFFIXES]
        or [image for image in images if image.suffix == ".png"]
        or images
    )


def _north_up(raster: Raster) -> Raster:
    placement, (height, width) = raster.placement, raster.shape
    if not placement:
        return raster
    if placement.b or placement.d:
        note = "The grid is rotated on the map; its first row is taken as north."
        return replace(raster, assumed=[*raster.assumed, note])
    across, down = -1 if placement.a < 0 else 1, -1 if placement.e > 0 else 1

    def open_turned() -> Rows:
        read = raster.open()
        if down == 1:
            return lambda rows: read(rows)[:, ::across]
        return lambda rows: read(slice(max(height - rows.stop, 0), height - rows.start))[::-1, ::across]

    turned = placement.regridded(width * (across < 0), height * (down < 0), across, down)
    return replace(raster, open=open_turned, placement=turned)
