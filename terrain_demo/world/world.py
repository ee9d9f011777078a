"""A land, with what is known about it and the flights over it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from terrain_demo.land.elevation import read_elevation
from terrain_demo.land.endless import EndlessLand
from terrain_demo.land.ground import Land
from terrain_demo.land.heightmap import Heightmap
from terrain_demo.settings import DEFAULT_PATH, Settings
from terrain_demo.world.circuit import circuit
from terrain_demo.world.path import FlightPath
from terrain_demo.world.path_file import SHIPPED_PATHS, find_path, read_path

_SEED = 7


@dataclass(frozen=True)
class World:
    name: str
    land: Land
    facts: dict[str, Any]  # for `info`
    fingerprint: str  # the same for the same ground

    def path(self, name: str = DEFAULT_PATH, folder: Path = Path()) -> FlightPath:
        file = find_path(name, folder)
        if self.land.samples and file.samefile(SHIPPED_PATHS / DEFAULT_PATH):
            return circuit(self.land, self.land.samples)  # our own tour means nothing on a user's map
        return read_path(file)


def open_world(file: Path | None, settings: Settings) -> World:
    if file is None:
        land = EndlessLand(_SEED)
        facts = dict.fromkeys(("width", "height", "min", "max"), None) | {
            "nodata_count": 0,
            "cell_size": land.cell,
        }
        return World("the built-in land", land, {"format": "endless noise", **facts}, f"noise {_SEED}")
    read = read_elevation(file, settings.cell_size, settings.height_range, settings.height_scale)
    digest = hashlib.sha256(read.heights.data)
    digest.update(repr((read.heights.shape, read.cell)).encode())
    return World(
        file.name,
        Heightmap(read.heights, read.cell),
        {
            "format": read.format,
            "width": read.heights.shape[1],
            "height": read.heights.shape[0],
            "min": read.low,
            "max": read.high,
            "nodata_count": read.nodata_count,
            "cell_size": read.cell,
            "step": read.step,
            "assumed": read.assumed,
        },
        digest.hexdigest(),
    )
