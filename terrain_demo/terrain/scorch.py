"""The scorch marks of craters. They are baked into the ground's pages, so they cost a frame nothing.

Marks are composited from the newest to the oldest with the "under" operator (Porter and Duff, "Compositing
Digital Images", 1984), so a texel that is already opaque skips all the older ones.
"""

import math

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Colours, Floats, Ints
from terrain_demo.base.kernels import Records, inlined, kernel
from terrain_demo.terrain.brushes import flatness
from terrain_demo.terrain.edits import CRATER, EDIT_EXTENT, RAISE
from terrain_demo.terrain.procedural.noise import Gradients, Noise, gradient_noise, smoothstep

_EARTH, _SOOT = np.array([138.0, 110, 80]), np.array([40.0, 35, 33])
_SOIL_NOISE = Noise(2)
_RAY_COUNTS = np.array([5, 9, 14, 23])
_OPAQUE = 1e-3  # the transmittance below which older marks cannot show
# The premultiplied amounts of the two colours in a texel, its alpha, and how much of older marks shows.
_MARK = np.dtype([("earth", "f4"), ("soot", "f4"), ("alpha", "f4"), ("transmittance", "f4")], align=True)


def scorched(
    under: Colours | None, brushes: Records, corner: Floats, texel: Floats, side: int
) -> Colours | None:
    """Return the image `under` with the craters' marks composited over it. Flattening erases earlier marks.

    `brushes` are BRUSH records. The images and the other arguments are as for `Land.paint`.
    """
    brushes = brushes[(brushes["radius"] > 0.4 * texel.min()) & (brushes["kind"] != RAISE)]
    if not (brushes["kind"] == CRATER).any():
        return under
    x, y = corner[:, None] + texel[:, None] * (np.arange(side) + 0.5)
    marks = np.zeros((side, side), _MARK)
    marks["transmittance"] = 1
    extent = EDIT_EXTENT * brushes["radius"] * np.array([[-1], [1]])
    columns, rows = x.searchsorted(brushes["x"] + extent), y.searchsorted(brushes["y"] + extent)
    phases = np.exp(1j * (brushes["x"][:, None] * _RAY_COUNTS + brushes["y"][:, None]))
    _add_marks(_SOIL_NOISE.gradients, brushes, phases, columns, rows, x, y, float(texel.max()), marks)

    image = np.empty((side, side, 4), np.uint8)
    showing = 0 if under is None else under[..., 3] * (1 - marks["alpha"]) / 255
    alpha = marks["alpha"] + showing
    for channel, (earth, soot) in enumerate(zip(_EARTH.tolist(), _SOOT.tolist(), strict=True)):
        # Clear texels take the earth's colour, so that filtering brings no black in.
        colour = (marks["earth"] + 1e-4) * earth + marks["soot"] * soot
        if under is not None:
            colour += under[..., channel] * showing
        image[..., channel] = np.rint(colour / (alpha + 1e-4)).clip(0, 255)
    image[..., 3] = np.rint(255 * alpha).clip(0, 255)
    return image


@inlined
def _rays(phases: NDArray[np.complex128], across: float, up: float, distance: float) -> float:
    """Return -1 to 1 for the direction (across, up) from a crater's centre: 1 along a ray of ejecta.

    It is the mean of four sine waves round the crater, with _RAY_COUNTS crests and the given `phases`.
    """
    # A power of the direction, as a complex number, multiplies its angle.
    once = complex(across, up) * (1 / distance) if distance else 1 + 0j
    four = (once * once) * (once * once)
    five = four * once
    nine = five * four
    fourteen = nine * five
    total: float = (five * phases[0] + nine * phases[1] + fourteen * (phases[2] + nine * phases[3])).imag
    return total / 4


@kernel
def _add_marks(
    gradients: Gradients,
    brushes: Records,
    phases: NDArray[np.complex128],
    columns: Ints,
    rows: Ints,
    x: Floats,
    y: Floats,
    texel: float,
    marks: Records,
) -> None:
    """Add each crater's mark under the others: soot in the middle, bare earth on the rim, and rays beyond.

    `columns` and `rows` (2, n) are the start and stop of each brush's texels, whose centres are x and y.
    """
    for number in range(len(brushes) - 1, -1, -1):
        brush = brushes[number]
        radius = brush.radius
        # The soil's noise leaves out octaves that would alias.
        coarse, medium, fine = radius / 2.5, radius / 6, radius / 13
        weights = 0.6 * (coarse > 1.2 * texel), 0.55 * (medium > 1.2 * texel), 0.5 * (fine > 1.2 * texel)
        for row in range(rows[0, number], rows[1, number]):
            for column in range(columns[0, number], columns[1, number]):
                mark, east, north = marks[row, column], x[column], y[row]
                if mark.transmittance < _OPAQUE:
                    continue
                across, up = (east - brush.x) / radius, (north - brush.y) / radius
                distance = math.sqrt(across * across + up * up)
                if brush.kind != CRATER:
                    mark.transmittance *= 1 - flatness(distance)
                elif distance < EDIT_EXTENT:
                    noise = weights[0] * gradient_noise(gradients, east, north, coarse)
                    noise += weights[1] * gradient_noise(gradients, east, north, medium)
                    noise += weights[2] * gradient_noise(gradients, east, north, fine)
                    rays = _rays(phases[number], across, up, distance)
                    alpha = smoothstep((1.55 + 0.5 * rays + 0.35 * noise - distance) * 2)
                    alpha *= smoothstep((EDIT_EXTENT - distance) * 4) * mark.transmittance
                    burnt = smoothstep((0.95 + 0.3 * (rays + noise) - distance) / 0.6)
                    burnt = max(burnt, 0.75 * smoothstep((distance - 1.1) * 2.5))
                    mark.earth += (1 - burnt) * (1 + 0.3 * noise) * alpha
                    mark.soot += burnt * (1 + 0.3 * noise) * alpha
                    mark.alpha += alpha
                    mark.transmittance -= alpha
