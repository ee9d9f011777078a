"""Interprets a file's bands as heights: measured values, grey levels, Terrain-RGB or Terrarium."""

import re

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Bools, Floats32
from terrain_demo.terrain.dem.ellipsoid import EQUATOR
from terrain_demo.terrain.dem.formats import encodings
from terrain_demo.terrain.dem.formats.bands import PICTURE_FORMATS, Bands, Metadata, Strip
from terrain_demo.terrain.dem.formats.raster import Raster, Reading, Rows, with_holes_as_nan
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.terrain.dem.placement import WEB_MERCATOR, Placement, system

_TILE_NAME = re.compile(r"(?<!\d)(\d\d?)[-_/. ]x?(\d+)[-_/. ]y?(\d+)(@\dx)?(\.[a-z]+)+$", re.IGNORECASE)
_USUAL_TILE_CELL = 30.0  # metres: that of the surveys behind most such tiles
_PIXELS_JUDGED = 2**21
TAKEN_AS_METRES = "Heights are taken as metres. If they are feet, set HEIGHT_SCALE 0.3048."


class UnclearColours(UserError):
    """A colour image that does not clearly hold heights. In a folder it is taken for a preview."""


def as_heights(bands: Bands, reading: Reading) -> Raster:
    """Return the bands as an image's levels or as measured heights, going by their format and type."""
    is_colour = bands.dtype == np.uint8 and bands.kind == "colour"
    is_plain = bands.dtype in (np.uint8, np.uint16) and not bands.metadata.is_georeferenced
    if bands.format in PICTURE_FORMATS or is_colour or (is_plain and not bands.metadata.unit):
        return _from_image(bands, reading)
    return _from_values(bands)


def as_levels(bands: Bands, description: str, encoding: str = "grey") -> Raster:
    """Return the bands as grey levels, or decode them into metres."""
    metadata = bands.metadata
    # A plain heightmap's alpha often holds something else, such as a texture's weight.
    uses_alpha = encoding != "grey" or metadata.is_georeferenced

    def open_rows() -> Rows:
        read_strip = bands.open()

        def read(rows: slice) -> Floats32:
            strip = read_strip(rows)
            samples = encodings.decoded(bands.colours(strip), encoding)
            if (holes := _holes(strip, uses_alpha)) is not None:
                samples[holes] = np.nan
            return samples

        return read

    raster = Raster(str(bands.source), bands.shape, description, open_rows, placement=metadata.placement)
    raster.assumed += metadata.notes
    if encoding == "grey":
        raster.white, raster.is_picture = bands.white, bands.bits <= 8
        if metadata.has_scale:
            unit = (metadata.unit or 1.0) * (-1 if metadata.is_depth else 1)
            raster.span = metadata.offsets[0] * unit, metadata.scales[0] * unit * bands.white
    return raster


def _from_image(bands: Bands, reading: Reading) -> Raster:
    encoding = _encoding(bands, reading.encoding)
    form = encodings.NAMES.get(encoding, f"{bands.bits}-bit {bands.kind}")
    raster = as_levels(bands, f"{bands.format}, {form}", encoding)
    if encoding == "grey":
        return raster
    raster.placement, raster.usual_cell = raster.placement or _tile_placement(bands), _USUAL_TILE_CELL
    if reading.encoding == "auto":
        raster.assumed.append(f"Its colours are taken as {form} heights. ENCODING sets it.")
    if not raster.placement:
        raster.assumed.append("Name a tile by its zoom, x and y, like 11-385-803.png, for its true scale.")
    return raster


def _from_values(bands: Bands) -> Raster:
    """Return the first band as measured heights in metres, with its scale, offset and unit applied."""
    metadata, markers = bands.metadata, set[float]()
    unit, assumed = _metres_per_unit(metadata)
    scale, offset = metadata.scales[0] * unit, metadata.offsets[0] * unit

    def open_rows() -> Rows:
        read_strip = bands.open()

        def read(rows: slice) -> Floats32:
            strip = read_strip(rows)
            holes = _holes(strip, True)
            # Declared holes are blanked first, so that they are not reported as undeclared.
            stored = strip.channels[0] if holes is None else np.where(holes, 0, strip.channels[0])
            heights = with_holes_as_nan(stored, markers)
            if holes is not None:
                heights[holes] = np.nan
            with np.errstate(over="ignore", invalid="ignore"):
                heights *= scale
                heights += offset
            return heights

        return read

    if metadata.is_depth:
        assumed.append("The file holds depths, positive downwards, so their sign is changed.")
    if bands.band_count > 1:
        assumed.append(f"The first of the file's {bands.band_count} bands is taken as the heights.")
    name = "GeoTIFF" if bands.format == "TIFF" and metadata.is_georeferenced else bands.format
    is_float = bands.dtype.kind == "f"
    is_from_editor = not metadata.is_georeferenced or bands.format in ("EXR", "headerless")
    return Raster(
        str(bands.source),
        bands.shape,
        f"{name}, {bands.dtype.name}",
        open_rows,
        placement=metadata.placement,
        is_picture=bands.dtype == np.uint8 or bands.band_count >= 3,
        has_level_lakes=bands.format == "SRTM",
        may_be_normalised=is_float and is_from_editor and not (metadata.unit or metadata.has_scale),
        is_float=is_float,
        scaling=(scale, offset),
        markers=markers,
        assumed=[*assumed, *metadata.notes],
    )


def _metres_per_unit(metadata: Metadata) -> tuple[float, list[str]]:
    """Return the metres of height in one unit of value, negative for depths, and what was assumed."""
    sign = -1 if metadata.is_depth else 1
    if metadata.unit:
        return sign * metadata.unit, []
    crs = system(metadata.placement.crs) if metadata.placement and metadata.placement.crs else None
    if crs and crs.is_projected and round(crs.units_factor[1], 4) == 0.3048:
        note = "Heights are taken as feet, like its spacing. If they are metres, set HEIGHT_SCALE 3.2808."
        return sign * crs.units_factor[1], [note]
    return sign, [TAKEN_AS_METRES]


def _holes(strip: Strip, uses_alpha: bool) -> Bools | None:
    """Return where a strip has no data, shape (rows, columns), or None if it declares no holes."""
    holes = None if strip.valid is None else ~strip.valid
    if uses_alpha and strip.alpha is not None:
        holes = strip.alpha == 0 if holes is None else holes | (strip.alpha == 0)
    return holes


def tile_numbers(source: Source) -> tuple[int, int, int] | None:
    """Return the zoom, x and y in a path such as 11/385/803.png or 11-385-803.png."""
    if match := _TILE_NAME.search((source.path if source.member else source.file.absolute()).as_posix()):
        zoom, x, y = map(int, match.groups()[:3])
        if zoom <= 24 and max(x, y) < 2**zoom:
            return zoom, x, y
    return None


def _tile_placement(bands: Bands) -> Placement | None:
    """Return where a web map tile lies, going by its name."""
    numbers, side = tile_numbers(bands.source), bands.shape[0]
    if not numbers or side != bands.shape[1]:
        return None
    zoom, x, y = numbers
    border = {258: 1, 260: 2, 514: 1, 516: 2}.get(side, 0)  # some servers add their neighbours' pixels
    inner = side - 2 * border
    pixel = EQUATOR / 2**zoom / inner
    world = Placement(pixel, 0, -EQUATOR / 2, 0, -pixel, EQUATOR / 2, WEB_MERCATOR)
    return world.regridded(x * inner - border, y * inner - border)


def _encoding(bands: Bands, setting: str) -> str:
    """Return how an image holds its heights: the ENCODING setting, or else what its colours suggest."""
    can_encode = bands.kind != "grey" and bands.bits == 8
    if setting in encodings.NAMES and not can_encode:
        raise UserError(
            f'{bands.source}: is {bands.bits}-bit {bands.kind}, and ENCODING "{setting}" '
            'needs 8-bit colour. Set ENCODING "auto".'
        )
    if setting != "auto":
        return setting
    if bands.kind == "grey":
        return "grey"
    strip = bands.open()(slice(0, _PIXELS_JUDGED // bands.shape[1]))
    channels, holes = bands.colours(strip), _holes(strip, True)
    pixels = channels.reshape(3, -1) if holes is None or holes.all() else channels[:, ~holes]
    if encodings.is_near_grey(pixels, bands.white):
        return "grey"
    is_exact = can_encode and bands.format != "JPEG"
    if is_exact and (encoding := encodings.recognised(pixels, _tile_placement(bands) is not None)):
        return encoding
    raise UnclearColours(
        f"{bands.source}: is in colour, and does not clearly hold heights. Set ENCODING to "
        '"terrain-rgb", "terrarium" or "grey" (its brightness). To lay a picture over a map, use DRAPE.'
    )
