"""Opens elevation files and arrays as heights in metres. Large files go into the disk cache."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import DTypeLike

from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem import cache
from terrain_demo.terrain.dem.coast import Coast
from terrain_demo.terrain.dem.formats.formats import candidates, files_behind, open_raster
from terrain_demo.terrain.dem.formats.numpy_file import HeightArray
from terrain_demo.terrain.dem.formats.raster import Raster, Reading, check_size
from terrain_demo.terrain.dem.placement import Placement
from terrain_demo.terrain.dem.prepare import Findings, level_water, prepare
from terrain_demo.terrain.dem.pyramid import Pyramid, add_levels, levels_of
from terrain_demo.terrain.dem.raster_buffer import NewBuffer, RasterBuffer, in_memory

WHOLE_SIDE_LIMIT = 8193  # samples a side, for `read_elevation`
_CACHE_BYTES_A_SAMPLE = 7  # heights and water, with their coarser levels


@dataclass(frozen=True)
class Elevation(Findings):
    """A whole map as one array."""

    heights: Floats32  # metres, first row north, C-contiguous, no NaN


class OpenMap(NamedTuple):
    """A map of any size, ready to be sampled."""

    findings: Findings
    bed: Pyramid
    level_water: Pyramid | None
    holes: RasterBuffer | None  # the bits of a HoleMask
    files: list[Path]  # all that it depends on
    is_large: bool


def read_elevation(
    file: Path,
    cell_size: float | None = None,
    height_range: float | None = None,
    height_scale: float = 1.0,
    **more: Any,
) -> Elevation:
    """Read a map into one array. The arguments after `file` are the fields of Reading."""
    reading = Reading(cell_size, height_range, height_scale, **more)
    raster = open_raster({file: candidates(file)}, reading)
    check_size(raster.name, raster.shape[1], raster.shape[0], WHOLE_SIDE_LIMIT)
    findings, heights, _ = prepare(raster, reading, in_memory)
    return Elevation(**vars(findings), heights=heights[:])


def open_map(paths: list[Path], reading: Reading) -> OpenMap:
    """Open the one map that these files, zips or folders make."""
    found = {path: candidates(path) for path in paths}
    files = files_behind([each for some in found.values() for each in some])
    key = cache.key_of(files, reading)
    if not (entry := cache.find(key)):
        raster = open_raster(found, reading)
        count = raster.shape[0] * raster.shape[1]
        if count <= cache.MAX_IN_MEMORY:
            return _open_in_memory(raster, reading, files)

        def make(new: NewBuffer) -> dict[str, Any]:
            findings, heights, _ = prepare(raster, reading, new)
            add_levels("heights", heights, new)
            if (depths := level_water(findings, heights, new)) is not None:
                add_levels("depths", depths, new)
            return vars(findings)

        entry = cache.build(key, raster.name, count * _CACHE_BYTES_A_SAMPLE, make)
    bed, water = (levels_of(name, entry.buffers) for name in ("heights", "depths"))
    return OpenMap(
        _from_json(entry.about),
        Pyramid(bed),
        Pyramid(water) if water else None,
        entry.buffers.get("holes"),
        files,
        True,
    )


def open_array(array: HeightArray, reading: Reading) -> OpenMap:
    """Open an array as a map. It stays in memory, whatever its size."""
    return _open_in_memory(array.raster(), reading, [])


def _open_in_memory(raster: Raster, reading: Reading, files: list[Path]) -> OpenMap:
    findings, heights, holes = prepare(raster, reading, in_memory)
    depths = level_water(findings, heights, in_memory)
    is_large = raster.shape[0] * raster.shape[1] > cache.MAX_IN_MEMORY

    def pyramid(finest: RasterBuffer) -> Pyramid:
        levels = [finest]

        def new_level(name: str | None, shape: tuple[int, ...], dtype: DTypeLike) -> RasterBuffer:
            levels.append(in_memory(name, shape, dtype))
            return levels[-1]

        if is_large:
            add_levels("level", finest, new_level)
        return Pyramid(levels)

    return OpenMap(
        findings, pyramid(heights), None if depths is None else pyramid(depths), holes, files, is_large
    )


def _from_json(about: dict[str, Any]) -> Findings:
    about["cell"], about["coast"] = tuple(about["cell"]), Coast(*about["coast"])
    about["placement"] = about["placement"] and Placement(*about["placement"])
    return Findings(**about)
