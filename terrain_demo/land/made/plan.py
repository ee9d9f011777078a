"""What a world file says about its land."""

from dataclasses import dataclass

from terrain_demo.geometry import Floats32
from terrain_demo.land.cover import Climate

Place = tuple[float, float]


@dataclass(frozen=True)
class Marker:
    kind: str
    places: tuple[Place, ...]  # one for a round marker; more for one that follows a line
    radius: float  # half the width of a line
    height: float | None = None
    depth: float = 0.0
    level: tuple[float, float] | None = None  # of its water, at the start and the end
    heading: float = 0.0


@dataclass(frozen=True, eq=False)
class Region:
    heights: Floats32  # first row north
    at: Place
    cell: tuple[float, float]
    blend: float


@dataclass(frozen=True)
class Plan:
    seed: int
    height: float = 120.0  # of the lowland
    hills: float = 40.0  # metres that it rolls up and down
    mountains: float = 1900.0  # height of the ranges that noise scatters
    clearing: float = 9000.0  # those keep this far from the origin
    sea_level: float | None = None
    climate: Climate = Climate(tree_line=850.0, snow_line=1250.0)  # noqa: RUF009 (frozen)
    markers: tuple[Marker, ...] = ()
    regions: tuple[Region, ...] = ()
