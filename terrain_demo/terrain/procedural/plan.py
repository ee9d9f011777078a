"""The description of a procedural land, as read from a world file.

A land's fingerprint hashes the repr of these classes, and is stored in users' files. Renaming a class or a
field, or adding a field, would part those files from their land.
"""

from dataclasses import dataclass

from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.cover import Climate

Place = tuple[float, float]  # metres east and north


@dataclass(frozen=True)
class Marker:
    """One feature of the land, such as a mountain or a river, at a point or along a line."""

    kind: str
    places: tuple[Place, ...]  # one for a round marker; more for one that follows a line
    radius: float  # metres; for a line, half its width
    height: float | None = None  # metres above the ground; for a plain, above zero
    depth: float = 0.0  # metres
    level: tuple[float, float] | None = None  # its water's height in metres, at the start and the end
    heading: float = 0.0  # degrees clockwise from north, for the strips of fields


@dataclass(frozen=True, eq=False)
class Region:
    """A user's heightmap, set into endless land and protected from noise and markers."""

    heights: Floats32  # metres, shape (rows, columns), first row north
    at: Place  # where its south-west sample stands
    cell: tuple[float, float]  # metres between samples, east and north
    blend: float  # metres outside its edge over which the land around blends into it


@dataclass(frozen=True)
class Plan:
    """All the parameters of a procedural land. Lengths are in metres."""

    seed: int
    height: float = 120.0  # the lowland's mean height
    hills: float = 40.0  # the amplitude of the lowland's noise
    mountains: float = 1900.0  # the height of the ranges that noise scatters
    clearing: float = 9000.0  # the radius round the origin that has no such ranges
    sea_level: float | None = None
    climate: Climate = Climate(tree_line=850.0, snow_line=1250.0)  # noqa: RUF009 (frozen)
    markers: tuple[Marker, ...] = ()
    regions: tuple[Region, ...] = ()
