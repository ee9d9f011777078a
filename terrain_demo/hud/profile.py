"""A route's elevation profile, which fills with colour as far as the marker."""

import numpy as np
from PIL import Image

from terrain_demo.base.geometry import Floats
from terrain_demo.effects.route_line import ROUTE_COLOUR
from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.graphics import Box, Colour
from terrain_demo.world.tracks.route import Route
from terrain_demo.world.tracks.smoothing import resampled

_SAMPLES = 400
_MIN_SPAN = 60.0  # metres from bottom to top, so that a level walk looks level
_FOOT, _HEAD = 0.12, 0.05  # of the height, below the lowest place and above the highest
_MAX_TEXELS = 1600, 200
_KEPT_SIZES = 4


class Profile:
    """Draws one route's profile. Its pictures are made once for each size."""

    def __init__(self, route: Route) -> None:
        distances, heights = route.figures[:, :2].T
        self._length = max(route.totals.distance, 1e-9)
        self.low, self.high = float(heights.min()), float(heights.max())
        heights = resampled(distances * ((_SAMPLES - 1) / self._length), heights, _SAMPLES)
        shares = (heights - self.low) / max(self.high - self.low, _MIN_SPAN)
        self._tops = 1 - _FOOT - (1 - _FOOT - _HEAD) * shares  # from 0 at the top of the box
        self._pictures: dict[tuple[int, int], tuple[Image.Image, Image.Image]] = {}

    def draw(
        self, canvas: Canvas, box: Box, distance: float, unit: float, opacity: float
    ) -> tuple[float, float]:
        """Fill a box with it, and return the marker's place there. `unit` is the layout's pixel."""
        shrink = min(1, _MAX_TEXELS[0] / box.width, _MAX_TEXELS[1] / box.height)
        size = max(round(box.width * shrink), 2), max(round(box.height * shrink), 2)
        if size not in self._pictures:
            self._pictures = dict(list(self._pictures.items())[1 - _KEPT_SIZES :])
            tops = size[1] * np.interp(np.linspace(0, _SAMPLES - 1, size[0]), range(_SAMPLES), self._tops)
            area, crest = _area_and_crest(tops, size[1], 1.2 * unit * shrink)
            self._pictures[size] = (
                _tinted((255, 255, 255), np.maximum(0.22 * area, 0.6 * crest)),
                _tinted(ROUTE_COLOUR, np.maximum(0.7 * area, crest)),
            )
        (ahead, done), share = self._pictures[size], min(distance / self._length, 1.0)
        canvas.sprite(ahead, box, opacity, (share, 0, 1, 1))
        canvas.sprite(done, box, opacity, (0, 0, share, 1))
        before, part = divmod(share * (_SAMPLES - 1.000001), 1)
        low, high = self._tops[int(before) : int(before) + 2].tolist()
        return box.left + share * box.width, box.top + (low + part * (high - low)) * box.height


def _area_and_crest(tops: Floats, height: int, radius: float) -> tuple[Floats, Floats]:
    """Return the opacity of the area under a curve, which fades downwards, and of a line along it."""
    rows = np.arange(height, dtype=np.float32)[:, None] + 0.5
    below = (rows - tops.astype(np.float32)) / np.hypot(1, np.gradient(tops)).astype(np.float32)
    return (below + 0.5).clip(0, 1) * (1 - 0.65 * rows / height), (radius + 0.5 - np.abs(below)).clip(0, 1)


def _tinted(colour: Colour, opacity: Floats) -> Image.Image:
    picture = Image.new("RGBA", opacity.shape[::-1], colour)
    picture.putalpha(Image.fromarray((255 * opacity).astype(np.uint8)))
    return picture
