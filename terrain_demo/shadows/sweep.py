"""The kernels that turn a square of heights into shadows and ambient occlusion.

A sweep goes over the rows, away from the sun, and keeps the height below which a point is in shadow.
(Timonen and Westerholm sweep lines likewise in "Scalable Height Field Self-Shadowing", 2010.) It keeps two:
for the top of the sun and for its bottom, between which lies the penumbra. What enters the square comes from
the next coarser level, so mountains far outside it still shade it.
"""

import math

from numpy import float32 as f32

from terrain_demo.base.geometry import Floats32
from terrain_demo.base.kernels import inlined, kernel

SIDE = 256  # texels of a level
UMBRA, PENUMBRA, OPEN_SKY, HEIGHT = range(4)  # the channels of a texel
_OCCLUSION_RADIUS = 4  # texels
_NO_SHADOW = -1e9  # metres


@inlined
def _from_coarser(coarser: Floats32, column: float, row: float, channel: int) -> float:
    """Filter the coarser level at a place given in the finer one's texels. Both wrap round."""
    west, south = math.floor(column / 2), math.floor(row / 2)
    u, v = column / 2 - west, row / 2 - south
    west, south, east, north = west % SIDE, south % SIDE, (west + 1) % SIDE, (south + 1) % SIDE
    lower = coarser[south, west, channel] * (1 - u) + coarser[south, east, channel] * u
    return float(
        lower * (1 - v) + (coarser[north, west, channel] * (1 - u) + coarser[north, east, channel] * u) * v
    )


@kernel
def sweep(
    texels: Floats32,
    coarser: Floats32,
    west: int,
    south: int,
    east_step: float,
    north_step: float,
    channel: int,
    drop: float,
    tops: Floats32,
) -> None:
    """Fill one channel of `texels` with shadow heights. `coarser` is empty for the last level.

    The square starts at texel (`west`, `south`). The steps lead one row towards the sun, so the larger is 1
    or -1, and a ray falls `drop` metres in that distance. `tops` is scratch space, shape (2, SIDE + 4).
    """
    is_northward = abs(north_step) >= abs(east_step)
    forward, sideways = (north_step, east_step) if is_northward else (east_step, north_step)
    first_line, first_place = (south, west) if is_northward else (west, south)
    line, turn = (first_line + SIDE, -1) if forward > 0 else (first_line - 1, 1)
    shift = -1 if sideways < 0 else 0
    # A Catmull-Rom spline keeps a peak's shadow sharp, where linear filtering would blur it at every row.
    t = sideways - shift
    of_a, of_d = f32(-0.5 * t * (1 - t) ** 2), f32(-0.5 * (1 - t) * t * t)
    of_c = f32(t * (0.5 + t * (2 - 1.5 * t)))
    of_b = f32(1) - of_a - of_c - of_d

    for count in range(SIDE + 1):
        before, now = tops[count & 1], tops[~count & 1]
        # The line before the first, and two places at each end of the others, lie outside the square.
        for outer in range(4 if count else SIDE + 4):
            at = outer + SIDE if count and outer > 1 else outer
            place = first_place + at - 2
            column, row = (place, line) if is_northward else (line, place)
            now[at] = _from_coarser(coarser, column, row, channel) if len(coarser) else _NO_SHADOW
        for at in range(SIDE if count else 0):
            a = before[at + shift + 1]
            b = before[at + shift + 2]
            c = before[at + shift + 3]
            d = before[at + shift + 4]
            shadow = min(max(a * of_a + b * of_b + c * of_c + d * of_d, min(b, c)), max(b, c)) - f32(drop)
            place = (first_place + at) & (SIDE - 1)
            column, row = (place, line & (SIDE - 1)) if is_northward else (line & (SIDE - 1), place)
            texels[row, column, channel], now[at + 2] = shadow, max(shadow, texels[row, column, HEIGHT])
        line += turn


@kernel
def occlude(texels: Floats32, coarser: Floats32, west: int, south: int, width: float, length: float) -> None:
    """Fill in the part of the sky that each texel sees. `width` and `length` are a texel's, in metres.

    Each level measures how hollow the ground is at its own scale, along four lines, and dims what the coarser
    level has found. A plain slope hides nothing, because the lighting allows for that by its normal.
    """
    mask, r = SIDE - 1, _OCCLUSION_RADIUS
    diagonal = (r - 1) * math.hypot(width, length)
    for row in range(south, south + SIDE):
        for column in range(west, west + SIDE):
            height, hollow = texels[row & mask, column & mask, HEIGHT], 0.0
            for east, north, distance in (
                (r, 0, r * width),
                (0, r, r * length),
                (r - 1, r - 1, diagonal),
                (r - 1, 1 - r, diagonal),
            ):
                ahead = texels[(row + north) & mask, (column + east) & mask, HEIGHT] - height
                behind = texels[(row - north) & mask, (column - east) & mask, HEIGHT] - height
                hollow += ahead / (abs(ahead) + distance) + behind / (abs(behind) + distance)
            is_inside = west + r <= column < west + SIDE - r and south + r <= row < south + SIDE - r
            wider = _from_coarser(coarser, column, row, OPEN_SKY) if len(coarser) else 1.0
            texels[row & mask, column & mask, OPEN_SKY] = wider * (1 - 0.11 * max(hollow, 0.0) * is_inside)
