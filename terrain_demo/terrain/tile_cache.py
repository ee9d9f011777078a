"""Generated tiles, kept in the disk cache. Whatever goes wrong with it, the tile is generated again."""

from pathlib import Path

from terrain_demo.base.disk_cache import DiskCache, Fingerprinted
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import Land, TileKey
from terrain_demo.terrain.tiles import PackedTile, PageSource, Tile, TileOptions, generate, unpack


class TileCache:
    """Supplies the tiles of one land, to any thread. `fingerprint` is the hash of the land without edits."""

    def __init__(self, land: Land, fingerprint: str, options: TileOptions, max_bytes: int) -> None:
        self._land, self._options = Fingerprinted(land, fingerprint), options
        self._cache = DiskCache("tiles", max_bytes, Path(__file__).parent, max_bytes // 5, deflates=True)

    def tile(self, key: TileKey, edits: Edits = ()) -> tuple[Tile, PageSource]:
        """Return what `tiles.make_tile` would, reading it from the disk if it was generated before."""
        packed = PackedTile(*self._cache.call(_generate, self._land, edits, self._options, key))
        return unpack(self._land.value, key, packed)


def _generate(land: Fingerprinted[Land], edits: Edits, options: TileOptions, key: TileKey) -> PackedTile:
    return generate(EditedLand(land.value, edits), options, key)
