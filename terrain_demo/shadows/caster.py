"""Keeps a scene's shadows in step with the eye, the light and the edits."""

import math
from typing import Any, NamedTuple

import numpy as np

from terrain_demo.assets.materials import Material
from terrain_demo.base.background import Latest
from terrain_demo.base.geometry import Point
from terrain_demo.lod.ground_mesh import TILE_VERTEX
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.lod.plant_mesh import PlantMesh
from terrain_demo.lod.undergrowth_blocks import Block
from terrain_demo.quality import Quality
from terrain_demo.shadows.cascades import (
    MARGIN,
    RADII,
    ROOF_RADIUS,
    Cascade,
    CascadeBuilder,
    leading,
    light_axes,
    stepped,
)
from terrain_demo.shadows.clipmap import Clipmap, ClipmapMaker
from terrain_demo.shadows.trees import TreeBlocks
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.visibility.near_field import NearField, touches
from terrain_demo.visibility.prop_meshes import PropMeshes
from terrain_demo.visibility.queues import SPAN

_UP = (0.0, 0.0, 1.0)
_TREE_SHADOW = 80.0  # metres outside a cascade from which a tree may shade it
_NO_BLOCKS = frozenset[Block]()
_MAX_LAG = 4  # scrolls of the clipmap
_FAR_TREES = 1000.0  # the last cascade has only the trees that are drawn from this many metres


class Shadows(NamedTuple):
    """All that the renderer is told of a frame's shadows."""

    clipmap: Clipmap
    stride: int  # cells in one of its finest texels
    lag: float  # metres that the eye has outrun it by
    cascades: list[Cascade]  # from the smallest up, and then the view from above if the quality has one


class _Inputs(NamedTuple):
    """What a cascade was built from."""

    near: Point
    light: Point
    trees: tuple[PlantMesh, ...]
    solids: frozenset[Block]


class _Woods:
    """One set of trees, which a thread keeps round the eye."""

    def __init__(self, blocks: TreeBlocks, pool: MeshPool) -> None:
        self.blocks, self.latest, self._pool = blocks, Latest(blocks.make, tuple[PlantMesh, ...]()), pool
        self.meshes, self.spans = self.latest.result, np.empty(0, SPAN)

    def take_in(self) -> None:
        """Put the newest meshes in the pool, in place of the old."""
        old, new, pool = self.meshes, self.latest.result, self._pool
        if new is not old:
            for mesh in set(old) - set(new):
                pool.remove(mesh)
            slots = [pool.slots.get(mesh) or pool.add(mesh, 0) for mesh in new]
            spans = [
                (at.first_cluster, len(mesh.clusters), False) for at, mesh in zip(slots, new, strict=True)
            ]
            self.meshes, self.spans = new, np.array(spans, SPAN)


class ShadowCaster:
    """Call `stream` until it is exact or there is no more time, and then `shadows`."""

    def __init__(
        self,
        land: EditedLand,
        far: float,
        props: PropMeshes,
        plants: Material,
        near_field: NearField | None,
        quality: Quality,
    ) -> None:
        """`plants` is the impostors' material. With no `near_field` there are no plants."""
        self._land, self._quality, self._maker = land, quality, ClipmapMaker(land.base, far)
        self._clipmap, self.pool = Latest(self._maker.make, Clipmap(None, {})), MeshPool(TILE_VERTEX)
        self._woods = [
            _Woods(TreeBlocks(land.base, MARGIN * radius + _TREE_SHADOW, min_distance), self.pool)
            for radius, min_distance in ((RADII[-2], 0.0), (RADII[-1], _FAR_TREES))
            if near_field
        ]
        self._threads: list[Latest[Any, Any]] = [self._clipmap, *(woods.latest for woods in self._woods)]
        # The smallest cascade is drawn most often, which is too costly for the simplest quality.
        radii = RADII[1:] if quality.is_simple else (*RADII, ROOF_RADIUS)
        self._radii = radii if near_field or len(props.clusters) else ()
        self.squares = len(self._radii)
        self._builder = CascadeBuilder(props, plants, self.pool, quality.shadow_texels)
        self._cascades: dict[float, tuple[_Inputs, Cascade]] = {}  # by radius
        self._near_field = near_field
        self._light = self._last_light = _UP
        self._axes = self._from_above = light_axes(_UP)
        self._no_trees = np.empty(0, SPAN)

    def stream(self, eye: Point, light: Point) -> tuple[bool, bool]:
        """Send for what this eye and light need. Return whether they have full detail, and are exact."""
        edits = self._land.edits
        is_exact = self._clipmap.update(self._maker.order(eye, light, edits))
        for woods in self._woods:
            is_exact &= woods.latest.update(woods.blocks.order(eye[0], eye[1], edits))
        made = self._clipmap.result.order
        # Following a moving eye or sun is no lack of detail, but a start, a leap or an edit is.
        is_close = made is not None and made.edits == edits and self._lag(eye) < _MAX_LAG * self._maker.scroll
        return is_close and all(woods.latest.has_result for woods in self._woods), is_exact

    def shadows(self, eye: Point, light: Point, is_live: bool) -> Shadows:
        """Return the shadows as they stand."""
        is_turning, self._last_light = is_live and light != self._last_light, light
        if math.dist(light, self._light) > is_turning * self._quality.shadow_turn:
            self._light, self._axes = light, light_axes(light)
        for woods in self._woods:
            woods.take_in()
        cascades = [self._cascade(eye, radius, is_live) for radius in self._radii]
        return Shadows(self._clipmap.result, self._maker.stride, self._lag(eye), cascades)

    def wait(self, timeout: float | None = None) -> None:
        """Wait for the threads, for at most `timeout` seconds each."""
        for each in self._threads:
            each.wait(timeout)

    def close(self) -> None:
        for each in self._threads:
            each.close()

    def _cascade(self, eye: Point, radius: float, is_live: bool) -> Cascade:
        is_roof = radius == ROOF_RADIUS
        woods = self._woods[radius == RADII[-1]] if self._woods and not is_roof else None
        old = self._cascades.get(radius)
        near = leading(eye, old[0].near, radius) if old and is_live else stepped(eye, radius)
        models = self._near_field if radius in RADII[:2] and not self._quality.is_simple else None
        solids = models.latest.result.solids if models else _NO_BLOCKS
        inputs = _Inputs(near, _UP if is_roof else self._light, woods.meshes if woods else (), solids)
        if old and old[0] == inputs:
            return old[1]
        if (
            old
            and old[0]._replace(solids=solids) == inputs
            and not any(touches(each, old[1].planes) for each in solids ^ old[0].solids)
        ):
            cascade = old[1]
        else:
            # Only the smallest cascade is fine enough for leaves, so only it has the trees' own meshes.
            has_meshes = bool(models and models.mesh_range) and radius == RADII[0]
            trees = woods.spans if woods and not has_meshes else self._no_trees
            cascade = self._builder.build(near, self._from_above if is_roof else self._axes, radius, trees)
            if models:
                cascade.batches.extend(models.casters(inputs.trees if has_meshes else (), cascade.planes))
        self._cascades[radius] = inputs, cascade
        return cascade

    def _lag(self, eye: Point) -> float:
        order = self._clipmap.result.order
        return max(math.dist(eye[:2], order.eye[:2]) - self._maker.scroll, 0.0) if order else 0.0
