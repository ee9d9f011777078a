"""From chosen tiles to what a vantage may see: cull, mesh, drop what is hidden, and queue by material."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from terrain_demo.geometry import Bools, Floats, Ints, View
from terrain_demo.land.tiles import PLANT_REACH
from terrain_demo.scene.choice import Choice
from terrain_demo.scene.demands import surface_demands
from terrain_demo.scene.draw_list import NO_CLUSTERS, Batch, DrawList, Mesh, joined
from terrain_demo.scene.horizon import hidden
from terrain_demo.scene.lod import Rule, TooMuchDetail
from terrain_demo.scene.mesh_cache import MeshCache
from terrain_demo.scene.meshing import Page, TileMesh, mesh_tile
from terrain_demo.scene.octree import Octree
from terrain_demo.scene.plant_meshes import mesh_plants
from terrain_demo.scene.prop_meshes import PropMeshes
from terrain_demo.scene.queues import MaterialQueue
from terrain_demo.scene.tile_tree import TileTree
from terrain_demo.scene.vantage import Vantage
from terrain_demo.settings import Settings
from terrain_demo.world.materials import SHADERS, Material

_NEAREST_PLANE = 0.1
_NEAREST_PLANT = 1.0  # metres; a branch any nearer may be cut by the near plane


class Drawn(NamedTuple):
    """The tiles of a plan, in the order of the ground's meshes."""

    rows: Ints
    page_owners: Ints
    meshes: list[TileMesh]


@dataclass(frozen=True)
class Plan:
    """A draw list for any view of one vantage, but for the dry ground's clusters, which each view culls."""

    draw_list: DrawList
    drawn: Drawn
    boxes: Floats  # a column for each of those: its middle, 1, and half its size

    def for_view(self, view: View, cull: bool) -> DrawList:
        batches = self.draw_list.batches.copy()
        for index, batch in enumerate(batches):
            if batch.material.shader == "ground":
                runs = batch.runs
                if cull:
                    planes = np.hstack([view.planes, np.abs(view.planes[:, :3])])
                    runs = runs.compress((planes @ self.boxes).min(axis=0) >= 0, axis=1)
                batches[index] = Batch(batch.material, batch.pool, joined(runs))
        return replace(self.draw_list, view=view, batches=batches)


class Planner:
    def __init__(
        self, tree: TileTree, props: PropMeshes, materials: dict[str, Material], settings: Settings
    ) -> None:
        self._tree, self._props, self._materials, self._settings = tree, props, materials, settings
        self._ground_meshes: MeshCache[TileMesh] = MeshCache()
        self._plant_meshes: MeshCache[Mesh] = MeshCache()
        self._queues: dict[Material, MaterialQueue] = defaultdict(MaterialQueue)
        self.octree = Octree(props.low, props.high)
        self._in_octree = np.empty(0, np.int64)

    def plan(self, choice: Choice, vantage: Vantage, rule: Rule, reach: float) -> Plan:
        tree, props, cull = self._tree, self._props, self._settings.cull
        tiles_in_sight, props_in_sight = self._cull(choice.drawn, vantage)
        rows = self._near_to_far(tiles_in_sight if cull else choice.drawn, choice)
        meshes = self._ground(rows, choice, rule)

        # The picture must not depend on what is out of sight, even when that is drawn.
        seen = slice(None) if cull else np.isin(rows, tiles_in_sight)
        edge_errors, sags = np.array([each.errors for each in meshes]).reshape(-1, 2)[seen].T
        # Where two tiles meet, each is off by at most its error, and is no further away than that place.
        distances = np.maximum(choice.distance[rows[seen]], _NEAREST_PLANE)

        clustered = {
            self._materials["ground"]: [each.dry for each in meshes],
            self._materials["water"]: [each.wet for each in meshes if each.wet],
            self._materials["plants"]: self._plants(rows[tree.has_plants[rows]], choice, reach),
        }
        clusters = [
            np.concatenate([NO_CLUSTERS, *[mesh.clusters for mesh in each]]) for each in clustered.values()
        ]
        standing = props_in_sight if cull else np.arange(len(props.meshes))
        boxes = [*(each[:, 2:] for each in clusters), np.hstack([props.low[standing], props.high[standing]])]
        *shown, prop_shows = self._unhidden(boxes, choice, vantage, reach, rows[seen], sags)

        batches = [
            self._batch_of_clusters(material, each, its_clusters, shows)
            for (material, each), its_clusters, shows in zip(clustered.items(), clusters, shown, strict=True)
            if shows.any()
        ]
        whole: dict[Material, list[Mesh]] = defaultdict(list)
        for prop in standing[prop_shows].tolist():
            for material, mesh in props.meshes[prop]:
                whole[material].append(mesh)
        batches += [self._batch(material, each) for material, each in whole.items()]

        draw_list = DrawList(
            vantage,
            near=self._near_plane(vantage, distances, props_in_sight),
            skirt_slope=2 * float((edge_errors / distances).max(initial=0)),
            skirt_limit=2 * float(edge_errors.max(initial=0)),
            page_reach=reach,
            batches=sorted(batches, key=lambda batch: SHADERS.index(batch.material.shader)),
            demands=surface_demands(
                self._materials, tree, choice, props, tiles_in_sight, props_in_sight, vantage, self._settings
            ),
        )
        low, high = boxes[0][shown[0], :3].T, boxes[0][shown[0], 3:].T
        kept = np.vstack([(low + high) / 2, np.ones(low.shape[1]), (high - low) / 2])
        return Plan(draw_list, Drawn(rows, choice.page_owner[rows], meshes), kept)

    def _unhidden(
        self, boxes: list[Floats], choice: Choice, vantage: Vantage, reach: float, rows: Ints, sags: Floats
    ) -> list[Bools]:
        """From under the ground, beside a map or through a wireframe, nothing is sure to be hidden."""
        tree, settings, every = self._tree, self._settings, np.concatenate(boxes)
        distances, samples = choice.distance[rows], tree.land.samples
        is_above = vantage.clearance > 2 * (sags + tree.worst_error[rows])[distances < vantage.clearance].max(
            initial=0
        )
        end = np.subtract(samples, 1) * tree.land.cell if samples else None
        is_over = end is None or (np.abs(vantage.eye[:2] - end / 2) <= (end - vantage.step) / 2).all()
        shows = np.ones(len(every), np.bool_)
        if settings.occlusion and not settings.wireframe and is_above and is_over:
            # No ring is nearer than four steps.
            sag = float((sags / np.maximum(distances, 4 * vantage.step)).max(initial=0))
            shows = ~hidden(every[:, :3], every[:, 3:], tree, choice, vantage, reach, sag)
        ends = list(accumulate(map(len, boxes), initial=0))
        return [shows[start:stop] for start, stop in pairwise(ends)]

    def _batch(self, material: Material, meshes: list[Mesh]) -> Batch:
        queue = self._queues[material]
        firsts, bases = queue.place(meshes, only_these=not self._settings.cva).T
        runs = np.array([firsts, [len(mesh.indices) for mesh in meshes], bases, np.arange(len(meshes))])
        return Batch(material, queue.pool, runs.compress(runs[1] > 0, axis=1))

    def _batch_of_clusters(
        self, material: Material, meshes: list[Mesh], clusters: Floats, shows: Bools
    ) -> Batch:
        queue = self._queues[material]
        owners = np.arange(len(meshes)).repeat([len(mesh.clusters) for mesh in meshes])[shows]
        firsts, bases = queue.place(meshes, only_these=not self._settings.cva)[owners].T
        offsets, counts = clusters[shows, :2].T.astype(np.int64)
        runs = np.array([firsts + offsets, counts, bases, owners])
        return Batch(material, queue.pool, runs if material.shader == "ground" else joined(runs))

    def _cull(self, rows: Ints, vantage: Vantage) -> tuple[Ints, Ints]:
        tree, props = self._tree, self._props
        if not np.array_equal(tree.serial[rows], self._in_octree):
            low, high = tree.drawn_boxes(rows)
            self.octree = Octree(np.vstack([low, props.low]), np.vstack([high, props.high]))
            self._in_octree = tree.serial[rows]
        items = self.octree.touching(vantage.planes)
        return rows[items[items < len(rows)]], items[items >= len(rows)] - len(rows)

    def _near_to_far(self, rows: Ints, choice: Choice) -> Ints:
        """So that the depth test spares the pixels of what is behind."""
        return rows[
            np.lexsort((self._tree.low[rows, 0], self._tree.low[rows, 1], _rings(choice.distance[rows])))
        ]

    def _ground(self, rows: Ints, choice: Choice, rule: Rule) -> list[TileMesh]:
        tree = self._tree
        grades, owners = rule.grades(tree.level[rows], choice.distance[rows]), choice.page_owner[rows]

        def make(index: int) -> TileMesh:
            page = Page(tree.tiles[owners[index]].key, int(tree.page[owners[index]]))
            return mesh_tile(tree.tiles[rows[index]], page, tree.land, *rule.recipe(int(grades[index])))

        mode = np.full(len(rows), hash(type(rule)))
        names = np.column_stack([tree.serial[rows], grades, mode, tree.level[owners], tree.page[owners]])
        meshes = self._ground_meshes.get(names, make)
        if meshes is None:
            raise TooMuchDetail(self._settings)
        return meshes

    def _plants(self, rows: Ints, choice: Choice, reach: float) -> list[Mesh]:
        # With fewer pages, tiles are coarser and list fewer plants, so every reach is shortened to match.
        rings = np.maximum(_rings(choice.distance[rows] * PLANT_REACH / reach), 16)
        names = np.column_stack([self._tree.serial[rows], rings])
        meshes = self._plant_meshes.get(
            names,
            lambda index: mesh_plants(self._tree.tiles[rows[index]].plants, 2 ** (rings[index] / 2) - 1),
        )
        return meshes or []

    def _near_plane(self, vantage: Vantage, to_tiles: Floats, props: Ints) -> float:
        """As far out as it can be, for the depth buffer's sake."""
        nearest = float(to_tiles.min(initial=vantage.far))
        nearest = max(nearest - self._tree.overhang, min(nearest, _NEAREST_PLANT))
        nearest = vantage.distances(self._props.low[props], self._props.high[props]).min(initial=nearest)
        return min(max(0.8 * float(nearest) / vantage.corner_secant, _NEAREST_PLANE), vantage.far / 2)


def _rings(distances: Floats) -> Ints:
    """Half octaves."""
    return np.asarray(2 * np.log2(distances + 1), np.int64)
