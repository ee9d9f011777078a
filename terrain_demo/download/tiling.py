"""The XYZ tiling of web maps: which tiles cover an area, and where they lie in Web Mercator's metres."""

import math
from typing import NamedTuple

from terrain_demo.download.place import Box
from terrain_demo.terrain.dem.ellipsoid import EQUATOR
from terrain_demo.terrain.dem.placement import WEB_MERCATOR, Placement

MAX_ZOOM = 17


class Tile(NamedTuple):
    """A tile. There are 2 ** zoom of them each way, counted from the north-west."""

    zoom: int
    x: int
    y: int

    @property
    def parent(self) -> "Tile | None":
        return Tile(self.zoom - 1, self.x // 2, self.y // 2) if self.zoom else None


class TileRange(NamedTuple):
    """A rectangle of tiles. Its columns run on past the date line."""

    zoom: int
    columns: range
    rows: range

    @classmethod
    def over(cls, box: Box, zoom: int) -> "TileRange":
        count = 2**zoom
        west, east = (math.floor((each + 180) / 360 * count) for each in (box.west, box.east))
        north, south = (
            min(
                max(math.floor((1 - math.asinh(math.tan(math.radians(each))) / math.pi) / 2 * count), 0),
                count - 1,
            )
            for each in (box.north, box.south)
        )
        return cls(zoom, range(west, east + 1), range(north, south + 1))

    @classmethod
    def finest(cls, box: Box, max_tiles: float, max_zoom: int = MAX_ZOOM) -> "TileRange":
        """Return the finest tiles over an area of which there are no more than `max_tiles`."""
        ranges = (cls.over(box, zoom) for zoom in range(max_zoom, -1, -1))
        return next(each for each in ranges if each.size <= max_tiles or each.zoom == 0)

    @property
    def size(self) -> int:
        return len(self.columns) * len(self.rows)

    def tiles(self) -> list[Tile]:
        """Return the tiles row by row."""
        return [Tile(self.zoom, x % 2**self.zoom, y) for y in self.rows for x in self.columns]

    def placement(self, tile_pixels: int, meridian: float) -> Placement:
        """Place the tiles' pixels on an Earth that is turned to bring this longitude to 0."""
        tile = EQUATOR / 2**self.zoom
        west = self.columns.start * tile - EQUATOR * (0.5 + meridian / 360)
        north = EQUATOR / 2 - self.rows.start * tile
        return Placement(tile / tile_pixels, 0, west, 0, -tile / tile_pixels, north, WEB_MERCATOR)
