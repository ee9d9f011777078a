"""From a view to a draw list: choose tiles, cull them, and queue what is left by material."""

import numpy as np

from terrain_demo.geometry import Ints, View
from terrain_demo.land.ground import Land
from terrain_demo.scene.choice import Choice, choose
from terrain_demo.scene.draw_list import DrawList, PageOrder
from terrain_demo.scene.ground_meshes import GroundMeshes
from terrain_demo.scene.lod import TooMuchDetail, lod_rule
from terrain_demo.scene.materials import Material
from terrain_demo.scene.meshing import GROUND_VERTEX
from terrain_demo.scene.octree import Octree
from terrain_demo.scene.quality import Quality
from terrain_demo.scene.queues import MaterialQueue
from terrain_demo.scene.streaming import Streamer
from terrain_demo.scene.tile_tree import TileTree
from terrain_demo.settings import Settings

_NEAREST_PLANE = 0.1
_SKIRT_ROOM = np.array([0.01, 0.01, 0.1])  # of a tile's width, so that its skirts count as part of it
_MOST_JOBS = 32


class Scene:
    def __init__(
        self, land: Land, far: float, materials: dict[str, Material], quality: Quality, settings: Settings
    ) -> None:
        self._settings, self._quality = settings, quality
        self.tree = TileTree(land, far, quality.page_slots)
        self._streamer = Streamer(self.tree)
        self._meshes = GroundMeshes(self.tree)
        self._ground = MaterialQueue(materials["ground"], GROUND_VERTEX)
        self._octree = Octree(np.empty((0, 3)), np.empty((0, 3)))
        self._in_octree = np.empty(0, np.int64)
        self._choice: Choice | None = None

    def close(self) -> None:
        self._streamer.close()

    def take_in(self, most: int, block: bool = False) -> list[PageOrder]:
        return self._streamer.take_in(most, block)

    @property
    def can_draw(self) -> bool:
        """Whether the last choice covers all the land in range, however coarsely."""
        return self._choice is not None

    def choose(self, view: View, look_round: bool) -> bool:
        """Choose among the loaded tiles, and send for better ones. Returns whether the view is settled."""
        self._rule = lod_rule(self._settings, view, self.tree.land)
        self._choice = None
        if not self._streamer.request_roots(view):
            return False
        self._choice = choose(self.tree, view, self._rule, self._quality.reach_for(view))
        settled = self._streamer.request(self._choice, view, not self._settings.cull, _MOST_JOBS, look_round)
        if not settled and self._streamer.is_overfull:
            raise TooMuchDetail(self._settings)
        return settled

    def draw_list(self, view: View) -> DrawList:
        choice = self._choice
        assert choice is not None, "choose comes first"
        in_sight = self._cull(choice.drawn, view)
        rows = self._near_to_far(in_sight if self._settings.cull else choice.drawn, choice)
        made = self._meshes.meshes(rows, choice, self._rule)
        if made is None:
            raise TooMuchDetail(self._settings)
        meshes, edge_errors = made
        if not self._settings.cull:  # the picture must not depend on what is out of sight
            seen = np.isin(rows, in_sight)
            rows, edge_errors = rows[seen], edge_errors[seen]

        # Where two tiles meet, each is off by at most its error, and is no further away than that place.
        distances = np.maximum(choice.distance[rows], _NEAREST_PLANE)
        nearest = float(distances.min(initial=view.far))
        return DrawList(
            view,
            near=min(max(0.8 * nearest / view.corner_secant, _NEAREST_PLANE), view.far / 2),
            skirt_slope=2 * float((edge_errors / distances).max(initial=0)),
            skirt_limit=2 * float(edge_errors.max(initial=0)),
            batches=[self._ground.batch(meshes, resend=not self._settings.cva)],
        )

    def _cull(self, rows: Ints, view: View) -> Ints:
        tree = self.tree
        if not np.array_equal(tree.serial[rows], self._in_octree):
            room = tree.width[rows, None] * _SKIRT_ROOM
            self._octree = Octree(tree.low[rows] - room, tree.high[rows] + room * (1, 1, 0))
            self._in_octree = tree.serial[rows]
        return rows[self._octree.touching(view.planes)]

    def _near_to_far(self, rows: Ints, choice: Choice) -> Ints:
        """In rings of half an octave: near enough for the depth test, and the order seldom changes."""
        tree = self.tree
        ring = np.floor(2 * np.log2(choice.distance[rows] + 1))
        return rows[np.lexsort((tree.low[rows, 0], tree.low[rows, 1], ring))]
