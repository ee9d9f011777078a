"""Heights in an image: grey levels, Terrain-RGB or Terrarium."""

import math
import re

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats32
from terrain_demo.land.files import encodings
from terrain_demo.land.files.picture import Picture, open_picture
from terrain_demo.land.files.raster import Raster, Reading, Rows
from terrain_demo.land.files.side_files import read_aux
from terrain_demo.land.files.source import Source
from terrain_demo.land.placement import WEB_MERCATOR, Placement

_TILE_NAME = re.compile(r"(?<!\d)(\d\d?)[-_/. ]x?(\d+)[-_/. ]y?(\d+)(@\dx)?(\.[a-z]+)+$", re.IGNORECASE)
_EQUATOR = 2 * math.pi * 6378137
_USUAL_TILE_CELL = 30.0  # metres: that of the surveys behind most such tiles
_PIXELS_JUDGED = 2**21


class UnclearColours(UserError):
    """It may well be a picture."""


def read_image(source: Source, reading: Reading) -> Raster:
    picture = open_picture(source)
    encoding = _encoding(picture, reading.encoding)

    def open_rows() -> Rows:
        pixels = picture.open()

        def read(rows: slice) -> Floats32:
            channels, opacity = pixels(rows)
            samples = encodings.decoded(channels, encoding)
            if opacity is not None and (picture.declares_holes or encoding != "grey"):
                samples[opacity == 0] = np.nan
            return samples

        return read

    form = encodings.NAMES.get(encoding, f"{picture.bits}-bit {picture.kind}")
    raster = Raster(str(source), picture.shape, f"{picture.container}, {form}", open_rows)
    raster.placement = picture.placement
    if encoding == "grey":
        raster.white, raster.is_picture = picture.white, picture.bits <= 8
        if levels := read_aux(source).levels:
            raster.span = levels[0], levels[1] * picture.white
        return raster
    raster.placement, raster.usual_cell = picture.placement or _tile_placement(picture), _USUAL_TILE_CELL
    if reading.encoding == "auto":
        raster.assumed.append(f"Its colours are taken as {form} heights. ENCODING sets it.")
    if not raster.placement:
        raster.assumed.append("Name a tile by its zoom, x and y, like 11-385-803.png, for its true scale.")
    return raster


def tile_numbers(source: Source) -> tuple[int, int, int] | None:
    """Zoom, x and y, from a path such as 11/385/803.png or 11-385-803.png."""
    if match := _TILE_NAME.search(source.file.absolute().as_posix()):
        zoom, x, y = map(int, match.groups()[:3])
        if zoom <= 24 and max(x, y) < 2**zoom:
            return zoom, x, y
    return None


def _tile_placement(picture: Picture) -> Placement | None:
    numbers, side = tile_numbers(picture.source), picture.shape[0]
    if not numbers or side != picture.shape[1]:
        return None
    zoom, x, y = numbers
    border = {258: 1, 260: 2, 514: 1, 516: 2}.get(side, 0)  # some servers add their neighbours' pixels
    inner = side - 2 * border
    pixel = _EQUATOR / 2**zoom / inner
    world = Placement(pixel, 0, -_EQUATOR / 2, 0, -pixel, _EQUATOR / 2, WEB_MERCATOR)
    return world.regridded(x * inner - border, y * inner - border)


def _encoding(picture: Picture, setting: str) -> str:
    can_encode = picture.kind != "grey" and picture.bits == 8
    if setting in encodings.NAMES and not can_encode:
        raise UserError(
            f'{picture.source}: is {picture.bits}-bit {picture.kind}, and ENCODING "{setting}" '
            'needs 8-bit colour. Set ENCODING "auto".'
        )
    if setting != "auto":
        return setting
    if picture.kind == "grey":
        return "grey"
    channels, opacity = picture.open()(slice(0, _PIXELS_JUDGED // picture.shape[1]))
    pixels = channels[:, opacity > 0] if opacity is not None and opacity.any() else channels.reshape(3, -1)
    if encodings.is_near_grey(pixels, picture.white):
        return "grey"
    is_exact = can_encode and picture.container != "JPEG"
    if is_exact and (encoding := encodings.recognised(pixels, _tile_placement(picture) is not None)):
        return encoding
    raise UnclearColours(
        f"{picture.source}: is in colour, and does not clearly hold heights. Set ENCODING to "
        '"terrain-rgb", "terrarium" or "grey" (its brightness). To lay a picture over a map, use DRAPE.'
    )
