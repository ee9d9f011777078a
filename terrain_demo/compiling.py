"""Compiling every kernel at once, the first time that the program draws after an install.

`python -m terrain_demo.compiling` does it ahead of time, as `scripts/run` does when it sets up.
"""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from terrain_demo.base.geometry import Pose, View
from terrain_demo.base.kernels import showing_progress
from terrain_demo.effects.ribbons import Ribbon
from terrain_demo.lod.boxes import classify_box
from terrain_demo.lod.plant_mesh import mesh_plants
from terrain_demo.quality import QUALITIES
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.terrain.areas import Areas
from terrain_demo.terrain.dem.cover_legend import Legend
from terrain_demo.terrain.dem.cover_raster import CoverRaster
from terrain_demo.terrain.dem.formats.cover_array import CoverArray
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.far_strokes import FarStrokes
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.painted import PaintedLand
from terrain_demo.terrain.procedural.endless import EndlessLand
from terrain_demo.terrain.procedural.landforms import LANDFORMS
from terrain_demo.terrain.procedural.plan import Marker, Plan
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.world.collision.cylinder import floor_and_ceiling, push_out
from terrain_demo.world.tracks.smoothing import travelled_line
from terrain_demo.world.world import World

_SUN, _CRATER = (0.6, 0.0, 0.8), Edit("crater", 4.0, 4.0, 2.0, 1.0)


@cache
def compile_kernels() -> None:
    """Call every kernel, so that no frame has to wait for one. If they are on disk, this only loads them."""
    with showing_progress():
        _make_a_tile_with_everything()
        _take_a_scene_through_a_frame(_map_with_a_cover_raster())
        travelled_line(np.arange(120.0).reshape(-1, 3))
        floor_and_ceiling(np.empty((0, 3, 3)), 0.0, 0.0, 0.0, 1.0, 1.0)
        push_out(np.empty((0, 3, 3)), 0.0, 0.0, 0.0, 1.0, 1.0)


def _make_a_tile_with_everything() -> None:
    markers = tuple(Marker(kind, ((0.0, 0.0),), 300.0, 10.0, 5.0) for kind in ("mountain", *LANDFORMS))
    land = EndlessLand(Plan(seed=0, clearing=0.0, markers=markers))
    tile, _ = make_tile(land, TileOptions(), TileKey(-2, 0, 0), (_CRATER,))
    EditedLand(land, (_CRATER,)).heights(np.arange(4), np.arange(4))
    mesh_plants(np.ones(1, tile.plants.dtype))


def _map_with_a_cover_raster() -> Heightmap:
    land = Heightmap(np.zeros((9, 9), np.float32), (1.0, 1.0))
    raster = CoverRaster(CoverArray(np.full((2, 2), 30)), Legend(), land.samples, land.cell, None)
    land.dress(replace(land.cover, survey=raster), land.climate, has_trees=True)
    ring = np.zeros(4, np.int64)
    areas = Areas.of(np.zeros((4, 2)), ring, ring, np.zeros((1, 4), np.uint8))
    strokes = FarStrokes(areas.points, ring, ring, areas.colours, np.ones(1), 0.0)
    make_tile(PaintedLand(land, [areas, strokes]), TileOptions(), TileKey(-1, 0, 0))
    return land


def _take_a_scene_through_a_frame(land: Heightmap) -> None:
    world, settings = World.of_map(land), Settings()
    scene = Scene(world, QUALITIES["low"], settings, settings)
    view = View(Pose((4.0, 4.0, 3.0), 0, -90), (16, 9), 60.0, scene.far)
    try:
        for settings.lod in ("off", "error"):
            while not scene.stream(selection := scene.select(view, False), None, _SUN, 9).full_detail:
                scene.wait(1)
                scene.update(math.inf, False)
        scene.cull(selection)
        _ = Ribbon(np.zeros((2, 3))).drawn(view).ranges.addresses
        classify_box(view.eye, view.eye, 0.0, 0.0, view.planes)
        scene.tree.leaves_unused_since(0)
        world.history.add([_CRATER])
        scene.update(math.inf, False)
    finally:
        scene.close()


if __name__ == "__main__":
    compile_kernels()
