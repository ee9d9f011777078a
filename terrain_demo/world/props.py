"""Models standing on the land."""

import math
from dataclasses import dataclass, replace

import numpy as np

from terrain_demo.assets.models.model import Part
from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.heightfield import Land, height_at
from terrain_demo.terrain.procedural.plan import Marker, Place
from terrain_demo.world.lamps import Lamp


@dataclass(frozen=True)
class Prop:
    """A model placed in the world.

    Its parts are already turned and scaled, and their positions are float32 metres from `origin`.
    """

    parts: tuple[Part, ...]
    origin: Floats
    low: Floats  # the corners of its bounding box, in the world
    high: Floats
    lamps: tuple[Lamp, ...] = ()
    is_closed: bool = False  # no back face can be seen. That is known only of our own models

    def top(self, land: Land) -> tuple[float, float, float]:
        """Return x and y of its highest part, and the metres from the ground there to its top."""
        points = np.concatenate([part.positions for part in self.parts]) + self.origin
        highest = points[points[:, 2] >= self.high[2] - 0.01 * (self.high[2] - self.low[2])]
        x, y = highest[:, :2].mean(axis=0).tolist()
        return x, y, max(float(self.high[2] - height_at(land, x, y)), 0.0)


@dataclass(frozen=True)
class Placement:
    """Where a world file puts a model. The middle of its footprint stands at `at`."""

    parts: tuple[Part, ...]
    at: Place
    height: float | None  # of its foot, in metres; None seats it on the ground
    heading: float  # degrees clockwise
    scale: float
    has_foundation: bool  # the model's zero is ground level, and what lies below is foundation
    lamps: tuple[Lamp, ...] = ()  # measured from its foot, before it is turned and scaled

    def _points(self) -> Floats:
        """Return all the model's vertices in its own units, shape (n, 3)."""
        return np.concatenate([part.positions for part in self.parts], dtype=np.float64)

    def _foot(self, points: Floats) -> Floats:
        """Return the point of the model that stands at `at`: the middle of its base, or its zero."""
        if self.has_foundation:
            return np.zeros(3)
        return np.append((points.min(axis=0) + points.max(axis=0))[:2] / 2, points[:, 2].min())

    def yard(self) -> list[Marker]:
        """Return the marker that levels the ground under the model, or none if its height is given."""
        # The radius is part of the land's fingerprint, which stored edits hold, so this rounding must stay.
        points = self._points().astype(np.float32).astype(np.float64)
        radius = self.scale * float(np.hypot(*(points - self._foot(points))[:, :2].T).max())
        return [Marker("yard", (self.at,), radius + 3)] if self.height is None else []

    def prop(self, land: Land) -> Prop:
        """Centre, turn and scale the model, and stand it on the land."""
        cos, sin = math.cos(math.radians(self.heading)), math.sin(math.radians(self.heading))
        turn, foot = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]), self._foot(self._points())
        parts = tuple(
            replace(
                part,
                positions=((part.positions - foot) @ turn * self.scale).astype(np.float32),
                normals=(part.normals @ turn).astype(np.float32),
            )
            for part in self.parts
        )
        origin = np.array(
            [*self.at, float(height_at(land, *self.at)) if self.height is None else self.height]
        )
        points = np.concatenate([part.positions for part in parts])
        lamps = tuple(
            replace(
                each,
                at=tuple((origin + each.at @ turn * self.scale).tolist()),
                radius=each.radius * self.scale,
            )
            for each in self.lamps
        )
        return Prop(
            parts,
            origin,
            origin + points.min(axis=0),
            origin + points.max(axis=0),
            lamps,
            self.has_foundation,
        )
