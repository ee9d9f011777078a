"""Terrain edits: radial brushes that dig, raise or flatten the ground.

Edits are never baked into a land. They are kept as a list, and applied in order to its heights.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import WORLD_LIMIT, Floats, Ints
from terrain_demo.base.journal import common_prefix

# The name of each kind's amount, for messages. A scorch is a mark on a wall, and changes no height.
AMOUNTS = {"crater": "DEPTH", "raise": "HEIGHT", "flatten": "HEIGHT", "scorch": "HEIGHT"}
MAX_EDITS = 10_000
MIN_RADIUS, MAX_RADIUS, MAX_AMOUNT = 0.1, 100_000.0, 1e6  # metres
EDIT_EXTENT = 2.0  # radii, beyond which an edit changes nothing
# An edit that changes heights, as kernels take it. `brushes.py` gives each kind its shape.
CRATER, RAISE, FLATTEN = range(3)
_KINDS = {"crater": CRATER, "raise": RAISE, "flatten": FLATTEN}
BRUSH = np.dtype([("kind", "i8"), ("x", "f8"), ("y", "f8"), ("radius", "f8"), ("amount", "f8")], align=True)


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

    def sampling_error(self, spacing: float) -> float:
        """Bound the error of sampling the edit `spacing` metres apart, as a fraction of its relief."""
        return float(sampling_error(self.radius, spacing))


Edits = tuple[Edit, ...]


def sampling_error(radius: Floats | float, spacing: float) -> Floats:
    """Bound the error of sampling edits of some radii `spacing` metres apart, as a fraction of their relief.

    Linear interpolation errs in proportion to the curvature and to the square of the spacing.
    """
    return np.asarray(np.minimum(1.25, 3 * (spacing / radius) ** 2))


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


def changed_edits(old: Edits, new: Edits) -> Edits:
    """Return what is left of two lists when the start and the end that they share are cut off."""
    start = common_prefix(old, new)
    old, new = old[start:][::-1], new[start:][::-1]
    end = common_prefix(old, new)
    return old[end:] + new[end:]


class EditIndex:
    """The edits that change heights, with their bounding boxes `low` and `high`, each of shape (2, n).

    `brushes` holds the same edits as BRUSH records, and `relief` (n,) each one's `Edit.relief`.
    """

    def __init__(self, edits: Edits) -> None:
        self.edits = tuple([edit for edit in edits if edit.kind != "scorch"])
        self.brushes = brushes = np.zeros(len(self.edits), BRUSH)
        if self.edits:
            kinds, *numbers = zip(*self.edits, strict=True)
            brushes["kind"] = [_KINDS[kind] for kind in kinds]
            brushes["x"], brushes["y"], brushes["radius"], brushes["amount"] = numbers
        self.relief = np.where(brushes["kind"] == FLATTEN, brushes["radius"] / 2, np.abs(brushes["amount"]))
        middles = np.array([brushes["x"], brushes["y"]])
        self.low = middles - EDIT_EXTENT * brushes["radius"]
        self.high = middles + EDIT_EXTENT * brushes["radius"]

    def overlapping(self, low: Floats, high: Floats) -> Ints:
        """Return the indices of the edits whose boxes overlap the box with these corners (x, y)."""
        return np.flatnonzero(((self.low <= high[:, None]) & (self.high >= low[:, None])).all(axis=0))

    def within(self, low: Floats, high: Floats) -> Edits:
        """Return, in order, the edits whose boxes overlap the box with these corners (x, y)."""
        return tuple([self.edits[index] for index in self.overlapping(low, high).tolist()])
