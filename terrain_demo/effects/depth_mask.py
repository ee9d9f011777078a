"""The few places on screen where the world's depth is wanted.

Whatever may be hidden by the world posts a probe before the frame. After the world is drawn, the GPU looks
at the depth buffer under those probes alone, and leaves for each the part that is clear.
Nothing is read back.
"""

import math
from typing import NamedTuple

from terrain_demo.base.geometry import Floats, View

MAX_PROBES = 1024


class Probe(NamedTuple):
    x: float  # pixels from the bottom left
    y: float
    radius: float
    depth: float  # metres along the view axis; infinite for the sky


class DepthMask:
    def __init__(self, view: View) -> None:
        self.view = view
        self.probes: list[Probe] = []

    def post(self, offset: Floats, radius: float, is_in_sky: bool = False) -> int | None:
        """A ball, by its middle's offset from the eye. Returns its number, or None if it is out of sight."""
        view = self.view
        right, up, depth = (view.axes @ offset).tolist()
        if not 0 < depth < view.far or len(self.probes) == MAX_PROBES:
            return None
        scale, (width, height) = view.focal / depth, view.size
        x, y, pixels = width / 2 + right * scale, height / 2 + up * scale, max(radius * scale, 1.5)
        if not (-pixels < x < width + pixels and -pixels < y < height + pixels):
            return None
        self.probes.append(Probe(x, y, pixels, math.inf if is_in_sky else max(depth - radius, 0.01)))
        return len(self.probes) - 1
