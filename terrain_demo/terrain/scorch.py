"""The scorch marks of craters. They are baked into the ground's pages, so they cost a frame nothing."""

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32
from terrain_demo.terrain.edits import EDIT_EXTENT, Edit, Edits, flatness
from terrain_demo.terrain.procedural.noise import Noise, smoothstep

_EARTH, _SOOT = np.array([138, 110, 80]), np.array([40, 35, 33])
_SOIL_NOISE = Noise(2)


def scorched(under: Colours | None, edits: Edits, corner: Floats, texel: Floats, side: int) -> Colours | None:
    """Return the image `under` with the craters' marks composited over it. Flattening erases earlier marks.

    The images and the other arguments are as for `Land.paint`.
    """
    edits = tuple(edit for edit in edits if edit.radius > 0.4 * texel.min())
    if not any(edit.kind == "crater" for edit in edits):
        return under
    x, y = corner[:, None] + texel[:, None] * (np.arange(side) + 0.5)
    marks: Floats = np.zeros((side, side, 4))  # premultiplied alpha
    for edit in edits:
        columns, rows = (
            slice(
                *axis.searchsorted([middle - EDIT_EXTENT * edit.radius, middle + EDIT_EXTENT * edit.radius])
            )
            for axis, middle in ((x, edit.x), (y, edit.y))
        )
        places = np.meshgrid(x[columns], y[rows])
        offsets = (places[0] - edit.x + 1j * (places[1] - edit.y)) / edit.radius
        if edit.kind == "flatten":
            marks[rows, columns] *= 1 - flatness(np.abs(offsets))[..., None]
        elif edit.kind == "crater" and offsets.size:
            noise = _soil_noise(places[0].ravel(), places[1].ravel(), edit.radius, texel.max())
            marks[rows, columns] = _over(
                _crater_mark(edit, offsets, noise.reshape(offsets.shape)), marks[rows, columns]
            )
    if under is not None:
        alpha = under[..., 3:] / 255
        marks = _over(marks, np.dstack([under[..., :3] * alpha, alpha]))
    # Clear texels take the earth's colour, so that filtering brings no black in.
    colour = (marks[..., :3] + 1e-4 * _EARTH) / (marks[..., 3:] + 1e-4)
    return np.asarray(np.rint(np.dstack([colour, 255 * marks[..., 3]]).clip(0, 255)), np.uint8)


def _soil_noise(x: Floats, y: Floats, radius: float, texel: float) -> Floats32:
    """Return fBm scaled to a crater's radius, shape (n,), without octaves that would alias."""
    noise = np.zeros(len(x), np.float32)
    for size, weight in ((radius / 2.5, 0.6), (radius / 6, 0.55), (radius / 13, 0.5)):
        if size > 1.2 * texel:
            noise += weight * _SOIL_NOISE(x, y, size)
    return noise


def _crater_mark(edit: Edit, offsets: np.ndarray, noise: Floats32) -> Floats:
    """Return one mark as premultiplied RGBA: soot in the middle, bare earth on the rim, and rays beyond.

    `offsets` (rows, columns) are from the crater's centre, in radii, as complex numbers x + iy.
    """
    distance, angle = np.abs(offsets), np.angle(offsets)
    rays = sum(np.sin(count * angle + edit.x * count + edit.y) for count in (5, 9, 14, 23)) / 4
    alpha = smoothstep((1.55 + 0.5 * rays + 0.35 * noise - distance) / 0.5) * smoothstep(
        (EDIT_EXTENT - distance) / 0.25
    )
    burnt = np.maximum(
        smoothstep((0.95 + 0.3 * (rays + noise) - distance) / 0.6), 0.75 * smoothstep((distance - 1.1) / 0.4)
    )
    colour = (_EARTH + (_SOOT - _EARTH) * burnt[..., None]) * (1 + 0.3 * noise[..., None])
    return np.dstack([colour * alpha[..., None], alpha])


def _over(top: Floats, bottom: Floats) -> Floats:
    """Composite premultiplied colours (Porter and Duff, "Compositing Digital Images", 1984)."""
    return np.asarray(top + bottom * (1 - top[..., 3:]))
