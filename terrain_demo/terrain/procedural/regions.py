"""Protected regions: a user's own heights, set into endless land."""

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.cover import DRY, Patch
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.procedural.noise import smoothstep
from terrain_demo.terrain.procedural.plan import Region

_MAX_PROBES = 512  # along each side of a tile


class ProtectedRegion:
    """A heightmap that replaces the land exactly inside its edges, and blends into it outside them."""

    def __init__(self, region: Region) -> None:
        self._region, self._map = region, Heightmap(region.heights, region.cell)
        self._extent = (np.array(self._map.samples) - 1) * region.cell
        # The corners (x, y) of a box that holds all that the region changes.
        self.low = np.subtract(region.at, region.blend + 1)
        self.high = self._extent + region.at + region.blend + 1

    def apply(self, patch: Patch, inside_only: bool) -> None:
        """Put the region's heights into a patch, in place. With `inside_only`, leave out the blend."""
        x, y = patch.x - self._region.at[0], patch.y - self._region.at[1]
        on_x, on_y = np.clip(x, 0, self._extent[0]), np.clip(y, 0, self._extent[1])
        outside = np.sqrt((x - on_x) ** 2 + (y - on_y) ** 2).astype(np.float32)
        blend = 1e-6 if inside_only else max(self._region.blend, 1e-6)
        at = np.flatnonzero(outside < blend)
        if len(at):
            natural = smoothstep(outside[at] / blend)
            protected = height_at(self._map, on_x[at], on_y[at])
            patch.height[at] = protected + (patch.height[at] - protected) * natural
            patch.water[at] = DRY + (patch.water[at] - DRY) * natural
            patch.ridge[at] *= natural
            patch.cleared[at] = np.maximum(patch.cleared[at], 1 - natural)

    def probes(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """Return the x and y of the region's samples within a box, for measuring a tile's error."""
        first = np.maximum(np.ceil((low - self._region.at) / self._region.cell), 0)
        last = np.minimum((high - self._region.at) // self._region.cell, np.array(self._map.samples) - 1)
        x, y = np.meshgrid(
            *(
                corner + cell * np.arange(start, stop + 1, max((stop - start) // _MAX_PROBES, 1))
                for corner, cell, start, stop in zip(
                    self._region.at, self._region.cell, first, last, strict=True
                )
            )
        )
        return x.ravel(), y.ravel()
