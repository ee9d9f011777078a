"""Occlusion probes: small discs on screen, for flares, lamps and names that the world may hide.

Each of those posts a probe before the frame. After the world is drawn, the GPU tests the depth buffer under
each probe and stores the fraction that is visible. Nothing is read back to the CPU.
"""

import math
from typing import NamedTuple

from terrain_demo.base.geometry import Point, View

MAX_PROBES = 1024


class Probe(NamedTuple):
    """A disc on screen to test against the depth buffer. Its position and radius are in pixels."""

    x: float  # pixels from the bottom left
    y: float
    radius: float
    depth: float  # metres along the view axis; infinite for the sky


class DepthMask:
    """The occlusion probes of one frame."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.probes: list[Probe] = []

    def post(self, offset: Point, radius: float, is_in_sky: bool = False) -> int | None:
        """Add a probe for a sphere at `offset` metres from the eye. Return its index, or None if unseen."""
        view = self.view
        right, up, depth = view.to_view_space(offset)
        if not 0 < depth < view.far:
            return None
        scale, (width, height) = view.focal / depth, view.size
        x, y, pixels = width / 2 + right * scale, height / 2 + up * scale, max(radius * scale, 1.5)
        if not (-pixels < x < width + pixels and -pixels < y < height + pixels):
            return None
        return self.post_disc(Probe(x, y, pixels, math.inf if is_in_sky else max(depth - radius, 0.01)))

    def post_disc(self, probe: Probe) -> int | None:
        """Add a probe whose place on screen is known. Return its index, or None if there is no room."""
        if len(self.probes) == MAX_PROBES:
            return None
        self.probes.append(probe)
        return len(self.probes) - 1
