"""Where a map lies on the Earth."""

from typing import Protocol

from terrain_demo.geometry import Floats


class Globe(Protocol):
    def to_map(self, latitude: Floats, longitude: Floats) -> tuple[Floats, Floats]:
        """From WGS84 degrees (n,) to x and y."""

    def to_degrees(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Latitude and longitude."""
