"""The tileable surfaces of buildings. finishes.py says how many metres each one covers."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from art.patterns import SIZE, Colour, Field, X, Y, blur, mix, noise, shade, smoothstep
from art.surface import Surface


@dataclass(frozen=True)
class Courses:
    """For each pixel: which block it lies in, where in that block, and how large the block is."""

    block: NDArray[np.int64]
    across: Field  # 0 to 1
    down: Field
    width: Field  # pixels
    height: Field

    def inset(self, rounding: float) -> Field:
        """Pixels to the nearest joint, with the corners rounded off."""
        x = np.minimum(self.across, 1 - self.across) * self.width
        y = np.minimum(self.down, 1 - self.down) * self.height
        return np.asarray(-rounding * np.logaddexp(-x / rounding, -y / rounding))

    def vary(self, rng: Generator) -> Field:
        """One normal deviate to a block."""
        return np.asarray(rng.standard_normal(self.block.max() + 1).clip(-2, 2)[self.block])

    def pick(self, rng: Generator, palette: list[Colour]) -> Field:
        return np.asarray(rng.choice(np.array(palette, dtype=np.float32), self.block.max() + 1)[self.block])


def _courses(
    rng: Generator, rows: int, columns: int, uneven: tuple[float, float], wobble: float, stagger: float | None
) -> Courses:
    """`uneven` varies heights and widths. Rows shift by `stagger` blocks each, or at random."""

    def joints(count: int, spread: float) -> Field:
        sizes = rng.uniform(1 - spread, 1 + spread, count)
        return np.asarray(np.concatenate([[0], np.cumsum(sizes)]) * SIZE / sizes.sum())

    x, y = X + wobble * noise(rng, 8, 70), (Y + wobble * noise(rng, 6, 70) + 12) % SIZE
    beds = joints(rows, uneven[0])
    row = np.searchsorted(beds[1:-1], y)
    block, across, width = np.zeros_like(row), np.zeros_like(X), np.zeros_like(X)
    for index in range(rows):
        here = row == index
        ends = joints(columns, uneven[1])
        shift = rng.uniform(0, SIZE) if stagger is None else (index * stagger + 0.3) * SIZE / columns
        along = (x[here] + shift) % SIZE
        column = np.searchsorted(ends[1:-1], along)
        block[here], width[here] = index * columns + column, np.diff(ends)[column]
        across[here] = (along - ends[column]) / width[here]
    height = np.diff(beds)[row]
    return Courses(block, across, (y - beds[row]) / height, width, height)


def _streaks(rng: Generator, low: float, high: float, stretch: float) -> Field:
    return noise(rng, low, high, 0.9, stretch).T


def stone(rng: Generator) -> Surface:
    courses = _courses(rng, 14, 7, (0.3, 0.5), 1.5, None)
    inset = courses.inset(4) + 0.9 * noise(rng, 30, 200)
    face = smoothstep(1, 4, inset)
    colour = courses.pick(rng, [(178, 169, 154), (170, 164, 154), (184, 171, 150), (164, 158, 149)])
    colour = shade(colour, 0.05 * courses.vary(rng) + 0.055 * noise(rng, 14, 400, 0.95))
    colour = shade(mix((128, 121, 109), colour, face), 0.035 * _streaks(rng, 10, 90, 6))
    colour = mix(colour, (150, 150, 112), 0.4 * smoothstep(1.0, 2.2, noise(rng, 8, 200, 0.9)))
    height = smoothstep(0, 9, inset) * (5 + courses.vary(rng)) + 1.3 * noise(rng, 16, 220, 0.65)
    surface = Surface(colour, height, 0.05 + 0.07 * face)
    surface.darken_cavities(6, 3, 0.25)
    surface.even_out((172, 164, 150), 110)
    return surface


def slate(rng: Generator) -> Surface:
    courses = _courses(rng, 16, 13, (0.04, 0.2), 0.6, 0.5)
    gap = 1 - smoothstep(0.5, 2.5, courses.inset(1.5))
    colour = courses.pick(rng, [(88, 100, 118), (94, 103, 116), (82, 95, 114), (96, 101, 117)])
    lapped = 1 - smoothstep(0, 0.22, courses.down)
    tone = 0.07 * courses.vary(rng) + 0.04 * noise(rng, 12, 300, 0.9) + 0.03 * _streaks(rng, 8, 80, 5)
    colour = shade(colour, tone - 0.4 * gap - 0.3 * lapped)
    colour = mix(colour, (138, 142, 124), 0.4 * smoothstep(1.3, 2.4, noise(rng, 8, 200, 0.95)))
    height = courses.down * (6 + courses.vary(rng)) - 2 * gap + 0.4 * noise(rng, 20, 200)
    return Surface(colour, blur(height, 1), (0.4 + 0.06 * courses.vary(rng)) * (1 - gap))


def tile(rng: Generator) -> Surface:
    courses = _courses(rng, 12, 16, (0.03, 0.04), 0.8, 0)
    roll = np.sin(np.pi * courses.across.clip(0, 1)).clip(0) ** 0.7
    colour = courses.pick(rng, [(170, 102, 72), (160, 94, 70), (176, 114, 82), (150, 94, 74), (166, 104, 78)])
    lapped = 1 - smoothstep(0, 0.2, courses.down - 0.1 * roll)
    tone = 0.05 * courses.vary(rng) + 0.04 * noise(rng, 12, 300, 0.9) + 0.03 * _streaks(rng, 8, 80, 5)
    colour = shade(colour, tone + 0.4 * (roll - 0.8) - 0.32 * lapped)
    colour = mix(colour, (122, 114, 86), 0.5 * smoothstep(0.9, 2.3, noise(rng, 6, 200, 0.9)))
    return Surface(colour, blur(11 * roll + 7 * courses.down, 1), 0.2 * roll)


def plaster(rng: Generator) -> Surface:
    stains = smoothstep(0.2, 2.8, 0.7 * _streaks(rng, 6, 90, 5) + 0.7 * noise(rng, 4, 120, 0.8))
    colour = shade(mix((232, 227, 214), (200, 190, 168), 0.6 * stains), 0.012 * noise(rng, 20, 400, 1.0))
    return Surface(colour, 1.5 * noise(rng, 8, 250, 0.55), 0.1 - 0.05 * stains)


def planks(rng: Generator) -> Surface:
    """Upright boards, pale and nearly grey so that they take any tint."""
    boards = _courses(rng, 12, 1, (0.2, 0), 0.4, None)
    gap = 1 - smoothstep(0.8, 3.5, np.minimum(boards.down, 1 - boards.down) * boards.height)
    grain = noise(rng, 40, 400, 1.0, 16)
    tone = 0.055 * boards.vary(rng) + 0.055 * grain + 0.03 * noise(rng, 4, 40, stretch=3) - 0.6 * gap
    colour = shade(boards.pick(rng, [(194, 186, 174), (188, 184, 177), (198, 187, 170)]), tone)
    height = 0.45 * grain + boards.vary(rng) - 4 * gap
    return Surface(colour.swapaxes(0, 1), blur(height, 0.8).T, (0.14 * (1 - gap)).T)


def cobbles(rng: Generator) -> Surface:
    courses = _courses(rng, 22, 17, (0.2, 0.4), 3.0, None)
    inset = courses.inset(6)
    face = smoothstep(0.5, 3.5, inset)
    colour = courses.pick(rng, [(150, 144, 135), (138, 136, 134), (158, 146, 128), (142, 134, 124)])
    colour = shade(colour, 0.07 * courses.vary(rng) + 0.04 * noise(rng, 20, 400, 1.0))
    joints = mix((98, 88, 72), (82, 98, 56), smoothstep(-0.3, 1.2, noise(rng, 5, 60)))
    height = 7 * np.tanh(np.maximum(inset, 0) / 8) + 0.4 * noise(rng, 30, 200)
    surface = Surface(mix(joints, colour, face), height, 0.25 * face)
    surface.darken_cavities(6, 3, 0.2)
    return surface
