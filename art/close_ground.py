"""The ground materials that are seen only from near, one function each."""

import numpy as np
from numpy.random import Generator

from art.fractures import fractured
from art.ground import STONE_GREYS, bare, weather
from art.patterns import SIZE, Colour, Field, X, Y, blur, high_pass, mix, noise, shade, smoothstep, warp
from art.scatter import heading, leaves, pick_colours, places, read, stones, strokes, tufts
from art.surface import Surface

_LEAF_BROWNS: list[Colour] = [(150, 108, 62), (132, 92, 56), (164, 128, 78), (118, 88, 60), (146, 98, 54)]


def litter(rng: Generator) -> Surface:
    """A forest's floor of dead leaves, needles, twigs and moss, about 2.5 m across."""
    surface = bare(rng, (58, 44, 32), (84, 64, 44), bumps=3)
    drifts = smoothstep(-1.5, 0.4, noise(rng, 5, 20))
    _sticks(surface, rng, places(rng, 26000), 20, [(128, 96, 60), (104, 80, 54)], rise=1.5, width=1)
    for count, age in ((4200, 0.7), (2300, 0.9), (1100, 1.08)):
        fallen = places(rng, count, drifts)
        surface.height = 0.6 * surface.height
        leaves(surface, rng, fallen, (13, 24), age * pick_colours(rng, len(fallen), _LEAF_BROWNS, 0.13))
    moss = smoothstep(1.1, 1.7, noise(rng, 7, 60, 0.75) + 0.6 - drifts)
    greens = mix((78, 92, 40), (112, 122, 52), 0.5 + 0.3 * noise(rng, 20, 120))
    shoots = places(rng, 120000, moss)
    tufts(surface, rng, shoots, read(greens, shoots), blades=4, length=5, rise=3)
    _sticks(surface, rng, places(rng, 3500), 22, [(158, 120, 74)], rise=2, width=1)
    for count, length, width in ((170, 55, 2), (36, 120, 4)):
        _sticks(surface, rng, places(rng, count), length, [(92, 76, 62), (132, 116, 96)], rise=9, width=width)
    weather(surface, rng, 0.07, 0.25)
    surface.darken_cavities(3, 2.5, 0.5)
    surface.darken_cavities(10, 5, 0.35)
    surface.height = 0.8 * blur(surface.height, 1.2)
    surface.even_out((122, 96, 62), radius=70)
    return surface


def crag(rng: Generator) -> Surface:
    """Bedded and jointed rock from the side, about 8 m across. Each bed stands out or back as a ledge."""
    face = fractured(rng, [(5, 6), (12, 17), (30, 42)])
    y = Y + 9 * noise(rng, 2, 7) + 1.3 * noise(rng, 10, 90) + 0.1 * face.height
    bed, in_bed = _intervals(rng, 15, y)
    x = X + 5 * noise(rng, 6, 90, 0.6) + rng.uniform(0, SIZE, 15)[bed] + rng.normal(0, 0.2, 15)[bed] * in_bed
    block, in_block = _intervals(rng, 6, x)
    proud, tone = rng.normal(0, 1, (2, 15, 6))[:, bed, block]
    # Partings open and close along their length. Unbroken, they would look like masonry.
    parted = smoothstep(-0.9, 0.7, noise(rng, 4, 18, stretch=2))
    jointed = smoothstep(-0.2, 1, noise(rng, 5, 20))
    rounding = parted * np.exp(-in_bed / 4) + jointed * np.exp(-in_block / 3)
    cracks = np.maximum(smoothstep(0.45, 0.85, rounding), 0.7 - 0.7 * smoothstep(0.005, 0.05, face.joint))
    laminae, grain = noise(rng, 30, 260, 0.85, stretch=14), noise(rng, 30, 450, 0.8)
    height = 0.3 * face.height + (7 * rng.normal(0, 1, 15)[bed] + 4 * proud) * parted - 7 * rounding
    height += 0.4 * laminae + 0.5 * grain - 1.5 * cracks

    colour = mix((122, 118, 113), (134, 122, 108), 0.45 + 0.22 * noise(rng, 6, 120, 0.8) + 0.15 * tone)
    colour = mix(colour, (158, 156, 140), 0.5 * smoothstep(1.2, 1.7, noise(rng, 14, 300, 1.0)))
    # What is just below a ledge gets less of the sky, wherever the sun is.
    overhung = sum(np.maximum(np.roll(height, rows, 0) - height - 0.25 * rows, 0) for rows in (3, 6, 10, 16))
    light = 0.04 * (face.tone + tone * parted + laminae) + 0.05 * (grain + noise(rng, 200, 600, 1.0))
    light += 0.09 * np.tanh(high_pass(height, 3) / 2) - 0.4 * cracks - 0.36 * np.tanh(overhung / 22)
    surface = Surface(shade(colour, light), height, np.zeros_like(X))
    surface.darken_cavities(12, 9, 0.3)
    surface.even_out((118, 112, 104), radius=80)
    return surface


def gravel(rng: Generator) -> Surface:
    """Worn pebbles bedded in grit, as on a track or a shingle beach, about 2 m across."""
    surface = bare(rng, (118, 108, 92), (140, 128, 110), bumps=1.5)
    pebbles: list[Colour] = [*STONE_GREYS, (156, 138, 114), (170, 162, 148), (116, 114, 114)]
    for count, radii, rounded in ((26000, (2, 6), False), (5200, (5, 14), True), (420, (11, 26), True)):
        surface.height = 0.6 * surface.height
        strewn = places(rng, count, 0.3 + 0.7 * smoothstep(-1, 1, noise(rng, 6, 24)))
        stones(surface, rng, strewn, radii, pebbles, rounded=rounded, lift=0.2, spread=0.1)
    weather(surface, rng, 0.05, 0.2)
    surface.darken_cavities(2.5, 2, 0.35)
    surface.darken_cavities(8, 4, 0.3)
    surface.even_out((140, 131, 117))
    return surface


def drift(rng: Generator) -> Surface:
    """Snow that a wind along x has cut into sastrugi and ripples, about 8 m across."""
    dunes = warp(noise(rng, 5, 16, 0.5, stretch=1.7), 12 * noise(rng, 3, 9), 14 * noise(rng, 3, 9))
    crust = dunes + 0.2 * noise(rng, 20, 110, 0.6, stretch=3.5)
    # The wind undercuts each crust, and leaves a step at its edge.
    steps = sum(smoothstep(level, level + 0.13, crust) for level in (-1.2, -0.5, 0.2, 0.9))
    scoured = smoothstep(-0.9, 0.7, noise(rng, 4, 12))
    ripples = warp(noise(rng, 60, 60, 1.0, stretch=3).T, 6 * noise(rng, 6, 24), 0)
    crystals = noise(rng, 150, 600, 1.0)
    height = 5 * dunes + 3.2 * steps * scoured + 0.55 * ripples * (1 - scoured) + 0.12 * crystals
    # Hollows are bluer, as their light has come through more snow.
    raised = 0.16 * high_pass(height, 22) + 0.45 * high_pass(height, 4) + 0.09 * crystals
    colour = mix(
        (192, 203, 222), (242, 244, 248), 0.66 + 0.34 * np.tanh(raised) + 0.2 * np.minimum(raised, 0)
    )
    surface = Surface(colour, height, np.zeros_like(X))
    surface.even_out((224, 229, 238), radius=80)
    return surface


def _intervals(rng: Generator, count: int, at: Field) -> tuple[np.ndarray, Field]:
    """Cut the tile's width into uneven intervals. Return the one that holds `at`, and the way to its end."""
    ends = np.cumsum(np.append(0, rng.uniform(0.45, 1.6, count) ** 2))
    ends, at = ends * (SIZE / ends[-1]), at % SIZE
    which = np.clip(np.searchsorted(ends, at) - 1, 0, count - 1)
    return which, np.minimum(at - ends[which], ends[which + 1] - at)


def _sticks(
    surface: Surface,
    rng: Generator,
    roots: Field,
    length: float,
    palette: list[Colour],
    rise: float,
    width: int,
) -> None:
    """Needles or twigs that lie every way."""
    count = len(roots)
    reach = heading(rng.uniform(0, 2 * np.pi, count)) * length * rng.uniform(0.5, 1, (count, 1))
    strokes(
        surface, rng, roots, reach, np.full(count, rise), pick_colours(rng, count, palette, 0.15), width=width
    )
