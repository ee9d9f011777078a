"""A user's elevation files, opened as a land."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from terrain_demo.land.elevation import read_elevation
from terrain_demo.land.globe import Globe
from terrain_demo.land.ground import Land
from terrain_demo.land.heightmap import Heightmap
from terrain_demo.settings import Settings


@dataclass(frozen=True)
class ImportedMap:
    land: Land
    name: str
    fingerprint: str  # the same for the same ground, on any machine
    facts: dict[str, Any]  # for `info`
    sources: list[Path]  # all that it was read from
    globe: Globe | None


def import_map(files: list[Path], settings: Settings) -> ImportedMap:
    (file,) = files
    read = read_elevation(file, settings.cell_size, settings.height_range, settings.height_scale)
    facts = {
        "format": read.format,
        "width": read.heights.shape[1],
        "height": read.heights.shape[0],
        "min": read.low,
        "max": read.high,
        "nodata_count": read.nodata_count,
        "cell_size": read.cell,
        "step": read.step,
        "assumed": read.assumed,
    }
    digest = hashlib.sha256(read.heights.data)
    digest.update(repr((read.heights.shape, read.cell)).encode())
    return ImportedMap(Heightmap(read.heights, read.cell), file.name, digest.hexdigest(), facts, [file], None)
