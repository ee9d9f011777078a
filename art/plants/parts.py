"""What every model is made of: cards, which show a picture of leaves, and tubes of bark."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from art.plants.vectors import Array, length, unit
from terrain_demo.assets.flora import MAX_COLOUR, MODEL_VERTEX
from terrain_demo.base.geometry import Records

Window = tuple[float, float, float, float]  # of a texture: left, bottom, right and top
WHOLE = (0.0, 0.0, 1.0, 1.0)


@dataclass
class Part:
    """Some grids of vertices with one texture. Arrays have the shape (grids, rows, columns, k)."""

    layer: str
    position: Array
    uv: Array
    normal: Array  # for lighting, so a leaf's is mostly that of its crown
    colour: Array  # a factor on the texture, in linear light
    flutter: Array
    open: Array  # the part of the sky that it sees
    takes_ground: float = 0.0  # how much its colour is multiplied by the ground's

    @classmethod
    def of(cls, layer: str, position: Array, uv: ArrayLike, normal: ArrayLike, colour: ArrayLike) -> "Part":
        """Return a part that stands still in the open. The arrays are broadcast to the positions'."""
        uv, normal, colour, flutter, sky = (
            np.broadcast_to(np.asarray(each, float), (*position.shape[:3], depth)).copy()
            for each, depth in ((uv, 2), (normal, 3), (colour, 3), (0, 1), (1, 1))
        )
        return cls(layer, position, uv, normal, colour, flutter, sky)

    @property
    def is_leafy(self) -> bool:
        return self.layer.endswith(".png")


def strips(layer: str, spines: Array, across: Array, colour: ArrayLike, window: Window = WHOLE) -> Part:
    """Return cards that run along spines (n, rows, 3). `across` (n, 3) goes from a spine to its edge."""
    position = spines[:, :, None] + across[:, None, None] * np.array([[-1], [1]])
    left, bottom, right, top = window
    uv = np.stack(np.meshgrid((left, right), np.linspace(bottom, top, spines.shape[1])), -1)
    part = Part.of(layer, position, uv, (0, 0, 1), np.reshape(colour, (-1, 1, 1, 3)))
    part.flutter[:] = np.linspace(0, 1, spines.shape[1])[:, None, None]
    return part


def cards(
    layer: str, roots: Array, along: Array, across: Array, colour: ArrayLike, window: Window = WHOLE
) -> Part:
    """Return flat cards, each with the bottom of its picture at its root."""
    return strips(layer, np.stack([roots, roots + along], 1), across, colour, window)


def tube(layer: str, path: Array, radii: Array, sides: int, colour: ArrayLike, copy: float) -> Part:
    """Return a tube along a path (rows, 3). One copy of its texture is about `copy` units wide."""
    axis = unit(np.gradient(path, axis=0))
    side = unit(np.cross(axis, np.cross(path[-1] - path[0], (0.6, 0.8, 0.01))))
    turn = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    normal = np.cos(turn) * side[:, None] + np.sin(turn) * np.cross(axis, side)[:, None]
    copies = max(round(2 * np.pi * float(np.median(radii)) / copy), 1)
    along = np.append(0, length(np.diff(path, axis=0)).cumsum()) / (1.5 * copy)
    uv = np.stack(np.meshgrid(np.linspace(0, copies, sides + 1), along), -1)
    return Part.of(layer, (path[:, None] + radii[:, None, None] * normal)[None], uv, normal, colour)


def mesh(parts: list[Part], layers: tuple[str, ...]) -> tuple[Records, NDArray[np.int64]]:
    """Return a model's vertices and indices."""
    all_vertices, all_indices, first = [], [], 0
    for part in parts:
        vertices = np.zeros(part.position.shape[:3], MODEL_VERTEX)
        vertices["corner"] = np.concatenate([part.position, part.flutter], -1)
        vertices["uv"][..., :2], vertices["uv"][..., 2:] = part.uv, (layers.index(part.layer), part.is_leafy)
        vertices["normal"] = np.rint(255 * np.concatenate([0.5 + 0.5 * unit(part.normal), part.open], -1))
        vertices["colour"][..., :3] = np.rint(255 * np.sqrt(np.minimum(part.colour / MAX_COLOUR, 1)))
        vertices["colour"][..., 3] = round(255 * part.takes_ground)
        at = first + np.arange(vertices.size).reshape(vertices.shape)
        low, high = at[:, :-1], at[:, 1:]
        quads = low[..., :-1], low[..., 1:], high[..., :-1], high[..., :-1], low[..., 1:], high[..., 1:]
        all_vertices.append(vertices.ravel())
        all_indices.append(np.stack(quads, -1).ravel())
        first += vertices.size
    return np.concatenate(all_vertices), np.concatenate(all_indices)
