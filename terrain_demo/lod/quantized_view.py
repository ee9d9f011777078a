"""One view that stands for all those near it.

What to draw is worked out for the vantage, with room for any view that rounds to it. So a fast frame rate
reuses one choice for many frames, and yet each frame is a pure function of its own view.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from terrain_demo.base.geometry import Floats, Pose, View

_STEPS_TO_THE_GROUND = 10  # at least; a step is a power of two
_STEPS_ACROSS_THE_PICTURE = 16


@dataclass(frozen=True)
class QuantizedView(View):
    step: float  # metres: the side of the cube that the eye is in
    turn: float  # radians by which the view may be turned from this one
    clearance: float  # the least metres that the eye is above the ground

    @classmethod
    def of(cls, view: View, ground: float) -> "QuantizedView":
        pose, above = view.pose, view.pose.position[2] - ground
        # Tiles are loaded a step beyond the far limit, so the step must not outgrow that.
        to_ground = min(max(abs(above), 0.5), 2 * view.far)
        step = 2.0 ** math.floor(math.log2(to_ground / _STEPS_TO_THE_GROUND))
        x, y, z = ((math.floor(each / step) + 0.5) * step for each in pose.position)
        # Widening must not open the frustum to a half space.
        notch = min(view.fov / _STEPS_ACROSS_THE_PICTURE, math.degrees(math.asin(1 / view.corner_secant)) / 6)
        angles = (round(each / notch) * notch for each in (pose.heading, pose.pitch, pose.roll))
        clearance = step * _STEPS_TO_THE_GROUND if above > 0.5 else 0.0
        return cls(
            Pose((x, y, z), *angles),
            view.size,
            view.fov,
            view.far,
            step,
            math.radians(1.5 * notch),
            clearance,
        )

    @property
    def radius(self) -> float:
        return self.step * math.sqrt(3) / 2

    @cached_property
    def planes(self) -> Floats:
        wide, high = self.half_extent
        sides = np.array([[1, 0, wide], [-1, 0, wide], [0, 1, high], [0, -1, high]])
        sides /= np.hypot(1, sides[:, 2:])
        sides[:, 2] += math.sin(self.turn) / math.cos(math.acos(1 / self.corner_secant) + self.turn)
        normals = np.vstack([sides, (0, 0, -1)]) @ self.axes
        offsets = np.abs(normals).sum(axis=1) * self.step / 2 - normals @ self.eye
        offsets[-1] += self.far * self.corner_secant
        return np.column_stack([normals, offsets])

    def distances(self, low: Floats, high: Floats) -> Floats:
        """The least from any of its eyes to each box (n, 3)."""
        gap = np.maximum(np.maximum(low - self.eye, self.eye - high) - self.step / 2, 0.0)
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", gap, gap)))
