"""A land whose samples stay on disk."""

from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.cover import Climate
from terrain_demo.terrain.dem.pyramid import Pyramid
from terrain_demo.terrain.dem.water import Water
from terrain_demo.terrain.heightfield import TileBounds, TileKey
from terrain_demo.terrain.heightmap import Heightmap, Paint


class LargeMap(Heightmap):
    """A heightmap in the disk cache, with each tile's bounds and error worked out in advance."""

    def __init__(
        self,
        bed: Pyramid,
        cell: tuple[float, float],
        climate: Climate,
        water: Water,
        paint: Paint | None,
        bounds_tables: list[Floats32],
    ) -> None:
        super().__init__(bed, cell, climate, water, paint)
        self._bounds_tables = bounds_tables

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        low, high, error = self._bounds_tables[key.level - 1][key.row, key.column].tolist()
        return TileBounds(low, high, error, error)
