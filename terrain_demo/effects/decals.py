"""Decals: soot and light blended over the scene, on copies of the nearby triangles of props and ground."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Point
from terrain_demo.base.memory import weakly
from terrain_demo.lod.mesh import fixed_point
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit, Edits
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.collision.solids import Solids
from terrain_demo.world.edit_history import BLAST_SECONDS, Blast
from terrain_demo.world.lamps import Lamp

MAX_MARKS = 200  # on walls; older ones fade from sight
# `offset` is from the decal's middle, in radii. `pull` is a depth bias, as a share of the distance.
DECAL_VERTEX = np.dtype([("place", "<u4", 2), ("height", "<f4"), ("offset", "<f4", 3), ("pull", "<f4")])
_WALL_BIAS, _GROUND_BIAS = 0.002, 0.04  # the ground is drawn only to within LOD_ERROR
_LIGHT_RADII, _FLASH_SECONDS, _FIRE = 5.0, 0.7, (1.0, 0.45, 0.2)
_NOTHING = np.empty(0, DECAL_VERTEX)


@dataclass(frozen=True)
class Decal:
    """Triangles that darken what lies under them by `soot`, from 0 to 1, and add the colour `light`."""

    triangles: NDArray[np.void]  # DECAL_VERTEX; the array is replaced only when its contents change
    soot: float = 0.0
    light: Point = (0.0, 0.0, 0.0)


class Decals:
    """Builds and caches the decals of a land's craters and scorch marks."""

    def __init__(self, land: EditedLand, solids: Solids) -> None:
        self._land, self._solids = land, solids
        self._edits: Edits = ()
        self._marks: dict[Edit, NDArray[np.void]] = {}
        self._joined = _NOTHING
        self._blast = lru_cache(16)(weakly(self._make_blast))

    def marks(self, edits: Edits) -> list[Decal]:
        """Return the lasting soot on props. Soot on the ground is baked into its surface pages."""
        if edits is not self._edits:
            burns = [edit for edit in edits if edit.kind in ("crater", "scorch")]
            new = [edit for edit in burns if edit not in self._marks]
            self._marks |= dict(zip(new, map(self._mark, new, self._centres(new)), strict=True))
            self._edits, self._marks = edits, {edit: self._marks[edit] for edit in burns}
            self._joined = np.concatenate([_NOTHING, *[*filter(len, self._marks.values())][-MAX_MARKS:]])
        return [Decal(self._joined, soot=0.8)] if len(self._joined) else []

    def flashes(self, blasts: list[Blast]) -> tuple[list[Decal], list[Lamp]]:
        """Return the decals and lamps of explosions.

        Each lights its surroundings, and blackens the ground until the surface pages show its soot.
        """
        decals, lamps = [], []
        for edit, age in blasts:
            at, lit, blackened = self._blast(edit, self._edits_up_to(edit))
            decals.append(Decal(blackened, soot=0.8 * (1 - age / BLAST_SECONDS)))
            if age < _FLASH_SECONDS:
                red, green, blue = np.multiply(_FIRE, 1.5 * (1 - age / _FLASH_SECONDS) ** 2).tolist()
                decals.append(Decal(lit, light=(red, green, blue)))
                lamps.append(
                    Lamp(tuple(at.tolist()), (red, green, blue), radius=edit.radius * (0.35 + 0.4 * age))
                )
        return decals, lamps

    def _centres(self, edits: list[Edit]) -> Floats:
        """Return each mark's centre, shape (n, 3). It ignores other edits, so none can move it later."""
        middles = np.array([(edit.x, edit.y, edit.amount) for edit in edits], float).reshape(-1, 3)
        craters = [index for index, edit in enumerate(edits) if edit.kind == "crater"]
        if craters:
            middles[craters, 2] = height_at(self._land.base, *middles[craters, :2].T)
        return middles

    def _mark(self, edit: Edit, middle: Floats) -> NDArray[np.void]:
        return _decal_vertices(
            self._solids.near(middle, 1.5 * edit.radius), middle, 1.5 * edit.radius, _WALL_BIAS
        )

    def _edits_up_to(self, edit: Edit) -> Edits:
        """Return the edits near a blast, up to its own. Later ones would force its decals to be rebuilt."""
        middle, light_radius = np.array([edit.x, edit.y]), _LIGHT_RADII * edit.radius
        nearby = self._land.edits_within(middle - light_radius, middle + light_radius)
        return nearby[: nearby.index(edit) + 1] if edit in nearby else nearby

    def _make_blast(self, edit: Edit, edits: Edits) -> tuple[Floats, NDArray[np.void], NDArray[np.void]]:
        """Return a blast's light position, the vertices that it lights, and those that it blackens."""
        solids, light_radius = self._solids, _LIGHT_RADII * edit.radius
        bare = Solids(EditedLand(self._land.base, edits), [])
        floor = float(height_at(bare.land, edit.x, edit.y)) if edit.kind == "crater" else 0.0
        middle = np.array([edit.x, edit.y, floor + edit.amount])
        at = np.add(middle, (0, 0, edit.radius / 2 if edit.kind == "crater" else 0))
        wall = solids.closest(at, edit.radius)
        if wall is not None:  # a light that lay in a wall would not fall on it
            at = wall + (at - wall) * edit.radius / (np.linalg.norm(at - wall) + 1e-9)
        lit = [
            _decal_vertices(solids.near(at, light_radius), at, light_radius, _WALL_BIAS),
            _decal_vertices(bare.ground_near(at, light_radius), at, light_radius, _GROUND_BIAS),
        ]
        ground = bare.ground_near(middle, 1.5 * edit.radius)
        return at, np.concatenate(lit), _decal_vertices(ground, middle, 1.5 * edit.radius, _GROUND_BIAS)


def shadow_on_ground(corners: Floats, faintness: Floats) -> Decal:
    """Return a shadow made of triangles. `faintness` is from 0 to 1 for each of the corners (n, 3)."""
    vertices = _decal_vertices(corners, corners[0], 1.0, _GROUND_BIAS)
    vertices["offset"] = np.outer(faintness, (0, 0, 1))
    return Decal(vertices, soot=0.42)


def _decal_vertices(triangles: Floats, middle: Floats, radius: float, pull: float) -> NDArray[np.void]:
    """Return triangles as DECAL_VERTEX records, for a decal with this centre and radius in metres."""
    if not len(triangles):
        return _NOTHING
    corners = triangles.reshape(-1, 3)
    vertices = np.empty(len(corners), DECAL_VERTEX)
    vertices["place"], vertices["height"] = fixed_point(corners[:, :2]), corners[:, 2]
    vertices["offset"], vertices["pull"] = (corners - middle) / radius, pull
    return vertices
