"""Terrain edits: radial brushes that dig, raise or flatten the ground.

Edits are never baked into a land. They are kept as a list, and applied in order to its heights.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import WORLD_LIMIT, Floats

# The name of each kind's amount, for messages. A scorch is a mark on a wall, and changes no height.
AMOUNTS = {"crater": "DEPTH", "raise": "HEIGHT", "flatten": "HEIGHT", "scorch": "HEIGHT"}
MAX_EDITS = 10_000
MIN_RADIUS, MAX_RADIUS, MAX_AMOUNT = 0.1, 100_000.0, 1e6  # metres
EDIT_EXTENT = 2.0  # radii, beyond which an edit changes nothing
_RIM_HEIGHT, _RIM_WIDTH = 0.22, 0.55  # fractions of a crater's depth and of its radius
_TERRACE_EDGE = 0.8  # radii over which flattened ground blends back


class Edit(NamedTuple):
    """One use of a brush, centred on (x, y). `kind` is a key of AMOUNTS, and the rest are in metres."""

    kind: str
    x: float
    y: float
    radius: float
    amount: float

    @property
    def relief(self) -> float:
        """The approximate height in metres by which the edit moves the ground."""
        return {"flatten": self.radius / 2, "scorch": 0.0}.get(self.kind, abs(self.amount))

    def applied(self, heights: Floats, distances: Floats) -> Floats:
        """Return the heights (n,) after this edit. `distances` (n,) are from its centre, in radii."""
        if self.kind == "flatten":
            return np.asarray(heights + (self.amount - heights) * flatness(distances))
        inside = np.maximum(1 - distances**2, 0)
        if self.kind == "raise":
            return np.asarray(heights + self.amount * inside**2)
        rim = np.maximum(1 - ((distances - 1) / _RIM_WIDTH) ** 2, 0) ** 2
        return np.asarray(heights + self.amount * (_RIM_HEIGHT * rim - inside**1.5))

    def sampling_error(self, spacing: float) -> float:
        """Bound the error of sampling the edit `spacing` metres apart, as a fraction of its relief.

        Linear interpolation errs in proportion to the curvature and to the square of the spacing.
        """
        return min(1.25, 3 * (spacing / self.radius) ** 2)


Edits = tuple[Edit, ...]


def flatness(distances: Floats) -> Floats:
    """Return the flatten brush's weight at distances in radii: 1 within the radius, and then fading to 0."""
    outside = np.clip((distances - 1) / _TERRACE_EDGE, 0, 1)
    return np.asarray(1 - outside**2 * (3 - 2 * outside))


def checked_edit(kind: str, x: float, y: float, radius: float, amount: float) -> Edit:
    """Return an edit from a user's numbers, or raise UserError if one is out of range.

    They are rounded to the millimetre, so that the edit is the same after it is saved or sent.
    """
    min_amount = 0 if kind == "crater" else -MAX_AMOUNT
    for name, value, low, high in (
        ("X", x, -WORLD_LIMIT, WORLD_LIMIT),
        ("Y", y, -WORLD_LIMIT, WORLD_LIMIT),
        ("RADIUS", radius, MIN_RADIUS, MAX_RADIUS),
        (AMOUNTS[kind], amount, min_amount, MAX_AMOUNT),
    ):
        if not (math.isfinite(value) and low <= value <= high):
            raise UserError(f"a {kind}'s {name} must be from {low:.10g} to {high:.10g}, not {value:.10g}.")
    return Edit(kind, *(round(float(value), 3) + 0.0 for value in (x, y, radius, amount)))


class EditIndex:
    """The edits that change heights, with their bounding boxes `low` and `high`, each of shape (2, n)."""

    def __init__(self, edits: Edits, shadow_offset: tuple[float, float] = (0.0, 0.0)) -> None:
        """`shadow_offset` (x, y) stretches each box to hold its shadow, in metres per metre of relief."""
        self.edits = tuple(edit for edit in edits if edit.kind != "scorch")
        x, y, radius, relief = np.reshape(
            [(each.x, each.y, each.radius, each.relief) for each in self.edits], (-1, 4)
        ).T
        middles, shadows = np.array([x, y]), np.outer(shadow_offset, relief)
        self.low = middles - EDIT_EXTENT * radius + np.minimum(shadows, 0)
        self.high = middles + EDIT_EXTENT * radius + np.maximum(shadows, 0)

    def within(self, low: Floats, high: Floats) -> Edits:
        """Return, in order, the edits whose boxes overlap the box with these corners (x, y)."""
        meets = ((self.low <= high[:, None]) & (self.high >= low[:, None])).all(axis=0)
        return tuple(self.edits[index] for index in np.flatnonzero(meets).tolist())
