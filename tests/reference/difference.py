"""How different two pictures look.

The measure is the CIE 1976 colour difference, which is the distance in CIELAB, between blurred copies.
About 2 is just noticeable. The blur forgives what drivers do differently: the last bits, and edge pixels.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

MAX_MEAN = 0.6  # over the whole picture; it catches a faint, wide change such as the sun's angle
MAX_LOCAL = 8.0  # over the worst square; it catches a strong, small change such as a missing lamp
BLUR_PIXELS = 3
SQUARE_PIXELS = 6

# Linear sRGB to CIE XYZ (IEC 61966-2-1).
RGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


@dataclass(frozen=True)
class Difference:
    """The colour difference at each pixel, shape (rows, columns)."""

    delta_e: np.ndarray

    @property
    def mean(self):
        return float(self.delta_e.mean())

    @property
    def local(self):
        return float(box_blur(self.delta_e, SQUARE_PIXELS).max())

    @property
    def is_visible(self):
        return self.mean > MAX_MEAN or self.local > MAX_LOCAL

    def image(self):
        """Return a grey picture that is black where nothing differs, and white from MAX_LOCAL up."""
        return Image.fromarray((255 * np.minimum(self.delta_e / MAX_LOCAL, 1)).astype(np.uint8))

    def __str__(self):
        return (
            f"mean difference {self.mean:.2f} (limit {MAX_MEAN}), local {self.local:.1f} (limit {MAX_LOCAL})"
        )


def compare(a, b):
    """Compare two 8-bit sRGB pictures of one shape, (rows, columns, 3)."""
    return Difference(np.linalg.norm(box_blur(to_lab(a) - to_lab(b), BLUR_PIXELS), axis=2))


def to_lab(picture):
    """Convert 8-bit sRGB to CIELAB, with sRGB's own white."""
    rgb = picture / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = linear @ RGB_TO_XYZ.T / RGB_TO_XYZ.sum(axis=1)
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * 841 / 108 + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def box_blur(values, width):
    """Average over a square of `width` pixels. The shape is kept."""
    margins = [(width // 2, (width - 1) // 2)] * 2 + [(0, 0)] * (values.ndim - 2)
    return sliding_window_view(np.pad(values, margins, "reflect"), (width, width), (0, 1)).mean(axis=(-2, -1))
