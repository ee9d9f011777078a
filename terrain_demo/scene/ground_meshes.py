"""The meshes of the tiles in sight, made when first needed and kept while there is room."""

from collections import OrderedDict

import numpy as np

from terrain_demo.geometry import Floats, Ints
from terrain_demo.scene.choice import Choice
from terrain_demo.scene.draw_list import Mesh
from terrain_demo.scene.lod import MOST_TRIANGLES, Rule
from terrain_demo.scene.meshing import Page, mesh_tile
from terrain_demo.scene.tile_tree import TileTree

_SPARE_INDICES = 4_000_000  # kept beyond those in sight


class GroundMeshes:
    def __init__(self, tree: TileTree) -> None:
        self._tree = tree
        self._kept: OrderedDict[tuple[int, ...], tuple[Mesh, float]] = OrderedDict()
        self._kept_indices = 0
        self._names = np.empty((0, 5), np.int64)
        self._current: tuple[list[Mesh], Floats] = [], np.empty(0)

    def meshes(self, rows: Ints, choice: Choice, rule: Rule) -> tuple[list[Mesh], Floats] | None:
        """A mesh and an edge error for each row, or None if they would be too many triangles."""
        tree = self._tree
        grades, owners = rule.grades(tree.level[rows], choice.distance[rows]), choice.page_owner[rows]
        # Everything that a mesh is made from. Most frames ask for the same ones as the frame before.
        names = np.column_stack(
            [
                tree.serial[rows],
                grades,
                tree.level[owners],
                tree.page[owners],
                np.full(len(rows), hash(type(rule))),
            ]
        )
        if np.array_equal(names, self._names):
            return self._current

        made, indices = [], 0
        for row, owner, name in zip(rows.tolist(), owners.tolist(), map(tuple, names.tolist()), strict=True):
            if name in self._kept:
                self._kept.move_to_end(name)
            else:
                page = Page(tree.tiles[owner].key, slot=name[3])
                self._kept[name] = mesh_tile(tree.tiles[row], page, tree.land.samples, *rule.recipe(name[1]))
                self._kept_indices += len(self._kept[name][0].indices)
            made.append(self._kept[name])
            indices += len(made[-1][0].indices)
            if indices > 3 * MOST_TRIANGLES:
                return None
        while self._kept_indices > indices + _SPARE_INDICES:
            self._kept_indices -= len(self._kept.popitem(last=False)[1][0].indices)
        self._names = names
        self._current = [mesh for mesh, _ in made], np.array([error for _, error in made])
        return self._current
