"""Points of a world that have names, and reading those that a world file gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from terrain_demo.base.document import Value
from terrain_demo.base.geometry import WORLD_LIMIT, Floats
from terrain_demo.terrain.dem.globe import Globe
from terrain_demo.terrain.procedural.plan import Marker

Kind = Literal["place", "summit", "town", "water", "waypoint", "point"]
MAX_NAMED_PLACES = 2000
_FILE_KINDS: dict[str, Kind] = {"place": "place", "summit": "summit", "town": "town", "water": "water"}
_MARKER_KINDS: dict[str, Kind] = {"mountain": "summit", "hills": "summit", "lake": "water", "river": "water"}
_TOP_RADIUS = 0.4  # of a mountain's radius, within which its top is looked for


class Landmark(NamedTuple):
    """Something to label, at x and y in metres. Only a summit may have no name."""

    name: str
    kind: Kind
    x: float
    y: float
    lift: float = 0.0  # metres above the ground, such as a building's height
    leeway: float = 0.0  # metres within which a summit's highest point is looked for


@dataclass(frozen=True, eq=False)
class NamedPoints:
    """Any number of points to label, such as a vector layer's. Where they crowd, the first are shown."""

    names: Sequence[str]  # a point whose name is empty gets no label
    points: Floats  # x and y in metres, shape (n, 2)


class PlaceEntry(NamedTuple):
    """An entry of a world file's `places`, whose position may have to wait for the map."""

    value: Value
    name: str
    kind: Kind
    position: tuple[float, ...]  # x and y, or latitude and longitude
    is_in_degrees: bool

    @classmethod
    def read(cls, entry: Value) -> "PlaceEntry":
        if is_in_degrees := bool({"latitude", "longitude"} & entry.entries().keys()):
            fields = entry.fields(["name", "latitude", "longitude"], ["kind"])
            position = [fields["latitude"].number(-90, 90), fields["longitude"].number(-360, 360)]
        else:
            fields = entry.fields(["name", "at"], ["kind", "latitude", "longitude"])
            position = list(fields["at"].numbers(2, -WORLD_LIMIT, WORLD_LIMIT))
        kind = _FILE_KINDS[fields["kind"].choice(_FILE_KINDS)] if "kind" in fields else "place"
        return cls(entry, fields["name"].text(), kind, tuple(position), is_in_degrees)

    def landmark(self, globe: Globe | None, corners: Floats | None) -> Landmark:
        """Put it on a land. `corners` are a map's south-west and north-east ones."""
        at = np.array(self.position)
        if self.is_in_degrees:
            if globe is None:
                raise self.value.error("this land has no place on the globe. Give `at: [x, y]` in metres.")
            at = np.ravel(globe.to_map(at[:1], at[1:]))
        if corners is not None and not ((corners[0] <= at) & (at <= corners[1])).all():
            raise self.value.error(f"{self.name:.60} is not on the map.")
        return Landmark(self.name, self.kind, float(at[0]), float(at[1]))


def marker_landmark(name: str, marker: Marker) -> Landmark:
    """Return the label of a marker: at its middle, halfway along its line, or on a mountain's top."""
    count, kind = len(marker.places), _MARKER_KINDS.get(marker.kind, "place")
    x, y = np.mean([marker.places[(count - 1) // 2], marker.places[count // 2]], axis=0).tolist()
    return Landmark(name, kind, x, y, leeway=_TOP_RADIUS * marker.radius)
