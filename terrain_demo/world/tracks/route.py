"""A track as it is shown: a clean line over the map, with the figures at each place along it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from terrain_demo.base.geometry import Bools, Floats
from terrain_demo.world.tracks.figures import Figures
from terrain_demo.world.tracks.smoothing import lengths_along

_MIN_SUMMIT = 50.0  # metres above the lowest place before it


@dataclass(frozen=True, eq=False)
class Route:
    """The part of a track that lies on a map. A place on it is its *progress*, from 0 to 1 by length."""

    points: Floats  # shape (n, 3), in the land's space: on its ground, or in the air
    floor: Floats  # the ground under each
    is_joined: Bools  # shape (n - 1,); false across a gap
    figures: Floats  # shape (n, 4), as in Figures; they count the parts off the map too
    totals: Figures  # its height is the greatest

    @cached_property
    def progress(self) -> Floats:
        """That of each point. A gap counts, since the marker has to cross it."""
        along = lengths_along(self.points[:, :2])
        return np.asarray(along / along[-1])

    @cached_property
    def summit(self) -> float | None:
        """The progress of the highest point, unless it took hardly any climbing."""
        heights = self.figures[:, 1]
        top = int(heights.argmax())
        return float(self.progress[top]) if heights[top] >= heights[: top + 1].min() + _MIN_SUMMIT else None

    def points_at(self, progress: Floats) -> Floats:
        """Return the places at many values of progress, shape (m, 3)."""
        return np.column_stack([np.interp(progress, self.progress, each) for each in self.points.T])

    def at(self, progress: float) -> tuple[Floats, Figures]:
        """Return one place and the figures there. A long route takes no longer."""
        after = min(max(int(self.progress.searchsorted(progress)), 1), len(self.points) - 1)
        low, high = self.progress[after - 1 : after + 1].tolist()
        share = min(max((progress - low) / max(high - low, 1e-15), 0.0), 1.0)
        point, figures = (
            each[after - 1] + share * (each[after] - each[after - 1]) for each in (self.points, self.figures)
        )
        return point, Figures(*figures.tolist())
