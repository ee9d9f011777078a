"""Turns the files, zips and folders that a user names into one raster, north up.

A file's content picks its reader. To add a format that GDAL reads, list its driver in gdal_file.DRIVERS.
For any other, write a function from a Source to Bands, give it a Reader, and list that in _SIGNATURES,
_SUFFIXES and _OPENERS.
"""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats.bands import Bands
from terrain_demo.terrain.dem.formats.exr_file import open_exr
from terrain_demo.terrain.dem.formats.gdal_file import gdal_driver, open_with_gdal
from terrain_demo.terrain.dem.formats.heights import UnclearColours, as_heights, tile_numbers
from terrain_demo.terrain.dem.formats.mosaic import mosaic
from terrain_demo.terrain.dem.formats.numpy_file import read_npy
from terrain_demo.terrain.dem.formats.picture import open_picture
from terrain_demo.terrain.dem.formats.raster import Raster, Reading, Rows, unreadable
from terrain_demo.terrain.dem.formats.raw_file import read_raw
from terrain_demo.terrain.dem.formats.sandbox import TIFF_SIGNATURE
from terrain_demo.terrain.dem.formats.side_files import is_side_file, side_files
from terrain_demo.terrain.dem.formats.source import CHUNK, Source, check_readable
from terrain_demo.terrain.dem.formats.tile_set import grid_position, join_tile_set

MAX_FILES = 100_000  # in a folder, of any kind


class Reader(Enum):
    """The code that reads a file."""

    GDAL = auto()
    PICTURE = auto()
    EXR = auto()
    NUMPY = auto()
    RAW = auto()


class Candidate(NamedTuple):
    """A file that may hold heights, and its reader."""

    source: Source
    reader: Reader


_SIGNATURES = {
    Reader.GDAL: TIFF_SIGNATURE + rb"|CDF[\1\2\5]|\x89HDF|EHFA_HEADER|\0\0\0\x0cjP  |(?i:\s*ncols\s)",
    Reader.PICTURE: rb"\x89PNG|\xff\xd8\xff...(JFIF|Exif)|RIFF....WEBP|GIF8[79]a"
    rb"|BM....\0{4}..\0\0[(8l|]\0{3}",
    Reader.EXR: rb"v/1\x01\x02",
    Reader.NUMPY: rb"\x93NUMPY",
}
# For files with no signature. A damaged tile is then reported, rather than passed over as a stray file.
_SUFFIXES = {
    Reader.GDAL: ".tif .tiff .hgt .asc .dt0 .dt1 .dt2 .bt .nc .img .bil .flt .dem .jp2",
    Reader.PICTURE: ".png .jpg .jpeg .bmp .tga .webp .pngraw",
    Reader.EXR: ".exr",
    Reader.NUMPY: ".npy",
    Reader.RAW: ".r16 .raw .r32",
}
_OPENERS: dict[Reader, Callable[[Source], Bands]] = {
    Reader.GDAL: open_with_gdal,
    Reader.PICTURE: open_picture,
    Reader.EXR: open_exr,
}
# Hidden files, the masks and error maps that ASTER, ALOS and Copernicus pack with their heights, and all
# of an ArcInfo grid but its header.
_NOT_HEIGHTS = re.compile(
    r"(^|/)\.|_(num|msk|stk|edm|flm|hem|wbm|ql)\.tif$|(?<!hdr)\.adf$|\.(shp|shx|dbf)$", re.IGNORECASE
)


def candidates(path: Path) -> list[Candidate]:
    """Return what may hold heights in a file, a zip or a folder, without reading any samples."""
    if os.path.isdir(path):  # noqa: PTH112 - it never raises, and check_readable says what is wrong
        found = _in_folder(path)
    else:
        check_readable(path)
        source = Source(path)
        if (members := source.members()) is None:
            return [_single_file(source)]
        found = _likeliest(_recognised(members))
    if not found:
        raise UserError(f"{path}: holds no heightmap or image. Give a GeoTIFF, a PNG or another raster.")
    for file in dict.fromkeys(each.source.file for each in found):
        check_readable(file)
    return found


def files_behind(found: list[Candidate]) -> list[Path]:
    """Return every file on disk that reading these depends on, side files included."""
    sources = (each for source, _ in found for each in (source, *side_files(source).values()))
    return list(dict.fromkeys(source.file for source in sources))


def open_raster(found: dict[Path, list[Candidate]], reading: Reading) -> Raster:
    """Open one map, given the candidates of each path that the user named."""
    rasters = {
        source: raster for some in found.values() for source, raster in _best_of(some, reading).items()
    }
    if len(rasters) == 1:
        return next(iter(rasters.values()))
    name = f"{next(iter(found))}{f' and {len(found) - 1} more' * (len(found) > 1)}"
    if all(grid_position(source) and not raster.placement for source, raster in rasters.items()):
        return join_tile_set(name, rasters)
    return mosaic(name, list(rasters.values()))


def open_image(file: Path, setting: str = "DRAPE", by_window: bool = False) -> tuple[Bands, list[Path]]:
    """Open the one image in a file or a zip. Return it with the files that it depends on.

    `setting` is the one that named it. If it is to be read `by_window`, it may be of any size.
    """
    check_readable(file)
    found = candidates(file)
    if len(found) > 1 or found[0].reader not in _OPENERS:
        problem = f"holds {len(found)} images" if len(found) > 1 else "is not an image"
        raise UserError(f"{file}: {problem}. Give {setting} one image, such as a GeoTIFF, PNG or JPEG.")
    source, reader = found[0]
    is_windowed = by_window and reader is Reader.GDAL
    bands = open_with_gdal(source, any_size=True) if is_windowed else _OPENERS[reader](source)
    return bands, files_behind(found)


def _single_file(source: Source) -> Candidate:
    if is_side_file(source):
        raise UserError(f"{source}: only describes a raster. Give the file beside it that holds the samples.")
    if reader := _reader_of(source):
        return Candidate(source, reader)
    if source.suffix in (".xyz", ".gpkg", ".zip") or side_files(source):
        return Candidate(source, Reader.GDAL)  # which will say what is wrong
    raise UserError(
        f"{source}: is not a known kind of heightmap or image. Give a GeoTIFF, a PNG or another raster that "
        "names no other file, so not a VRT. A world file ends in .yaml; a path or track goes after --path."
    )


def _reader_of(source: Source) -> Reader | None:
    """Return the reader for a file, going by its signature, then its suffix, then what GDAL makes of it."""
    named = next((reader for reader, each in _SUFFIXES.items() if source.suffix in each.split()), None)
    try:
        head = source.head(32)
    except UserError:  # a stray file may be unreadable; one with a raster's name is reported later
        return named
    for reader, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return reader
    has_header = named is Reader.RAW and any(name.endswith(".hdr") for name in side_files(source))
    if named in (Reader.GDAL, Reader.RAW) and not has_header:
        return named
    if named is Reader.PICTURE and (source.suffix == ".tga" or head.startswith((b"\xff\xd8", b"BM"))):
        return named
    if driver := gdal_driver(source):
        return Reader.PICTURE if driver in ("JPEG", "BMP", "TGA") else Reader.GDAL
    return named


def _in_folder(folder: Path) -> list[Candidate]:
    """Return the rasters in a folder, its subfolders and its zips."""
    loose, zipped = list[Source](), list[Source]()
    for count, file in enumerate(folder.rglob("*")):
        if count == MAX_FILES:
            raise UserError(f"{folder}: holds over {MAX_FILES:,} files. Give a folder of one map's tiles.")
        if not os.path.isfile(file) or _NOT_HEIGHTS.search(file.relative_to(folder).as_posix()):  # noqa: PTH113
            continue
        # Documents and KMZ files are zips too, but their pictures are not tiles.
        members = Source(file).members() if file.suffix.lower() in (".zip", "") else None
        if members is None and file.suffix.lower() == ".zip":
            raise unreadable(file, "a zip")
        loose += [Source(file)] if members is None else []
        zipped += members or []
    found = _recognised(loose)
    # A zip beside loose rasters adds only surveys, and only those that were not unpacked from it.
    found += [
        each
        for each in _recognised(zipped)
        if not found or (each.reader is Reader.GDAL and not _has_twin(each.source, found))
    ]
    return _likeliest(sorted(found, key=lambda each: str(each.source)))


def _has_twin(member: Source, loose: list[Candidate]) -> bool:
    """Return whether one of the loose files has a zip member's name and starts with the same bytes."""
    named = (each.source for each in loose if each.source.path.name == member.path.name)
    return any(each.head(CHUNK) == member.head(CHUNK) for each in named)


def _recognised(sources: list[Source]) -> list[Candidate]:
    """Return the rasters among these files."""
    sources = [each for each in sources if not (is_side_file(each) or _NOT_HEIGHTS.search(each.member or ""))]
    return [Candidate(source, reader) for source in sources if (reader := _reader_of(source))]


def _likeliest(found: list[Candidate]) -> list[Candidate]:
    """Drop the images that lie beside better data as previews, and all zoom levels but the deepest."""
    images = [each for each in found if each.reader is Reader.PICTURE]
    zooms = {image: numbers[0] for image in images if (numbers := tile_numbers(image.source))}
    deepest = max(zooms.values(), default=None)
    return (
        [each for each in found if each.reader is Reader.GDAL]
        or [image for image, zoom in zooms.items() if zoom == deepest]
        or [each for each in found if each.reader is not Reader.PICTURE]
        or [image for image in images if image.source.head(4) == b"\x89PNG" or image.source.suffix == ".png"]
        or images
    )


def _best_of(found: list[Candidate], reading: Reading) -> dict[Source, Raster]:
    """Open the candidates, and drop photographs, shaded reliefs and copies in a second format."""
    rasters, refusals = {}, []
    for source, reader in found:
        try:
            rasters[source] = _north_up(_read_heights(source, reader, reading))
        except UnclearColours as refusal:
            if tile_numbers(source):
                raise
            refusals.append(refusal)
    if not rasters:
        raise refusals[0]
    best = max(map(_merit, rasters.values()))
    kept: dict[object, Source] = {}
    for source in sorted(rasters, key=lambda each: each.suffix not in (".tif", ".tiff", ".hgt", ".asc")):
        if _merit(rasters[source]) == best:
            place = source.member and source.file, source.path.with_suffix(""), rasters[source].shape
            kept.setdefault(place if source.suffix[1:2].isalpha() else source, source)
    chosen = set(kept.values())
    return {source: raster for source, raster in rasters.items() if source in chosen}


def _read_heights(source: Source, reader: Reader, reading: Reading) -> Raster:
    if reader is Reader.NUMPY:
        return read_npy(source, reading)
    if reader is Reader.RAW:
        return read_raw(source, reading)
    return as_heights(_OPENERS[reader](source), reading)


def _merit(raster: Raster) -> tuple[bool, bool]:
    """Return a sort key that ranks rasters by how likely they are to be the map that was meant."""
    return not raster.is_picture, raster.placement is not None


def _north_up(raster: Raster) -> Raster:
    """Flip a raster so that its first row is north and its first column west, or at least is not mirrored."""
    placement, (height, width) = raster.placement, raster.shape
    if not placement:
        return raster
    across, down = -1 if placement.a < 0 else 1, -1 if placement.e > 0 else 1
    if placement.b or placement.d:
        across, down = 1, -1 if placement.a * placement.e > placement.b * placement.d else 1
        note = (
            f"The grid is rotated on the map; its {'first' if down == 1 else 'last'} row is taken as north."
        )
        raster = replace(raster, assumed=[*raster.assumed, note])
        if down == 1:
            return raster

    def open_flipped() -> Rows:
        read = raster.open()
        if down == 1:
            return lambda rows: read(rows)[:, ::across]
        return lambda rows: read(slice(max(height - rows.stop, 0), height - rows.start))[::-1, ::across]

    flipped = placement.regridded(width * (across < 0), height * (down < 0), across, down)
    return replace(raster, open=open_flipped, placement=flipped)
