"""Tree crowns seen from above."""

import numpy as np
from numpy.random import Generator

from art.patterns import Field, shade
from art.scatter import heading, splat
from art.surface import Surface

BOUGHS = 34
GOLDEN_ANGLE = 2.4  # spreads the boughs evenly round the trunk
SPRAY = np.argwhere(np.hypot(*np.mgrid[-2:3, -2:3]) < 2.5)[:, None] - 2  # the pixels of one spray of leaves


def crown(surface: Surface, rng: Generator, trunk: Field, radius: float, top: float, tint: Field) -> None:
    """A dome of boughs, each bough a smaller dome of leafy sprays."""
    out = np.sqrt(np.linspace(0, 1, BOUGHS)) * rng.uniform(0.75, 1.0, BOUGHS)
    angles = GOLDEN_ANGLE * np.arange(BOUGHS) + rng.normal(0, 0.3, BOUGHS) + rng.uniform(0, 2 * np.pi)
    tips = trunk + heading(angles) * out[:, None] * radius
    tip_heights = top - 0.65 * radius * out**2 + rng.normal(0, 0.08 * radius, BOUGHS)

    sprays = int(0.65 * radius**2)
    bough = rng.integers(BOUGHS, size=sprays)
    offsets = rng.normal(0, 0.11 * radius, (sprays, 2))
    heights = tip_heights[bough] - 3 * (offsets**2).sum(axis=1) / radius + rng.normal(0, 1.2, sprays)
    colours = shade(tint[None], rng.normal(0, 0.09, sprays) + 0.4 * (heights - top) / radius)
    splat(surface, tips[bough] + offsets + SPRAY, heights - 0.25 * (SPRAY**2).sum(axis=-1), colours, 0.18)
