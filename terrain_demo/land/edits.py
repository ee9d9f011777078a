"""Changes to the ground, each a few numbers. A land is its own heights with these applied in order."""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.geometry import WORLD_LIMIT, Floats

# What each kind's amount is. A scorch is a mark on a wall, and changes no height.
AMOUNTS = {"crater": "DEPTH", "raise": "HEIGHT", "flatten": "HEIGHT", "scorch": "HEIGHT"}
MOST_EDITS = 10_000
LEAST_RADIUS, MOST_RADIUS, MOST_AMOUNT = 0.1, 100_000.0, 1e6
REACH = 2.0  # radii, beyond which an edit changes nothing
_RIM_HEIGHT, _RIM_WIDTH = 0.22, 0.55  # of the depth, and of the radius
_TERRACE_EDGE = 0.8  # radii over which flattened ground blends back


class Edit(NamedTuple):
    kind: str
    x: float
    y: float
    radius: float
    amount: float

    @property
    def relief(self) -> float:
        """About how far it moves the ground."""
        return {"flatten": self.radius / 2, "scorch": 0.0}.get(self.kind, abs(self.amount))

    def applied(self, heights: Floats, distances: Floats) -> Floats:
        """`distances` are from its middle, in radii."""
        if self.kind == "flatten":
            return np.asarray(heights + (self.amount - heights) * flatness(distances))
        inside = np.maximum(1 - distances**2, 0)
        if self.kind == "raise":
            return np.asarray(heights + self.amount * inside**2)
        rim = np.maximum(1 - ((distances - 1) / _RIM_WIDTH) ** 2, 0) ** 2
        return np.asarray(heights + self.amount * (_RIM_HEIGHT * rim - inside**1.5))

    def missed_by(self, spacing: float) -> float:
        """The most of each metre of its relief that samples so far apart can miss, from its curvature."""
        return min(1.25, 3 * (spacing / self.radius) ** 2)


Edits = tuple[Edit, ...]


def flatness(distances: Floats) -> Floats:
    outside = np.clip((distances - 1) / _TERRACE_EDGE, 0, 1)
    return np.asarray(1 - outside**2 * (3 - 2 * outside))


def checked_edit(kind: str, x: float, y: float, radius: float, amount: float) -> Edit:
    """To the millimetre, so that it is the same after being written to a file or sent."""
    least = 0 if kind == "crater" else -MOST_AMOUNT
    for name, value, low, high in (
        ("X", x, -WORLD_LIMIT, WORLD_LIMIT),
        ("Y", y, -WORLD_LIMIT, WORLD_LIMIT),
        ("RADIUS", radius, LEAST_RADIUS, MOST_RADIUS),
        (AMOUNTS[kind], amount, least, MOST_AMOUNT),
    ):
        if not (math.isfinite(value) and low <= value <= high):
            raise UserError(f"a {kind}'s {name} must be from {low:.10g} to {high:.10g}, not {value:.10g}.")
    return Edit(kind, *(round(float(value), 3) + 0.0 for value in (x, y, radius, amount)))


class EditIndex:
    """The edits that change the ground, with a box round each."""

    def __init__(self, edits: Edits, throw: tuple[float, float] = (0.0, 0.0)) -> None:
        """`throw` stretches each box, by so many metres for each metre of relief: room for its shadow."""
        self.edits = tuple(edit for edit in edits if edit.kind != "scorch")
        x, y, radius, relief = np.reshape([(*each[1:4], each.relief) for each in self.edits], (-1, 4)).T
        middles, shadows = np.array([x, y]), np.outer(throw, relief)
        self.low = middles - REACH * radius + np.minimum(shadows, 0)
        self.high = middles + REACH * radius + np.maximum(shadows, 0)

    def within(self, low: Floats, high: Floats) -> Edits:
        """Those whose boxes meet this one, in their order."""
        meets = ((self.low <= high[:, None]) & (self.high >= low[:, None])).all(axis=0)
        return tuple(self.edits[index] for index in np.flatnonzero(meets).tolist())
