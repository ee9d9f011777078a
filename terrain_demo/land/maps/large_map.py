"""A land whose samples stay on disk."""

from terrain_demo.geometry import Floats32
from terrain_demo.land.cover import Climate
from terrain_demo.land.ground import Survey, TileKey
from terrain_demo.land.heightmap import Heightmap, Paint
from terrain_demo.land.maps.pyramid import Pyramid
from terrain_demo.land.maps.water import Water


class LargeMap(Heightmap):
    """A heightmap in the disk cache, with each tile's bounds and error worked out in advance."""

    def __init__(
        self,
        bed: Pyramid,
        cell: tuple[float, float],
        climate: Climate,
        water: Water,
        paint: Paint | None,
        surveys: list[Floats32],
    ) -> None:
        super().__init__(bed, cell, climate, water, paint)
        self._surveys = surveys

    def survey(self, key: TileKey, heights: Floats32) -> Survey:
        low, high, error = self._surveys[key.level - 1][key.row, key.column].tolist()
        return Survey(low, high, error, error)
