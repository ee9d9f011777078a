"""From chosen tiles to what a vantage may see: cull, mesh, drop what is hidden, and queue by material."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from terrain_demo.assets.materials import SHADERS, Material
from terrain_demo.base.geometry import Bools, Floats, Ints, View
from terrain_demo.lod.ground_mesh import Page, TileMesh, mesh_tile
from terrain_demo.lod.mesh import NO_CLUSTERS, Mesh
from terrain_demo.lod.mesh_cache import MeshCache
from terrain_demo.lod.plant_mesh import mesh_plants
from terrain_demo.lod.quadtree import Quadtree
from terrain_demo.lod.quantized_view import QuantizedView
from terrain_demo.lod.rules import Rule, TooMuchDetail
from terrain_demo.lod.selection import LodSelection
from terrain_demo.settings import Settings
from terrain_demo.terrain.tiles import PLANT_RANGE
from terrain_demo.visibility.draw_list import Batch, DrawList, joined
from terrain_demo.visibility.horizon import hidden
from terrain_demo.visibility.mip_requests import mip_requests
from terrain_demo.visibility.octree import Octree
from terrain_demo.visibility.prop_meshes import PropMeshes
from terrain_demo.visibility.queues import MaterialQueue

_NEAREST_PLANE = 0.1
_NEAREST_PLANT = 1.0  # metres; a branch any nearer may be cut by the near plane


class Drawn(NamedTuple):
    """The tiles of a plan, in the order of the ground's meshes."""

    rows: Ints
    page_owners: Ints
    meshes: list[TileMesh]


@dataclass(frozen=True)
class VisibleSet:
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


class DrawListBuilder:
    def __init__(
        self, tree: Quadtree, props: PropMeshes, materials: dict[str, Material], settings: Settings
    ) -> None:
        self._tree, self._props, self._materials, self._settings = tree, props, materials, settings
        self._ground_meshes: MeshCache[TileMesh] = MeshCache()
        self._plant_meshes: MeshCache[Mesh] = MeshCache()
        self._queues: dict[Material, MaterialQueue] = defaultdict(MaterialQueue)
        self.octree = Octree(props.low, props.high)
        self._in_octree = np.empty(0, np.int64)

    def plan(self, selection: LodSelection, quantized: QuantizedView, rule: Rule, reach: float) -> VisibleSet:
        tree, props, cull = self._tree, self._props, self._settings.cull
        tiles_in_sight, props_in_sight = self._cull(selection.drawn, quantized)
        rows = self._near_to_far(tiles_in_sight if cull else selection.drawn, selection)
        meshes = self._ground(rows, selection, rule)

        # The picture must not depend on what is out of sight, even when that is drawn.
        seen = slice(None) if cull else np.isin(rows, tiles_in_sight)
        edge_errors, sags = np.array([each.errors for each in meshes]).reshape(-1, 2)[seen].T
        # Where two tiles meet, each is off by at most its error, and is no further away than that place.
        distances = np.maximum(selection.distance[rows[seen]], _NEAREST_PLANE)

        clustered = {
            self._materials["ground"]: [each.dry for each in meshes],
            self._materials["water"]: [each.wet for each in meshes if each.wet],
            self._materials["plants"]: self._plants(rows[tree.has_plants[rows]], selection, reach),
        }
        clusters = [
            np.concatenate([NO_CLUSTERS, *[mesh.clusters for mesh in each]]) for each in clustered.values()
        ]
        standing = props_in_sight if cull else np.arange(len(props.meshes))
        boxes = [*(each[:, 2:] for each in clusters), np.hstack([props.low[standing], props.high[standing]])]
        *shown, prop_shows = self._unhidden(boxes, selection, quantized, reach, rows[seen], sags)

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
            quantized,
            near=self._near_plane(quantized, distances, props_in_sight),
            skirt_slope=2 * float((edge_errors / distances).max(initial=0)),
            skirt_limit=2 * float(edge_errors.max(initial=0)),
            page_range=reach,
            batches=sorted(batches, key=lambda batch: SHADERS.index(batch.material.shader)),
            requests=mip_requests(
                self._materials,
                tree,
                selection,
                props,
                tiles_in_sight,
                props_in_sight,
                quantized,
                self._settings,
            ),
        )
        low, high = boxes[0][shown[0], :3].T, boxes[0][shown[0], 3:].T
        kept = np.vstack([(low + high) / 2, np.ones(low.shape[1]), (high - low) / 2])
        return VisibleSet(draw_list, Drawn(rows, selection.page_owner[rows], meshes), kept)

    def _unhidden(
        self,
        boxes: list[Floats],
        selection: LodSelection,
        quantized: QuantizedView,
        reach: float,
        rows: Ints,
        sags: Floats,
    ) -> list[Bools]:
        """From under the ground, beside a map or through a wireframe, nothing is sure to be hidden."""
        tree, settings, every = self._tree, self._settings, np.concatenate(boxes)
        distances, samples = selection.distance[rows], tree.land.samples
        is_above = quantized.clearance > 2 * (sags + tree.worst_error[rows])[
            distances < quantized.clearance
        ].max(initial=0)
        end = np.subtract(samples, 1) * tree.land.cell if samples else None
        is_over = end is None or (np.abs(quantized.eye[:2] - end / 2) <= (end - quantized.step) / 2).all()
        shows = np.ones(len(every), np.bool_)
        if settings.occlusion and not settings.wireframe and is_above and is_over:
            # No ring is nearer than four steps.
            sag = float((sags / np.maximum(distances, 4 * quantized.step)).max(initial=0))
            shows = ~hidden(every[:, :3], every[:, 3:], tree, selection, quantized, reach, sag)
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

    def _cull(self, rows: Ints, quantized: QuantizedView) -> tuple[Ints, Ints]:
        tree, props = self._tree, self._props
        if not np.array_equal(tree.serial[rows], self._in_octree):
            low, high = tree.drawn_boxes(rows)
            self.octree = Octree(np.vstack([low, props.low]), np.vstack([high, props.high]))
            self._in_octree = tree.serial[rows]
        items = self.octree.touching(quantized.planes)
        return rows[items[items < len(rows)]], items[items >= len(rows)] - len(rows)

    def _near_to_far(self, rows: Ints, selection: LodSelection) -> Ints:
        """So that the depth test spares the pixels of what is behind."""
        return rows[
            np.lexsort((self._tree.low[rows, 0], self._tree.low[rows, 1], _rings(selection.distance[rows])))
        ]

    def _ground(self, rows: Ints, selection: LodSelection, rule: Rule) -> list[TileMesh]:
        tree = self._tree
        grades, owners = rule.grades(tree.level[rows], selection.distance[rows]), selection.page_owner[rows]

        def make(index: int) -> TileMesh:
            page = Page(tree.tiles[owners[index]].key, int(tree.page[owners[index]]))
            return mesh_tile(tree.tiles[rows[index]], page, tree.land, *rule.options(int(grades[index])))

        mode = np.full(len(rows), hash(type(rule)))
        names = np.column_stack([tree.serial[rows], grades, mode, tree.level[owners], tree.page[owners]])
        meshes = self._ground_meshes.get(names, make)
        if meshes is None:
            raise TooMuchDetail(self._settings)
        return meshes

    def _plants(self, rows: Ints, selection: LodSelection, reach: float) -> list[Mesh]:
        # With fewer pages, tiles are coarser and list fewer plants, so every reach is shortened to match.
        rings = np.maximum(_rings(selection.distance[rows] * PLANT_RANGE / reach), 16)
        names = np.column_stack([self._tree.serial[rows], rings])
        meshes = self._plant_meshes.get(
            names,
            lambda index: mesh_plants(self._tree.tiles[rows[index]].plants, 2 ** (rings[index] / 2) - 1),
        )
        return meshes or []

    def _near_plane(self, quantized: QuantizedView, to_tiles: Floats, props: Ints) -> float:
        """As far out as it can be, for the depth buffer's sake."""
        nearest = float(to_tiles.min(initial=quantized.far))
        nearest = max(nearest - self._tree.overhang, min(nearest, _NEAREST_PLANT))
        nearest = quantized.distances(self._props.low[props], self._props.high[props]).min(initial=nearest)
        return min(max(0.8 * float(nearest) / quantized.corner_secant, _NEAREST_PLANE), quantized.far / 2)


def _rings(distances: Floats) -> Ints:
    """Half octaves."""
    return np.asarray(2 * np.log2(distances + 1), np.int64)
