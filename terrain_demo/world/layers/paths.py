"""Many polylines in one array, and the ways in which layers cut and refine them."""

from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints


class Paths(NamedTuple):
    """Points in order, each with the number of its line. A line of one point is a dot."""

    points: Floats  # shape (n, k): x, y, and any other values, which are interpolated with them
    lines: Ints  # shape (n,), never falling

    @property
    def is_joined(self) -> Bools:
        """For each point but the last, whether a segment runs from it to the next."""
        return np.asarray(self.lines[1:] == self.lines[:-1])

    @property
    def starts(self) -> Ints:
        """The index of each line's first point."""
        return np.flatnonzero(np.diff(self.lines, prepend=-1))

    @property
    def lengths(self) -> Floats:
        """For each point but the last, the length of the segment that it starts, or 0."""
        return np.asarray(np.hypot(*np.diff(self.points[:, :2], axis=0).T) * self.is_joined)

    def only(self, is_kept: Bools) -> "Paths":
        return Paths(self.points[is_kept], self.lines[is_kept])

    def boxes(self) -> tuple[Floats, Floats]:
        """Return each line's least and greatest x and y, shape (lines, 2) each."""
        places, starts = self.points[:, :2], self.starts
        return np.minimum.reduceat(places, starts), np.maximum.reduceat(places, starts)

    def cut_at(self, box: Floats) -> "Paths":
        """Add a point wherever a segment crosses a side of a box, or that side's continuation."""
        paths = self
        for axis in (0, 1):
            for edge in box[:, axis]:
                points, lines = paths
                side = np.sign(points[:, axis] - edge)
                if len(at := np.flatnonzero((side[:-1] * side[1:] < 0) & paths.is_joined)):
                    step = points[at + 1] - points[at]
                    added = points[at] + step * ((edge - points[at, axis]) / step[:, axis])[:, None]
                    added[:, axis] = edge
                    paths = Paths(
                        np.insert(points, at + 1, added, axis=0), np.insert(lines, at + 1, lines[at])
                    )
        return paths

    def confined(self, box: Floats) -> "Paths":
        """Press all that is outside a box onto its sides. What a ring encloses within the box is the same."""
        points, lines = cut = self.cut_at(box)
        pressed = np.column_stack([points[:, :2].clip(*box), points[:, 2:]])
        is_idle = np.zeros(len(points), np.bool_)
        for side in (*(pressed[:, :2] == box[0]).T, *(pressed[:, :2] == box[1]).T):
            is_idle[1:-1] |= side[:-2] & side[1:-1] & side[2:]
        is_idle[1:-1] &= cut.is_joined[:-1] & cut.is_joined[1:]
        is_idle &= ~((pressed[:, :2] == box[0]) | (pressed[:, :2] == box[1])).all(axis=1)  # corners stay
        return Paths(pressed, lines).only(~is_idle)

    def subdivided(self, step: float) -> "Paths":
        """Add points until no segment is longer than `step`."""
        pieces = np.append(np.maximum(np.ceil(self.lengths / step), 1), 1)[: len(self.lines)].astype(np.int64)
        if pieces.sum() == len(pieces):
            return self
        starts = np.repeat(np.arange(len(pieces)), pieces)
        shares = (np.arange(len(starts)) - (np.cumsum(pieces) - pieces)[starts]) / pieces[starts]
        steps = np.diff(self.points, axis=0, append=self.points[-1:])
        return Paths(self.points[starts] + steps[starts] * shares[:, None], self.lines[starts])


def runs(firsts: Ints, counts: Ints) -> Ints:
    """Return the indices of some ranges, one after another."""
    return np.asarray(np.arange(counts.sum()) + np.repeat(firsts - (np.cumsum(counts) - counts), counts))
