"""Keeps what has been made from downloads, so that a place that was seen once opens with no network."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from numpy.typing import NDArray

from terrain_demo.base.disk_cache import DiskCache
from terrain_demo.base.errors import UserError
from terrain_demo.download.services import Services, Urls
from terrain_demo.terrain.dem.placement import Placement, system

_INDEX = "index.json"
_ROOM_FOR_A_PLACE = 140 * 2**20  # bytes: its heights, cover and colour at their largest


class Credit(msgspec.Struct, frozen=True):
    """What a source asks to have said of it."""

    text: str  # in its own words
    brief: str  # for a picture that has no room for those
    notice: str = ""  # legal small print, for `info` only


NameKind = Literal["peak", "city", "town", "village", "water", "other"]


class Name(NamedTuple):
    """A named point in WGS84 degrees."""

    name: str
    kind: NameKind
    latitude: float
    longitude: float


class Layer(NamedTuple):
    """A raster to keep, with shape (bands, rows, columns), or only some credits or names."""

    samples: NDArray[Any] | None
    placement: Placement | None
    credits: tuple[Credit, ...]
    notes: tuple[str, ...] = ()  # sentences for `info`
    origin: str = ""  # a hash of what it was made from
    names: tuple[Name, ...] = ()


class Kept(NamedTuple):
    """A layer on disk, as a GeoTIFF if it has samples."""

    file: Path | None
    credits: tuple[Credit, ...]
    notes: tuple[str, ...]
    origin: str
    names: tuple[Name, ...]


class _Index(msgspec.Struct):
    """What lies beside an entry's GeoTIFF."""

    urls: Urls
    checksum: int | None
    credits: tuple[Credit, ...]
    notes: tuple[str, ...]
    origin: str
    names: tuple[Name, ...] = ()


class Store:
    """Layers by name and area. One from other addresses is not used, unless the service is "none"."""

    def __init__(self, services: Services) -> None:
        self._cache = DiskCache("places", services.cache_mb * 2**20 // 2, Path(__file__).parent)

    def find(self, name: str, area: object, urls: Urls) -> Kept | None:
        """Return a layer, or None if it is absent or damaged."""
        key = self._cache.key(name, area)
        file = self._cache.folder / key / f"{name}.tif"
        try:
            index = msgspec.json.decode(file.with_name(_INDEX).read_bytes(), type=_Index)
            if urls not in ((), index.urls) or (
                index.checksum is not None and index.checksum != _checksum(file)
            ):
                return None
        except (OSError, ValueError):
            return None
        self._cache.touch(key)
        return Kept(
            None if index.checksum is None else file, index.credits, index.notes, index.origin, index.names
        )

    def make_room(self) -> None:
        """Evict the places that have gone unused for longest, until one more fits."""
        self._writing(lambda: self._cache.make_room(_ROOM_FOR_A_PLACE))

    def keep(self, name: str, area: object, urls: Urls, layer: Layer) -> None:
        """Write a layer whole or not at all."""

        def write() -> None:
            key = self._cache.key(name, area)
            with self._cache.draft(key) as draft:
                draft.mkdir(parents=True)
                checksum = None
                if layer.samples is not None and layer.placement:
                    data = _geotiff(layer.samples, layer.placement)
                    (draft / f"{name}.tif").write_bytes(data)
                    checksum = zlib.crc32(data)
                index = _Index(urls, checksum, layer.credits, layer.notes, layer.origin, layer.names)
                (draft / _INDEX).write_bytes(msgspec.json.encode(index))
                if not self.find(name, area, urls):  # another program may be reading one that it just made
                    self._cache.remove(key)

        self._writing(write)

    def _writing(self, job: Callable[[], object]) -> None:
        try:
            job()
        except OSError as error:
            raise UserError(
                f"a download cannot be kept in {self._cache.folder}: {error.strerror}. "
                "Make room, or set XDG_CACHE_HOME to another folder."
            ) from error


def _geotiff(samples: NDArray[Any], placement: Placement) -> bytes:
    """Encode heights, one band of classes, or RGBA. Heights are not compressed, so that they open quickly."""
    from rasterio.io import MemoryFile
    from rasterio.transform import Affine

    count, height, width = samples.shape
    options: dict[str, object] = {"crs": system(placement.crs), "transform": Affine(*placement[:6])}
    if samples.dtype.kind != "f":
        options |= {"compress": "deflate", "zlevel": 1}
        options |= {"nodata": 0} if count == 1 else {"photometric": "RGB", "alpha": "YES", "predictor": 2}
    with MemoryFile() as memory:
        with memory.open("GTiff", width, height, count, dtype=samples.dtype.name, **options) as dataset:
            dataset.write(samples)
            dataset.set_band_unit(1, "metre" if samples.dtype.kind == "f" else "")
        return bytes(memory.read())


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while chunk := stream.read(2**20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
