"""The sun's lens flare and the halos of lamps. Each fades with the visible fraction of its probe."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from terrain_demo.base.geometry import Point
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.world.lamps import Lamp

STAR, DISC, RING, HALO = range(4)
_SUN_RADIUS = 0.012  # radians; the disc that the sky's shader draws, and its inner corona
# Reflections between the lens's elements: place (1 at the sun, 0 at the middle), size, shape and colour.
_GHOSTS = (
    (1.0, 0.62, STAR, (0.8, 0.72, 0.56)),
    (0.62, 0.028, DISC, (0.3, 0.22, 0.06)),
    (0.42, 0.06, DISC, (0.09, 0.17, 0.07)),
    (0.17, 0.016, HALO, (0.5, 0.42, 0.24)),
    (-0.24, 0.04, DISC, (0.24, 0.13, 0.05)),
    (-0.42, 0.1, DISC, (0.04, 0.09, 0.16)),
    (-0.56, 0.02, HALO, (0.2, 0.45, 0.4)),
    (-0.85, 0.22, RING, (0.12, 0.11, 0.13)),
)
_REDDENING = 0.01, 0.04, 0.09  # of the flare, for each thickness of the air
_HALO_RADII = 7.0  # a halo's radius, as a multiple of its lamp's
_MIN_HALO_RADIUS = 0.011  # of the picture's height


class Glow(NamedTuple):
    """An additive sprite. Its position and radius are in pixels, and `probe` indexes the depth mask."""

    x: float
    y: float
    radius: float
    shape: int
    probe: int
    red: float
    green: float
    blue: float


def sun_flare(mask: DepthMask, direction: Point) -> list[Glow]:
    """Return the sprites of the lens flare, or none if the sun is down or off screen."""
    number = mask.post(direction, _SUN_RADIUS, is_in_sky=True) if direction[2] > 0 else None
    if number is None:
        return []
    (width, height), sun = mask.view.size, mask.probes[number]
    across, up = sun.x - width / 2, sun.y - height / 2
    # It fades towards the picture's edge, so that it does not blink out there.
    inside = min(max(0.25 + 5 * (1 - max(abs(across) / width, abs(up) / height) * 2), 0.0), 1.0)
    strength = inside * min(30 * direction[2], 0.7)
    red, green, blue = [strength * math.exp(-each / (direction[2] + 0.04)) for each in _REDDENING]
    x, y = width / 2, height / 2
    return [
        Glow(x + at * across, y + at * up, size * height, shape, number, r * red, g * green, b * blue)
        for at, size, shape, (r, g, b) in _GHOSTS
    ]


def halos(mask: DepthMask, lamps: Iterable[Lamp], seconds: float, darkness: float) -> list[Glow]:
    """Return a sprite for each lamp that is on screen and lit at this time in seconds."""
    view, glows = mask.view, []
    for lamp in lamps:
        brightness = lamp.brightness(seconds, darkness)
        number = mask.post(view.offset_to(lamp.at), lamp.radius) if brightness > 0 else None
        if number is not None:
            probe = mask.probes[number]
            true_size = _HALO_RADII * lamp.radius * view.focal / (probe.depth + lamp.radius)
            size = min(max(true_size, _MIN_HALO_RADIUS * view.size[1]), view.size[1] / 2)
            brightness *= math.sqrt(min(true_size / size, 1.0)) * (1 - probe.depth / view.far)
            red, green, blue = lamp.colour
            colour = red * brightness, green * brightness, blue * brightness
            glows.append(Glow(probe.x, probe.y, size, HALO, number, *colour))
    return glows
